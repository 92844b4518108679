"""The simulated user as a function of the history."""

from collections.abc import Mapping, Sequence
from typing import Any, Self, Unpack

from usergraph.interactive.blocking import run_blocking
from usergraph.interactive.history import HistoryEntry, read_history
from usergraph.interactive.replaying import Replayer
from usergraph.interactive.simulator import Simulator, checked_trial
from usergraph.interactive.steps import Snapshot
from usergraph.runs.api import Flags
from usergraph.schema.dialogue import Dialogue, Turn
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal

GoalLike = Goal | Mapping[str, Any] | str


class UserTurn(Turn):
    """A turn of the user's. If it is `leaving`, the bot's reply ends the dialogue."""

    leaving: bool = False


class SimulatedUser:
    """The user of a `simulate` run with the same keywords, for a caller that has the bot's replies itself.

    >>> user = SimulatedUser(strategy="agenda", reader="rules")
    >>> user.next_turn(user.goals[0], ["I need a hotel.", "In which area?"]).speaker
    'user'

    One object serves any number of dialogues, in any order and side by side.
    """

    def __init__(self, *, set: Mapping[str, Any] | None = None, **flags: Unpack[Flags]) -> None:
        """Load the strategy, model and goals from `simulate`'s keywords. `set` overrides settings, as `--set` does."""
        self._simulator = Simulator(flags, set)
        self._replayer = Replayer(self._simulator)

    def __deepcopy__(self, memo: object) -> Self:
        """This same object, not a copy: it holds a model, and no call changes what a later one gives."""
        return self

    @property
    def goals(self) -> list[Goal]:
        """The goals that the run would play."""
        return list(self._simulator.goals)

    def next_turn(self, goal: GoalLike, history: Sequence[Any] = (), *, trial: int = 0) -> UserTurn | None:
        """The user's turn after `history`, or None if the dialogue is over. Another `trial` is another sample.

        `goal` is a `Goal`, a mapping or an id. `history` holds `Turn`s, chat messages, or strings that alternate
        between the speakers. Raises InputError if it is the bot's turn, and SimulatorError if the strategy fails.
        """
        return run_blocking(self.anext_turn(goal, history, trial=trial))

    async def anext_turn(self, goal: GoalLike, history: Sequence[Any] = (), *, trial: int = 0) -> UserTurn | None:
        """The user's turn after `history`, or None if the dialogue is over: `next_turn`, to be awaited."""
        said = self._read_history(history)
        if isinstance(said[-1], str) if said else self._simulator.bot_opens:
            raise InputError("It is the bot's turn. Add its reply to the history.")
        after = await self._replayer.next_turn(self._simulator.goal(goal), checked_trial(trial), said)
        return last_user_turn(after) if after else None

    def score(self, goal: GoalLike, history: Sequence[Any], *, trial: int = 0) -> Dialogue:
        """The dialogue so far, with its verdict. One that is not over is scored as if `max_turns` had cut it off.

        But if the user's last message is the caller's own and reads as a goodbye, it ends as `user_done`.
        """
        return run_blocking(self.ascore(goal, history, trial=trial))

    async def ascore(self, goal: GoalLike, history: Sequence[Any], *, trial: int = 0) -> Dialogue:
        """The dialogue so far, with its verdict: `score`, to be awaited."""
        after = await self._replayer.after(
            self._simulator.goal(goal), checked_trial(trial), self._read_history(history)
        )
        return await after.scored()

    def _read_history(self, history: Sequence[Any]) -> list[HistoryEntry]:
        """The caller's history as alternating messages and replies. Raises InputError if it is malformed."""
        return read_history(history, bot_opens=self._simulator.bot_opens)


def last_user_turn(snapshot: Snapshot) -> UserTurn:
    """A copy of the snapshot's last turn, which must be the user's. It is `leaving` if there is an end reason."""
    return UserTurn(**dict(snapshot.turns[-1].model_copy(deep=True)), leaving=bool(snapshot.end_reason))
