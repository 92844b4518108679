"""Waiting for one coroutine after another on the same event loop."""

import asyncio
import atexit
import contextvars
import os
from collections import defaultdict
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")
# By process id: a forked process may neither run nor close its parent's loops.
_idle: defaultdict[int, list[asyncio.Runner]] = defaultdict(list)


def run_blocking(coroutine: Coroutine[Any, Any, T]) -> T:
    """The coroutine's result. Unlike `wait_for` it keeps its loop, to which a model's open connections belong."""
    context = contextvars.copy_context()
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        with ThreadPoolExecutor(1) as beside:
            return beside.submit(_run, coroutine, context).result()
    return _run(coroutine, context)


def _run(coroutine: Coroutine[Any, Any, T], context: contextvars.Context) -> T:
    idle = _idle[os.getpid()]
    try:
        runner = idle.pop()
    except IndexError:
        runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
    # No thread may outlast the call, or a later run could not fork its workers.
    runner.get_loop().set_default_executor(threads := ThreadPoolExecutor())
    try:
        return runner.run(coroutine, context=context)
    finally:
        threads.shutdown(wait=False)
        idle.append(runner)


@atexit.register
def _close() -> None:
    for loop in (runner.get_loop() for runner in _idle.pop(os.getpid(), [])):
        loop.run_until_complete(loop.shutdown_asyncgens())
        loop.close()
