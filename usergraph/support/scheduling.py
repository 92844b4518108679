"""The order in which dialogues get the event loop, which asyncio alone shares out evenly.

Dialogues that share it evenly reach their next request together, wait together, and leave the processor idle
meanwhile. Served one after another, each one's wait overlaps the others' work.
"""

import asyncio
import time
from collections import defaultdict
from weakref import WeakKeyDictionary

# About as many rounds of the loop as lie between one answer of a model's and the next request.
_HEAD_START = 40
_IDLE_ROUND_SECONDS, _MOST_ROUNDS_YIELDED = 50e-6, 200
_queues: WeakKeyDictionary[asyncio.AbstractEventLoop, dict[str, asyncio.Lock]] = WeakKeyDictionary()


async def take_head_start() -> None:
    """Wait out the previous caller's head start, and then return, holding the next caller back for 40 loop rounds.

    So dialogues whose answers arrive together go on to their next request one after another.
    """
    loop, queue = asyncio.get_running_loop(), _queue("head start")

    def count_down(rounds: int) -> None:
        if rounds:
            loop.call_soon(count_down, rounds - 1)
        else:
            queue.release()

    await queue.acquire()
    count_down(_HEAD_START)


async def yield_until_idle() -> None:
    """Wait until the loop has nothing else to run, or for a bounded number of its rounds. Callers go in turn."""
    head_start = _queue("head start")
    async with _queue("idle"):
        for _ in range(_MOST_ROUNDS_YIELDED):
            started = time.perf_counter()
            await asyncio.sleep(0)
            if time.perf_counter() - started < _IDLE_ROUND_SECONDS and not head_start.locked():
                return


def _queue(name: str) -> asyncio.Lock:
    return _queues.setdefault(asyncio.get_running_loop(), defaultdict(asyncio.Lock))[name]
