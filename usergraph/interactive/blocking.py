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
_idle_runners: defaultdict[int, list[asyncio.Runner]] = defaultdict(list)


def run_blocking(coroutine: Coroutine[Any, Any, T]) -> T:
    """Run the coroutine to its end and return its result, in another thread if this one has a running loop.

    Unlike `wait_for` it keeps its loop for the next call, since a model's open connections belong to that loop.
    """
    context = contextvars.copy_context()
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        with ThreadPoolExecutor(1) as beside:
            return beside.submit(_run_on_idle_loop, coroutine, context).result()
    return _run_on_idle_loop(coroutine, context)


def _run_on_idle_loop(coroutine: Coroutine[Any, Any, T], context: contextvars.Context) -> T:
    """Run the coroutine in `context` on an idle event loop of this process, or a new one, and return its result.

    The loop is then kept for reuse.
    """
    idle = _idle_runners[os.getpid()]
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
def _close_idle_loops() -> None:
    """Close this process's idle event loops, at exit."""
    for loop in (runner.get_loop() for runner in _idle_runners.pop(os.getpid(), [])):
        loop.run_until_complete(loop.shutdown_asyncgens())
        loop.close()
