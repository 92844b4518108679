"""Starting dialogues as others end, until all are done or a limit is reached."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterable

from usergraph.preparation.settings import Settings
from usergraph.runs.engines.local import Engine
from usergraph.schema.dialogue import UNFINISHED, Dialogue, bot_was_down
from usergraph.schema.goal import Goal
from usergraph.support.console import print_notice

# When this many in a row fail on our side, the cause is the set-up, and the rest would fail the same way.
_MAX_UNFINISHED = 10
# A bot that answers none of this many is down, and the rest of the run is kept for when it is back.
_MAX_UNANSWERED = 30


class Dispatcher:
    """Keeps several dialogues running at once, within the budgets of time and tokens, and stops if all are failing."""

    def __init__(self, settings: Settings, concurrency: int, started: float) -> None:
        self._concurrency, self._minutes = concurrency, settings.budget_minutes
        self._deadline = started + 60 * (settings.budget_minutes or math.inf)
        self._budget, self._spent, self._counted = settings.budget_tokens, 0, 0
        self._unfinished, self._unanswered, self._last_error = 0, 0, ""

    async def play(
        self, todo: Iterable[tuple[Goal, int]], engine: Engine, keep: Callable[[Dialogue], Awaitable[None]]
    ) -> str | None:
        """Play each (goal, trial) of `todo` on `engine`, and pass each dialogue to `keep`, in the order that they end.

        Returns a sentence on why it stopped early, or None if all were played or the person who plays the bot has left.
        When the time runs out, the dialogues still running are cancelled, and not passed on.
        """
        queue, running = deque(todo), set[asyncio.Task[Dialogue]]()
        ended = asyncio.Queue[asyncio.Task[Dialogue]]()

        # A dialogue that only waits to be scored gives up its place, unless as many again are already waiting.
        only_scoring = set[asyncio.Task[Dialogue]]()

        def start_queued() -> None:
            """Start queued dialogues while the concurrency and the limits allow."""
            while (
                queue
                and len(running) < self._concurrency + min(len(only_scoring), self._concurrency)
                and not engine.has_left
                and self._may_start_another(len(running))
            ):
                start(*queue.popleft())

        def start(goal: Goal, trial: int) -> None:
            """Start one dialogue as a task in `running`, which is put on `ended` when it is done."""

            def give_up_place() -> None:
                """Mark this dialogue as only waiting to be scored, and start another in its place if possible."""
                only_scoring.add(task)
                start_queued()

            task = asyncio.create_task(engine.play(goal, trial, give_up_place if self._concurrency > 1 else None))
            task.add_done_callback(ended.put_nowait)
            running.add(task)

        try:
            start_queued()
            while running:
                try:
                    async with asyncio.timeout(self._deadline - time.monotonic() if self._minutes else None):
                        running.remove(task := await ended.get())
                except TimeoutError:
                    return f"--budget-minutes {self._minutes:g} has run out."
                only_scoring.discard(task)
                self._tally(dialogue := task.result())
                start_queued()
                await keep(dialogue)
        finally:
            completed = [
                task.result() for task in running if task.done() and not task.cancelled() and not task.exception()
            ]
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)
            for dialogue in completed:
                await keep(dialogue)
        return self._stop_reason() if queue and not engine.has_left else None

    def _tally(self, dialogue: Dialogue) -> None:
        """Add an ended dialogue to the simulator's tokens spent, and update the two counts of failures in a row.

        One counts simulator and set-up errors, and the other a bot that was down. Any other ending resets a count.
        """
        used = [turn.tokens for turn in dialogue.turns if turn.tokens and turn.speaker == "user"]
        self._spent += sum(tokens.input_tokens + tokens.output_tokens for tokens in used)
        is_lost = dialogue.end_reason in UNFINISHED
        self._counted += not is_lost
        if self._budget and self._counted == 1 and not self._spent and any(tokens.calls for tokens in used):
            print_notice("The model reports no tokens, so --budget-tokens cannot stop this run. Use --budget-minutes.")
        self._unfinished = self._unfinished + 1 if is_lost else 0
        self._unanswered, self._last_error = self._unanswered + 1 if bot_was_down(dialogue) else 0, dialogue.error or ""

    def _may_start_another(self, running: int) -> bool:
        """Whether another dialogue may start beside the `running` ones, given the failures in a row and the budgets.

        Not after 10 simulator or set-up errors in a row, or 30 dialogues in a row with the bot down. A budget of tokens
        must have room for all of them at the mean so far, and the first dialogue runs alone, to show what one takes.
        """
        if (
            self._unfinished >= _MAX_UNFINISHED
            or self._unanswered >= _MAX_UNANSWERED
            or time.monotonic() >= self._deadline
        ):
            return False
        if not self._budget:
            return True
        expected = (running + 1) * self._spent / self._counted if self._counted else math.inf if running else 0
        return self._spent + expected <= self._budget

    def _stop_reason(self) -> str:
        """A sentence on why no more dialogues were started: failures in a row, a bot that is down, time or tokens."""
        if self._unfinished >= _MAX_UNFINISHED:
            return f"{self._unfinished} dialogues in a row failed before the bot could be judged. {self._last_error}"
        if self._unanswered >= _MAX_UNANSWERED:
            return f"The bot gave no usable reply in {self._unanswered} dialogues in a row. {self._last_error}"
        if time.monotonic() >= self._deadline:
            return f"--budget-minutes {self._minutes:g} has run out."
        return f"{self._spent:,} tokens are spent, so --budget-tokens {self._budget} has no room for another dialogue."
