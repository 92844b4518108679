"""Playing a candidate goal, within a budget, to see whether the same failure comes."""

import math
from dataclasses import dataclass

from usergraph.preparation.prepared_run import PreparedRun
from usergraph.runs.engines.local import LocalEngine, close_sessions
from usergraph.schema.dialogue import UNFINISHED, Dialogue, bot_was_down
from usergraph.schema.errors import SetupError
from usergraph.schema.goal import Goal
from usergraph.suites.failures import bot_fault
from usergraph.tracing.tracer import Tracing

_MOST_TRIES, _MISS_CHANCE = 6, 0.1


@dataclass
class Trials:
    """Plays candidate goals within a budget of dialogues, looking for failures with the given `cause`.

    `left` more dialogues may be run. `rate` is the estimated share of dialogues that fail, for a goal that can.
    """

    prepared: PreparedRun
    tracing: Tracing
    cause: str
    left: int
    was_down: bool
    """Whether the failure itself is that the bot never answered."""
    rate: float = 1.0
    played: int = 0

    async def first_failure(self, goal: Goal) -> Dialogue | None:
        """A new dialogue of `goal` that fails by the bot's fault with `cause`. None if no try does, or none is left.

        It tries once if `rate` is 1. The lower that is, the more tries it makes, up to six, so that a failure that is
        there is seldom missed.
        """
        tries = 1 if self.rate == 1 else min(math.ceil(math.log(_MISS_CHANCE) / math.log(1 - self.rate)), _MOST_TRIES)
        for _ in range(tries):
            if found := await self.collect_failures(goal, 1):
                return found[0]
        return None

    async def collect_failures(self, goal: Goal, tries: int) -> list[Dialogue]:
        """Of `tries` new dialogues of `goal`, those that fail by the bot's fault with `cause`.

        Each one played takes one off `left`, and fewer are played if that runs out. Raises `SetupError` if one ends in
        a simulator or set-up error, or the bot is unexpectedly down in the very first.
        """
        found = []
        for _ in range(min(tries, self.left)):
            self.left, self.played = self.left - 1, self.played + 1
            context = self.prepared.with_goals([goal]).context
            try:
                dialogue = await LocalEngine(context, self.tracing).play(goal, self.played)
            finally:
                await close_sessions(context, list(context.sessions))
            if dialogue.end_reason in UNFINISHED or (bot_was_down(dialogue) and not self.was_down and self.played == 1):
                raise SetupError(f"A dialogue could not be run: {dialogue.error}")
            found += [dialogue] if bot_fault(dialogue) == self.cause else []
        return found
