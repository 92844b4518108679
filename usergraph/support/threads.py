"""Between blocking code and the event loop."""

import asyncio
import contextvars
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")


def _started(work: Callable[[], T]) -> Future[T]:
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except (SystemExit, StopIteration) as error:
            # The first would stop the event loop, and the second cannot be put in an asyncio future.
            future.set_exception(RuntimeError(repr(error)))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=[run], daemon=True).start()
    return future


async def in_own_thread(work: Callable[[], T]) -> T:
    """Unlike `asyncio.to_thread`, work that hangs neither uses up a pool nor keeps the process from ending."""
    return await asyncio.wrap_future(_started(work))


def wait_for(coroutine: Coroutine[Any, Any, T]) -> T:
    """`asyncio.run` that also works where a loop is already running, as in a notebook."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        return _beside_running_loop(coroutine)
    return asyncio.run(coroutine)


def _beside_running_loop(coroutine: Coroutine[Any, Any, T]) -> T:
    loop = asyncio.new_event_loop()
    task = loop.create_task(coroutine)
    result = _started(lambda: loop.run_until_complete(task))
    try:
        return result.result()
    finally:
        loop.call_soon_threadsafe(task.cancel)
        result.exception()
        loop.close()
