"""From a failed dialogue to the smallest scripted goal that fails in the same way."""

from dataclasses import dataclass

from usergraph.schema.dialogue import Dialogue
from usergraph.schema.errors import SetupError
from usergraph.schema.expect import Expect
from usergraph.schema.goal import Goal
from usergraph.suites.failures import messages_of, strict
from usergraph.suites.shrinking.smaller import (
    as_played,
    lacks_nothing,
    makes_sense,
    scripted,
    shorter_scripts,
    smaller_goals,
)
from usergraph.suites.shrinking.trials import Trials

STEADY_TRIES, VARYING_TRIES = 3, 8
_KEYS = {"forbidden_tool": "forbidden_tools"}
# The failure is in what the bot did, so a script that stops there shows it, whatever else was expected.
_DEEDS = ("never_says", "forbidden_tool", "order")


@dataclass(frozen=True)
class Shrunk:
    """The failure came in `failed` of the `tried` dialogues of the final goal."""

    goal: Goal
    failed: int
    tried: int
    is_smallest: bool
    """Whether every step was tried before the budget ran out."""


async def shrink(goal: Goal, original: Dialogue, trials: Trials) -> Shrunk:
    """The smallest scripted goal that fails as `original` did. `goal` is that dialogue's, with its secrets."""
    best, found = await _reproduced(goal, original, trials)
    trials.left -= (kept_back := min(STEADY_TRIES if trials.rate == 1 else VARYING_TRIES, trials.left))
    if best.carry_on and not goal.inferred and (smaller := await _smallest_goal(as_played(goal, original), trials)):
        candidate = scripted(smaller[0], messages_of(smaller[1]), carry_on=True)
        if _size(candidate) <= _size(best) and (again := await trials.failure_of(candidate)):
            best, found = candidate, again
    if best.carry_on or _is_a_deed(found):
        best = await _shortest_script(best, found, trials)
    is_smallest, trials.left = trials.left > 0, kept_back
    return Shrunk(best, len(await trials.failures_of(best, kept_back)), kept_back, is_smallest)


async def _reproduced(goal: Goal, original: Dialogue, trials: Trials) -> tuple[Goal, Dialogue]:
    """The dialogue's own words as a script that fails again: up to the failure if that will do, or else all."""
    whole = scripted(goal, [turn for turn in original.turns if turn.speaker == "user"], carry_on=False)
    cut = scripted(goal, messages_of(original), carry_on=bool(goal.tasks))
    if not goal.tasks and _is_a_deed(original):
        cut = cut.model_copy(update={"expect": _failed_part(goal.expect or Expect(), original)})
    candidates = [cut, whole] if goal.tasks or _is_a_deed(original) else [whole]
    for tries in (STEADY_TRIES, VARYING_TRIES):
        for candidate in candidates:
            before = trials.played
            if found := await trials.failures_of(candidate, tries):
                trials.rate = len(found) / (trials.played - before + (tries - STEADY_TRIES > 0) * STEADY_TRIES)
                return candidate, found[0]
    raise SetupError(f"The failure did not come again in {trials.played} dialogues with the same words.")


async def _smallest_goal(goal: Goal, trials: Trials) -> tuple[Goal, Dialogue] | None:
    """The goal from which nothing more can be dropped, played by templates. None if it does not fail so."""
    if not (found := await trials.failure_of(strict(goal))):
        return None
    tried = set[str]()
    while step := next((each for each in smaller_goals(goal) if _step(goal, each) not in tried), None):
        tried.add(_step(goal, step))
        if (dialogue := await trials.failure_of(strict(step))) and lacks_nothing(goal, dialogue):
            goal, found = step, dialogue
    hasty = goal.model_copy(update={"behaviours": [*goal.behaviours, "all_at_once"]})
    if (dialogue := await trials.failure_of(strict(hasty))) and len(messages_of(dialogue)) < len(messages_of(found)):
        return hasty, dialogue
    return goal, found


async def _shortest_script(goal: Goal, found: Dialogue, trials: Trials) -> Goal:
    tried = set[tuple[str, ...]]()
    while True:
        messages = [turn for turn in found.turns if turn.speaker == "user"][: len(goal.script)]
        candidates = (scripted(goal, each, carry_on=goal.carry_on) for each in shorter_scripts(messages))
        if not (step := next((each for each in candidates if tuple(each.script) not in tried), None)):
            return goal
        tried.add(tuple(step.script))
        if (dialogue := await trials.failure_of(step)) and makes_sense(dialogue):
            goal, found = step, dialogue


def _parts(goal: Goal) -> set[str]:
    parts = {*goal.behaviours, *(f"withhold {name}" for name in goal.withhold), *(["history"] * bool(goal.history))}
    for task in goal.tasks:
        fields = task.model_dump(exclude={"id", "domain", "intent"})
        parts |= {f"{task.domain} {task.intent} {key} {name}" for key, names in fields.items() for name in ["", *names]}
    return parts


def _step(goal: Goal, smaller: Goal) -> str:
    """A name for what was dropped, which stays the same as other things are."""
    return repr(sorted(_parts(goal) - _parts(smaller)))


def _size(goal: Goal) -> tuple[int, int]:
    return len(goal.tasks), len(goal.script)


def _is_a_deed(dialogue: Dialogue) -> bool:
    """Whether it failed of something that the bot did and should not have, and not of something left undone."""
    failed = [check for check in dialogue.checks if check.passed is False and check.turn is not None]
    return any(check.kind in _DEEDS or (check.kind, check.about) == ("outcome", "refused") for check in failed)


def _failed_part(expect: Expect, dialogue: Dialogue) -> Expect:
    kinds = {check.kind for check in dialogue.checks if check.passed is False and check.turn is not None}
    keys = {_KEYS.get(kind, kind) for kind in kinds & {*_DEEDS, "outcome"}}
    return Expect.model_validate(expect.model_dump(include=keys))
