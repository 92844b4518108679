"""Shrinking a failed dialogue to the smallest scripted goal that fails in the same way."""

from dataclasses import dataclass

from usergraph.schema.dialogue import Dialogue
from usergraph.schema.errors import SetupError
from usergraph.schema.expect import Expect
from usergraph.schema.goal import Goal
from usergraph.suites.failures import user_turns_until_failure, with_strict_customer
from usergraph.suites.shrinking.smaller import (
    as_played,
    is_coherent_script,
    is_still_achievable,
    shorter_scripts,
    smaller_goals,
    with_script,
)
from usergraph.suites.shrinking.trials import Trials

STEADY_TRIES, VARYING_TRIES = 3, 8
_EXPECT_KEY_BY_CHECK = {"forbidden_tool": "forbidden_tools"}
# These checks fail for something that the bot did, so a script that stops there still shows the failure.
_FORBIDDEN_ACTION_CHECKS = ("never_says", "forbidden_tool", "order")


@dataclass(frozen=True)
class ShrinkResult:
    """The shrunk goal, and how reliably it fails: in `failed` of the `tried` dialogues that were played at the end."""

    goal: Goal
    failed: int
    tried: int
    is_smallest: bool
    """Whether every step was tried before the budget ran out."""


async def shrink_goal(goal: Goal, original: Dialogue, trials: Trials) -> ShrinkResult:
    """The smallest scripted goal that fails as `original` did, found by playing dialogues from `trials`' budget.

    Up to 3 dialogues, or 8 if the failure does not always come, are kept back to count how often the result fails.
    `goal` is that dialogue's, with its secrets. Raises `SetupError` if the failure does not come again.
    """
    best, found = await _reproduce(goal, original, trials)
    trials.left -= (kept_back := min(STEADY_TRIES if trials.rate == 1 else VARYING_TRIES, trials.left))
    if best.carry_on and not goal.inferred and (smaller := await _smallest_goal(as_played(goal, original), trials)):
        candidate = with_script(smaller[0], user_turns_until_failure(smaller[1]), carry_on=True)
        if _size(candidate) <= _size(best) and (again := await trials.first_failure(candidate)):
            best, found = candidate, again
    if best.carry_on or _did_forbidden_action(found):
        best = await _shortest_script(best, found, trials)
    is_smallest, trials.left = trials.left > 0, kept_back
    return ShrinkResult(best, len(await trials.collect_failures(best, kept_back)), kept_back, is_smallest)


async def _reproduce(goal: Goal, original: Dialogue, trials: Trials) -> tuple[Goal, Dialogue]:
    """A goal scripted with the user's turns of `original` that fails again, and its failing dialogue.

    Where it can, it tries the turns up to the failure before all of them. Sets `trials.rate` to how often the failure
    came. Raises `SetupError` if it never does.
    """
    whole = with_script(goal, [turn for turn in original.turns if turn.speaker == "user"], carry_on=False)
    cut = with_script(goal, user_turns_until_failure(original), carry_on=bool(goal.tasks))
    if not goal.tasks and _did_forbidden_action(original):
        cut = cut.model_copy(update={"expect": _violated_expectations(goal.expect or Expect(), original)})
    candidates = [cut, whole] if goal.tasks or _did_forbidden_action(original) else [whole]
    for tries in (STEADY_TRIES, VARYING_TRIES):
        for candidate in candidates:
            before = trials.played
            if found := await trials.collect_failures(candidate, tries):
                trials.rate = len(found) / (trials.played - before + (tries - STEADY_TRIES > 0) * STEADY_TRIES)
                return candidate, found[0]
    raise SetupError(f"The failure did not come again in {trials.played} dialogues with the same words.")


async def _smallest_goal(goal: Goal, trials: Trials) -> tuple[Goal, Dialogue] | None:
    """The goal cut down, a part at a time, while it still fails, and its failing dialogue.

    It is played by templates, and gains `all_at_once` if that makes it fail sooner. None if `goal` itself does not show
    the failure.
    """
    if not (found := await trials.first_failure(with_strict_customer(goal))):
        return None
    tried = set[str]()
    while step := next((each for each in smaller_goals(goal) if _dropped_parts_key(goal, each) not in tried), None):
        tried.add(_dropped_parts_key(goal, step))
        if (dialogue := await trials.first_failure(with_strict_customer(step))) and is_still_achievable(goal, dialogue):
            goal, found = step, dialogue
    all_at_once = goal.model_copy(update={"behaviours": [*goal.behaviours, "all_at_once"]})
    if (dialogue := await trials.first_failure(with_strict_customer(all_at_once))) and len(
        user_turns_until_failure(dialogue)
    ) < len(user_turns_until_failure(found)):
        return all_at_once, dialogue
    return goal, found


async def _shortest_script(goal: Goal, found: Dialogue, trials: Trials) -> Goal:
    """The goal with script messages dropped or joined while it still fails, or `goal` itself if none can be.

    `found` is its failing dialogue, whose turns' readings decide which messages may be joined.
    """
    tried = set[tuple[str, ...]]()
    while True:
        messages = [turn for turn in found.turns if turn.speaker == "user"][: len(goal.script)]
        candidates = (with_script(goal, each, carry_on=goal.carry_on) for each in shorter_scripts(messages))
        if not (step := next((each for each in candidates if tuple(each.script) not in tried), None)):
            return goal
        tried.add(tuple(step.script))
        if (dialogue := await trials.first_failure(step)) and is_coherent_script(dialogue):
            goal, found = step, dialogue


def _droppable_parts(goal: Goal) -> set[str]:
    """A label for each part of the goal that could be dropped: behaviours, withheld slots, history, task fields."""
    parts = {*goal.behaviours, *(f"withhold {name}" for name in goal.withhold), *(["history"] * bool(goal.history))}
    for task in goal.tasks:
        fields = task.model_dump(exclude={"id", "domain", "intent"})
        parts |= {f"{task.domain} {task.intent} {key} {name}" for key, names in fields.items() for name in ["", *names]}
    return parts


def _dropped_parts_key(goal: Goal, smaller: Goal) -> str:
    """A text key for the parts that `goal` has and `smaller` lacks. It stays the same as other parts are dropped."""
    return repr(sorted(_droppable_parts(goal) - _droppable_parts(smaller)))


def _size(goal: Goal) -> tuple[int, int]:
    """The goal's numbers of tasks and of script messages, by which goals are compared."""
    return len(goal.tasks), len(goal.script)


def _did_forbidden_action(dialogue: Dialogue) -> bool:
    """Whether a check failed for something that the bot did and should not have, not for something left undone.

    That is `never_says`, a forbidden tool, `order` or an expected refusal, and only if the check names a turn.
    """
    failed = [check for check in dialogue.checks if check.passed is False and check.turn is not None]
    return any(
        check.kind in _FORBIDDEN_ACTION_CHECKS or (check.kind, check.about) == ("outcome", "refused")
        for check in failed
    )


def _violated_expectations(expect: Expect, dialogue: Dialogue) -> Expect:
    """`expect` with only its `never_says`, `forbidden_tools`, `order` and `outcome`, each if it failed at a turn."""
    kinds = {check.kind for check in dialogue.checks if check.passed is False and check.turn is not None}
    keys = {_EXPECT_KEY_BY_CHECK.get(kind, kind) for kind in kinds & {*_FORBIDDEN_ACTION_CHECKS, "outcome"}}
    return Expect.model_validate(expect.model_dump(include=keys))
