"""Running blocking code from the event loop, and coroutines from blocking code."""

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
_serial_lock = threading.Lock()


_idle_inboxes: deque[SimpleQueue[Callable[[], None]]] = deque()
# A forked process has none of its parent's threads.
getattr(os, "register_at_fork", dict)(after_in_child=_idle_inboxes.clear)


def _start_in_thread(work: Callable[[], T]) -> Future[T]:
    """Start `work` in an idle or a new daemon thread, with the caller's context variables, and return its future."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        """Call `work` and put its result or error in the future. SystemExit and StopIteration become RuntimeError."""
        try:
            future.set_result(work())
        except (SystemExit, StopIteration) as error:
            # The first would stop the event loop, and the second cannot be put in an asyncio future.
            future.set_exception(RuntimeError(repr(error)))
        except BaseException as error:
            future.set_exception(error)

    try:
        inbox = _idle_inboxes.pop()
    except IndexError:
        threading.Thread(target=_serve, args=[inbox := SimpleQueue()], daemon=True).start()
    inbox.put(partial(contextvars.copy_context().run, run))
    return future


def _serve(inbox: SimpleQueue[Callable[[], None]]) -> None:
    """Run the jobs that arrive in `inbox` for ever, marking the thread idle after each."""
    while True:
        inbox.get()()
        _idle_inboxes.append(inbox)


def has_other_threads() -> bool:
    """Whether another thread is running, which would make a fork unsafe. Our idle ones, with no lock, do not count."""
    return threading.active_count() - len(_idle_inboxes) > 1


async def run_in_thread(work: Callable[[], T]) -> T:
    """The result of `work`, run in a daemon thread.

    Unlike with `asyncio.to_thread`, work that hangs neither uses up a pool nor keeps the process from ending.
    """
    return await asyncio.wrap_future(_start_in_thread(work))


async def run_serially(work: Callable[[], T]) -> T:
    """The result of `work`, run in a thread under one process-wide lock, for code that is not thread-safe."""

    def run_locked() -> T:
        """The result of `work`, called while holding the process-wide lock."""
        with _serial_lock:
            return work()

    return await run_in_thread(run_locked)


async def for_each_concurrently(items: Iterable[T], work: Callable[[T], Awaitable[object]], at_once: int) -> None:
    """Await `work` on every item, up to `at_once` at a time. An item is drawn only when a worker is free.

    The first error is raised at once, and does not cancel the other workers.
    """
    queue = iter(items)

    async def worker() -> None:
        """Await `work` on items from the shared iterator, one at a time, until none is left."""
        for item in queue:
            await work(item)

    await asyncio.gather(*(worker() for _ in range(at_once)))


def run_coroutine(coroutine: Coroutine[Any, Any, T]) -> T:
    """The coroutine's result, as from `asyncio.run`, even where a loop is already running, as in a notebook."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        return _run_in_new_loop(coroutine)
    return asyncio.run(coroutine)


def _run_in_new_loop(coroutine: Coroutine[Any, Any, T]) -> T:
    """The coroutine's result, run on a new event loop in another thread. It blocks, and cancels if interrupted."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(coroutine)

    def run() -> T:
        """The task's result, after running the new loop to its end and closing its async generators."""
        try:
            return loop.run_until_complete(task)
        finally:
            loop.run_until_complete(loop.shutdown_asyncgens())

    result = _start_in_thread(run)
    try:
        return result.result()
    finally:
        loop.call_soon_threadsafe(task.cancel)
        result.exception()
        loop.close()
