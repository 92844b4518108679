"""The one retry layer. Every call to a hosted model passes through its model's limiter."""

import asyncio
import math
import random
import time
from collections import deque
from collections.abc import Awaitable, Callable, Collection
from typing import TypeVar

from usergraph.models.failures import Failure, failure_of
from usergraph.schema.errors import SimulatorError
from usergraph.support.console import print_notice
from usergraph.support.scheduling import take_head_start

T = TypeVar("T")
_FIRST_PAUSE, _LONGEST_PAUSE, _LONGEST_WAIT = 0.5, 30, 600
_MOST_THROTTLED = 50


class RetryLimiter:
    """Retries a hosted model's calls, and limits their rate and how many run at once.

    The number at once halves on a 429, and grows by one for each round of successes.
    """

    def __init__(self, timeout: float = 120, retries: int = 5, extras: Collection[str] = ()) -> None:
        self.part, self.rpm = "model", math.inf
        self._timeout, self._retries, self._extras = timeout, retries, extras
        self._limit, self._running, self._waiting = math.inf, 0, deque[asyncio.Future[None]]()
        self._next_start = self._closed_until = self._last_cut = 0.0
        self._successes = 0

    async def call(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """The result of `attempt`, which is retried with backoff after a timeout or another transient failure.

        Raises `SimulatorError` for any other failure, when the retries run out, or if the server asks for a wait of
        over ten minutes. A 429 has twice the retries, and uses none up as long as other calls get through, up to 50
        times.
        """
        failures = throttled = 0
        while True:
            successes = self._successes
            await self._acquire_slot()
            try:
                await self._wait_for_rate_limit()
                started = time.monotonic()
                async with asyncio.timeout(self._timeout) as deadline:
                    result = await attempt()
                self._successes += 1
                self._limit += 1 / self._limit
                await take_head_start()
                return result
            except Exception as error:
                failure = failure_of(error, self.part, self._extras)
                if deadline.expired():
                    failure = Failure(f"No answer within {self._timeout:g} s ({self.part}.timeout).", is_transient=True)
                if not failure.is_transient:
                    raise SimulatorError(failure.message) from error
                if failure.wait > _LONGEST_WAIT:
                    raise SimulatorError(
                        f"The {self.part} asks for a wait of {failure.wait:.0f} s. {failure.message}"
                    ) from error
                if failure.is_throttled:
                    self._slow_down(started, failure.wait)
            finally:
                self._release_slot()
            pause = min(_FIRST_PAUSE * 2**failures, _LONGEST_PAUSE) * random.uniform(0.5, 1.5)
            await asyncio.sleep(max(pause, failure.wait))
            throttled += failure.is_throttled
            failures += not (failure.is_throttled and self._successes > successes)
            if failures > self._retries * (2 if failure.is_throttled else 1) or throttled > _MOST_THROTTLED:
                raise SimulatorError(f"The {self.part} kept failing. {failure.message}")

    def _slow_down(self, started: float, wait: float) -> None:
        """After a 429, hold new calls back for `wait` seconds and halve the number allowed at once.

        A call that `started` before the last halving does not halve it again. The first time, a notice is shown.
        """
        self._closed_until = max(self._closed_until, time.monotonic() + wait)
        if not self._last_cut:
            print_notice(f"The {self.part} is limiting our rate (HTTP 429), so fewer calls are made at once.")
        if started >= self._last_cut:
            self._limit, self._last_cut = max(min(self._limit, self._running) / 2, 1), time.monotonic()

    async def _wait_for_rate_limit(self) -> None:
        """Sleep until the server's wait is over and `rpm` allows a call, and set the next one's earliest start."""
        while (left := max(self._closed_until, self._next_start) - time.monotonic()) > 0:
            await asyncio.sleep(left)
        self._next_start = time.monotonic() + 60 / self.rpm

    async def _acquire_slot(self) -> None:
        """Take a slot among the calls allowed at once, waiting in order of arrival if none is free."""
        if self._running + 1 <= self._limit and not self._waiting:
            self._running += 1
            return
        self._waiting.append(turn := asyncio.get_running_loop().create_future())
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self._release_slot()
            raise

    def _release_slot(self) -> None:
        """Give a slot back, and wake as many waiting calls as the limit allows."""
        self._running -= 1
        while self._waiting and self._running + 1 <= self._limit:
            if not (turn := self._waiting.popleft()).done():
                self._running += 1
                turn.set_result(None)
