"""Starting dialogues as others end, until all are done or a limit is reached."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterable

from usergraph.preparation.settings import Settings
from usergraph.runs.engines.local import Engine
from usergraph.schema.dialogue import UNFINISHED, Dialogue, was_down
from usergraph.schema.goal import Goal
from usergraph.support.console import notice

# When this many in a row fail on our side, the cause is the set-up, and the rest would fail the same way.
_HOPELESS = 10
# A bot that answers none of this many is down, and the rest of the run is kept for when it is back.
_OUTAGE = 30


class Dispatcher:
    def __init__(self, settings: Settings, concurrency: int, started: float) -> None:
        self._concurrency, self._minutes = concurrency, settings.budget_minutes
        self._deadline = started + 60 * (settings.budget_minutes or math.inf)
        self._budget, self._spent, self._counted = settings.budget_tokens, 0, 0
        self._streak, self._unanswered, self._last_error = 0, 0, ""

    async def play(
        self, todo: Iterable[tuple[Goal, int]], engine: Engine, keep: Callable[[Dialogue], Awaitable[None]]
    ) -> str | None:
        """Why it stopped early, if it did."""
        queue, running = deque(todo), set[asyncio.Task[Dialogue]]()
        ended = asyncio.Queue[asyncio.Task[Dialogue]]()

        # A dialogue that only waits to be scored gives up its place, unless as many again are already waiting.
        only_scoring = set[asyncio.Task[Dialogue]]()

        def fill() -> None:
            while (
                queue
                and len(running) < self._concurrency + min(len(only_scoring), self._concurrency)
                and not engine.has_left
                and self._has_room(len(running))
            ):
                start(*queue.popleft())

        def start(goal: Goal, trial: int) -> None:
            def give_up_place() -> None:
                only_scoring.add(task)
                fill()

            task = asyncio.create_task(engine.play(goal, trial, give_up_place if self._concurrency > 1 else None))
            task.add_done_callback(ended.put_nowait)
            running.add(task)

        try:
            fill()
            while running:
                try:
                    async with asyncio.timeout(self._deadline - time.monotonic() if self._minutes else None):
                        running.remove(task := await ended.get())
                except TimeoutError:
                    return f"--budget-minutes {self._minutes:g} has run out."
                only_scoring.discard(task)
                self._count(dialogue := task.result())
                fill()
                await keep(dialogue)
        finally:
            whole = [task.result() for task in running if task.done() and not task.cancelled() and not task.exception()]
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)
            for dialogue in whole:
                await keep(dialogue)
        return self._reason() if queue and not engine.has_left else None

    def _count(self, dialogue: Dialogue) -> None:
        used = [turn.tokens for turn in dialogue.turns if turn.tokens and turn.speaker == "user"]
        self._spent += sum(tokens.input_tokens + tokens.output_tokens for tokens in used)
        is_lost = dialogue.end_reason in UNFINISHED
        self._counted += not is_lost
        if self._budget and self._counted == 1 and not self._spent and any(tokens.calls for tokens in used):
            notice("The model reports no tokens, so --budget-tokens cannot stop this run. Use --budget-minutes.")
        self._streak = self._streak + 1 if is_lost else 0
        self._unanswered, self._last_error = self._unanswered + 1 if was_down(dialogue) else 0, dialogue.error or ""

    def _has_room(self, running: int) -> bool:
        """Under a budget of tokens, the first dialogue runs alone, to show what one takes."""
        if self._streak >= _HOPELESS or self._unanswered >= _OUTAGE or time.monotonic() >= self._deadline:
            return False
        if not self._budget:
            return True
        expected = (running + 1) * self._spent / self._counted if self._counted else math.inf if running else 0
        return self._spent + expected <= self._budget

    def _reason(self) -> str:
        if self._streak >= _HOPELESS:
            return f"{self._streak} dialogues in a row failed before the bot could be judged. {self._last_error}"
        if self._unanswered >= _OUTAGE:
            return f"The bot gave no usable reply in {self._unanswered} dialogues in a row. {self._last_error}"
        if time.monotonic() >= self._deadline:
            return f"--budget-minutes {self._minutes:g} has run out."
        return f"{self._spent:,} tokens are spent, so --budget-tokens {self._budget} has no room for another dialogue."
