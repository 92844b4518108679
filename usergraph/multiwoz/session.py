"""A simulated user as an agent of ConvLab's own sessions. It imports nothing of the caller's ConvLab."""

import random
from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import Any, Protocol

from usergraph.multiwoz.evaluator import ConvLabScorer
from usergraph.multiwoz.goals import from_convlab, to_convlab
from usergraph.multiwoz.names import to_unified
from usergraph.multiwoz.nlu.loading import read_turn
from usergraph.schema.act import Act
from usergraph.schema.dialogue import Dialogue, Speaker, Turn
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal
from usergraph.support.validation import suggest

# The rewards of ConvLab's own user.
_SUCCESS, _FAILURE, _TURN = 80.0, -40.0, -1.0
_LAST_WORDS = "Goodbye."


class StepwiseUser(Protocol):
    """What this needs of `usergraph.interactive.SimulatedUser`."""

    @property
    def goals(self) -> list[Goal]: ...

    def next_turn(self, goal: Goal, history: Sequence[Turn], *, trial: int) -> Any: ...

    def score(self, goal: Goal, history: Sequence[Turn], *, trial: int) -> Dialogue: ...


class ConvLabUser:
    """`user` as the `user_agent` of ConvLab's `BiSession`, `Analyzer` or `Environment`. It hears and speaks text."""

    name = "user"
    nlu = True
    """ConvLab tests this to tell whether the user takes text."""

    def __init__(self, user: StepwiseUser) -> None:
        if not hasattr(user, "next_turn"):
            raise InputError(f"ConvLabUser takes a SimulatedUser, not a {type(user).__name__}.")
        self._user = user
        self._start(user.goals[0], 0)

    def init_session(self, goal: Any = None, trial: int | None = None) -> None:
        """Start a dialogue. A `goal` is ConvLab's, ours or an id. What is not given is drawn from `random`."""
        chosen = random.choice(self._user.goals) if goal is None else self._as_goal(goal)
        self._start(chosen, random.getrandbits(31) if trial is None else trial)

    def response(self, observation: Any) -> str:
        """The user's next message. ConvLab asks for the first with an empty `observation`."""
        if observation and not isinstance(observation, str):
            raise InputError("The simulated user hears text, not dialogue acts. Give the system's agent an NLG.")
        heard = [Turn(speaker="system", text=observation or "")] if observation or self._turns else []
        turn = self._user.next_turn(self.goal, [*self._turns, *heard], trial=self._trial)
        self._turns += [*heard, *([turn] if turn else [])]
        self._is_over = turn is None or turn.leaving
        # ConvLab wants a message even where a loop or `max_turns` has ended the dialogue.
        text: str = turn.text if turn else _LAST_WORDS
        self._in_acts = self._read(heard[0].text, "system") if heard else []
        self._out_acts = self._read(text, "user")
        return text

    def is_terminated(self) -> bool:
        """Whether the user has left, or the dialogue has looped or run out of turns."""
        return self._is_over

    def get_in_da(self) -> list[list[str]]:
        """The acts that were read in the system's last message, in ConvLab's unified format."""
        return list(map(_unified, self._in_acts))

    get_in_da_eval = get_in_da

    def get_out_da(self) -> list[list[str]]:
        """The acts that were read in the user's last message, in ConvLab's unified format."""
        return list(map(_unified, self._out_acts))

    def get_reward(self) -> float:
        """-1 for a turn. At the end, 80 if our verdict is success, and else -40."""
        return _TURN if not self._is_over else _SUCCESS if self.score().success else _FAILURE

    def score(self) -> Dialogue:
        """The dialogue so far, with our verdict and blame."""
        return self._user.score(self.goal, self._turns, trial=self._trial)

    def _start(self, goal: Goal, trial: int) -> None:
        wanted = _for_evaluator(goal)
        self.goal, self._trial, self._is_over = goal, trial, False
        self._turns: list[Turn] = []
        self._acts: list[list[Act]] = []
        self._in_acts = []
        self._out_acts = []
        # Where ConvLab looks for the goal: `policy.get_goal()` and `policy.policy.goal`.
        theirs = SimpleNamespace(domain_goals=wanted, domains=list(wanted), task_complete=self._is_complete)
        self.policy = SimpleNamespace(get_goal=wanted.copy, policy=SimpleNamespace(goal=theirs))

    def _is_complete(self) -> bool:
        return bool(ConvLabScorer()(self.score())["complete"])

    def _read(self, text: str, speaker: Speaker) -> list[Act]:
        self._acts.append(read_turn(text, speaker, self._acts))
        return self._acts[-1]

    def _as_goal(self, given: Any) -> Goal:
        if isinstance(given, Goal):
            return given
        if isinstance(given, str):
            goals = {goal.id: goal for goal in self._user.goals}
            if given not in goals:
                raise InputError(f"There is no goal with the id `{given}`. {suggest(given, goals)}")
            return goals[given]
        wanted = getattr(given, "domain_goals", given)
        try:
            order = getattr(given, "domains", None) or wanted.get("domain_ordering") or list(wanted)
            return from_convlab("", {"domain_ordering": order, **{name: _as_generated(wanted[name]) for name in order}})
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise InputError(
                "init_session: a goal is a usergraph Goal, its id, or ConvLab's {domain: {info, reqt, book}}."
            ) from error


def _as_generated(wanted: Mapping[str, Any]) -> dict[str, Any]:
    """A domain's goal with its first booking as `book`. A corpus has that as `fail_book`, and flags among its slots."""
    final, first = (
        {slot: value for slot, value in wanted.get(key, {}).items() if isinstance(value, str)}
        for key in ("book", "fail_book")
    )
    return {**wanted, "book": final | first, **({"book_again": final} if first else {})}


def _for_evaluator(goal: Goal) -> dict[str, dict[str, Any]]:
    """The goal as ConvLab's own user hands it over: its `book` is the first choice."""
    wanted = to_convlab(goal)
    for domain in wanted.values():
        if "fail_book" in domain:
            domain["book"], domain["book_again"] = domain.pop("fail_book"), domain["book"]
    return wanted


def _unified(act: Act) -> list[str]:
    slot = "type" if act.slot == "car type" else to_unified(act.domain, act.slot)
    return [act.intent, act.domain, slot, act.value]
