"""Between blocking code and the event loop."""

import asyncio
import contextvars
import os
import threading
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from concurrent.futures import Future
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")
_turns = threading.Lock()


_idle: deque[SimpleQueue[Callable[[], None]]] = deque()
# A forked process has none of its parent's threads.
getattr(os, "register_at_fork", dict)(after_in_child=_idle.clear)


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

    try:
        inbox = _idle.pop()
    except IndexError:
        threading.Thread(target=_serve, args=[inbox := SimpleQueue()], daemon=True).start()
    inbox.put(partial(contextvars.copy_context().run, run))
    return future


def _serve(inbox: SimpleQueue[Callable[[], None]]) -> None:
    while True:
        inbox.get()()
        _idle.append(inbox)


def has_other_threads() -> bool:
    """Besides ours that are idle, which hold no lock."""
    return threading.active_count() - len(_idle) > 1


async def in_own_thread(work: Callable[[], T]) -> T:
    """Unlike `asyncio.to_thread`, work that hangs neither uses up a pool nor keeps the process from ending."""
    return await asyncio.wrap_future(_started(work))


async def in_turn(work: Callable[[], T]) -> T:
    """Off the event loop, but never two at once: for code that was not written for threads."""

    def alone() -> T:
        with _turns:
            return work()

    return await in_own_thread(alone)


async def for_each(items: Iterable[T], work: Callable[[T], Awaitable[object]], at_once: int) -> None:
    """No item is taken before there is room for it."""
    queue = iter(items)

    async def worker() -> None:
        for item in queue:
            await work(item)

    await asyncio.gather(*(worker() for _ in range(at_once)))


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

    def run() -> T:
        try:
            return loop.run_until_complete(task)
        finally:
            loop.run_until_complete(loop.shutdown_asyncgens())

    result = _started(run)
    try:
        return result.result()
    finally:
        loop.call_soon_threadsafe(task.cancel)
        result.exception()
        loop.close()
