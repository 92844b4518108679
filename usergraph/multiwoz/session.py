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
from usergraph.support.validation import suggest_name

# The rewards of ConvLab's own user.
_SUCCESS, _FAILURE, _TURN = 80.0, -40.0, -1.0
_GOODBYE = "Goodbye."


class StepwiseUser(Protocol):
    """The part of `usergraph.interactive.SimulatedUser` that `ConvLabUser` needs."""

    @property
    def goals(self) -> list[Goal]: ...

    def next_turn(self, goal: Goal, history: Sequence[Turn], *, trial: int) -> Any:
        """The user's next turn after `history`, or None if the dialogue has ended."""

    def score(self, goal: Goal, history: Sequence[Turn], *, trial: int) -> Dialogue:
        """The dialogue of `history`, with its verdict and blame."""


class ConvLabUser:
    """A simulated user as the `user_agent` of ConvLab's `BiSession`, `Analyzer` or `Environment`, in text."""

    name = "user"
    nlu = True
    """ConvLab tests this to tell whether the user takes text."""

    def __init__(self, user: StepwiseUser) -> None:
        """Wrap `user`, and start a dialogue on its first goal. Raises `InputError` if it is no `SimulatedUser`."""
        if not hasattr(user, "next_turn"):
            raise InputError(f"ConvLabUser takes a SimulatedUser, not a {type(user).__name__}.")
        self._user = user
        self._start(user.goals[0], 0)

    def init_session(self, goal: Any = None, trial: int | None = None) -> None:
        """Start a dialogue. A `goal` is ConvLab's, ours or an id. What is not given is drawn from `random`."""
        chosen = random.choice(self._user.goals) if goal is None else self._as_goal(goal)
        self._start(chosen, random.getrandbits(31) if trial is None else trial)

    def response(self, observation: Any) -> str:
        """The user's reply to `observation`, which is empty for the first message. Both join the dialogue.

        Where the dialogue has already ended it is "Goodbye.", which does not join it. Raises `InputError` if
        `observation` is acts and not text.
        """
        if observation and not isinstance(observation, str):
            raise InputError("The simulated user hears text, not dialogue acts. Give the system's agent an NLG.")
        heard = [Turn(speaker="system", text=observation or "")] if observation or self._turns else []
        turn = self._user.next_turn(self.goal, [*self._turns, *heard], trial=self._trial)
        self._turns += [*heard, *([turn] if turn else [])]
        self._is_over = turn is None or turn.leaving
        # ConvLab wants a message even where a loop or `max_turns` has ended the dialogue.
        text: str = turn.text if turn else _GOODBYE
        self._in_acts = self._record_acts(heard[0].text, "system") if heard else []
        self._out_acts = self._record_acts(text, "user")
        return text

    def is_terminated(self) -> bool:
        """Whether the user has left, or the dialogue has looped or run out of turns."""
        return self._is_over

    def get_in_da(self) -> list[list[str]]:
        """The acts that were read in the system's last message, in ConvLab's unified format."""
        return list(map(_to_unified_act, self._in_acts))

    get_in_da_eval = get_in_da

    def get_out_da(self) -> list[list[str]]:
        """The acts that were read in the user's last message, in ConvLab's unified format."""
        return list(map(_to_unified_act, self._out_acts))

    def get_reward(self) -> float:
        """The reward: -1 for a turn, and at the end 80 if our verdict is success, or else -40."""
        return _TURN if not self._is_over else _SUCCESS if self.score().success else _FAILURE

    def score(self) -> Dialogue:
        """The dialogue so far, with our verdict and blame."""
        return self._user.score(self.goal, self._turns, trial=self._trial)

    def _start(self, goal: Goal, trial: int) -> None:
        """Reset the dialogue for this goal and trial, and put the goal in `policy`, where ConvLab looks for it."""
        wanted = _to_evaluator_form(goal)
        self.goal, self._trial, self._is_over = goal, trial, False
        self._turns: list[Turn] = []
        self._acts: list[list[Act]] = []
        self._in_acts = []
        self._out_acts = []
        # Where ConvLab looks for the goal: `policy.get_goal()` and `policy.policy.goal`.
        theirs = SimpleNamespace(domain_goals=wanted, domains=list(wanted), task_complete=self._is_complete)
        self.policy = SimpleNamespace(get_goal=wanted.copy, policy=SimpleNamespace(goal=theirs))

    def _is_complete(self) -> bool:
        """Whether ConvLab's evaluator counts the dialogue so far as complete."""
        return bool(ConvLabScorer()(self.score())["complete"])

    def _record_acts(self, text: str, speaker: Speaker) -> list[Act]:
        """Read the acts in `text`, append them to the dialogue's acts, and return them."""
        self._acts.append(read_turn(text, speaker, self._acts))
        return self._acts[-1]

    def _as_goal(self, given: Any) -> Goal:
        """The `Goal` for one of ours, its id, or ConvLab's. Raises `InputError` for an unknown id or form."""
        if isinstance(given, Goal):
            return given
        if isinstance(given, str):
            goals = {goal.id: goal for goal in self._user.goals}
            if given not in goals:
                raise InputError(f"There is no goal with the id `{given}`. {suggest_name(given, goals)}")
            return goals[given]
        wanted = getattr(given, "domain_goals", given)
        try:
            order = getattr(given, "domains", None) or wanted.get("domain_ordering") or list(wanted)
            return from_convlab(
                "", {"domain_ordering": order, **{name: _to_generator_form(wanted[name]) for name in order}}
            )
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise InputError(
                "init_session: a goal is a usergraph Goal, its id, or ConvLab's {domain: {info, reqt, book}}."
            ) from error


def _to_generator_form(wanted: Mapping[str, Any]) -> dict[str, Any]:
    """A domain's goal as ConvLab's generator writes it: the first booking as `book`, the second as `book_again`.

    A corpus has the first as `fail_book`, and has flags among its slots, which are dropped.
    """
    final, first = (
        {slot: value for slot, value in wanted.get(key, {}).items() if isinstance(value, str)}
        for key in ("book", "fail_book")
    )
    return {**wanted, "book": final | first, **({"book_again": final} if first else {})}


def _to_evaluator_form(goal: Goal) -> dict[str, dict[str, Any]]:
    """The goal as ConvLab's own user gives it to the evaluator: `book` is the first choice, then `book_again`."""
    wanted = to_convlab(goal)
    for domain in wanted.values():
        if "fail_book" in domain:
            domain["book"], domain["book_again"] = domain.pop("fail_book"), domain["book"]
    return wanted


def _to_unified_act(act: Act) -> list[str]:
    """The act as `[intent, domain, slot, value]`, with the unified format's slot name."""
    slot = "type" if act.slot == "car type" else to_unified(act.domain, act.slot)
    return [act.intent, act.domain, slot, act.value]
