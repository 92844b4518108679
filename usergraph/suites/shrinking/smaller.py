"""Goals that are one step smaller than a failing dialogue's, and whether a step may be kept."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, get_args

from pydantic import ValidationError

from usergraph.evaluation.verdict.ledger import reading_of
from usergraph.schema.act import Act
from usergraph.schema.dialogue import Dialogue, Turn
from usergraph.schema.goal import Goal, GoalBehaviour, Task
from usergraph.suites.failures import user_turns_until_failure, with_strict_customer

_WITHOUT_WORDING: dict[str, Any] = {
    "description": None,
    "persona": None,
    "opening": None,
    "script": [],
    "carry_on": False,
}


def with_script(goal: Goal, messages: list[Turn], *, carry_on: bool) -> Goal:
    """A copy of the goal with these messages as its script, and without its opening and behaviours.

    With `carry_on`, the simulator goes on after the script, and the goal has the one behaviour `strict`.
    """
    update = {"script": [turn.text for turn in messages], "carry_on": carry_on, "opening": None, "behaviours": []}
    return with_strict_customer(goal.model_copy(update=update)) if carry_on else goal.model_copy(update=update)


def as_played(goal: Goal, dialogue: Dialogue) -> Goal:
    """A copy of the goal with the behaviours and changes of mind that its dialogue actually had.

    Its description, persona, opening and script are removed.
    """
    details = [turn.details or {} for turn in dialogue.turns if turn.speaker == "user"]
    displayed = {name for each in details for name in each.get("behaviours", ())} - {"changes_mind"}
    behaviours = [
        name for name in get_args(GoalBehaviour) if name in displayed or (name == "late" and name in goal.behaviours)
    ]
    said = [(each.get("move"), Act(*act)) for each in details for act in each.get("planned", ())]
    changed = {(act.domain, act.slot) for move, act in said if move == "change"}
    first = {(act.domain, act.slot): act.value for _, act in reversed(said) if (act.domain, act.slot) in changed}
    tasks = [
        task.model_copy(update={"changed_from": task.changed_from or _values_before_change(task, first)})
        for task in goal.tasks
    ]
    return goal.model_copy(update=_WITHOUT_WORDING | {"behaviours": behaviours, "tasks": tasks})


def _values_before_change(task: Task, first: dict[tuple[str, str], str]) -> dict[str, str]:
    """By slot, the value that the user first gave for the task, where it differs from the task's own.

    `first` has, by (domain, slot), the first value of each slot that the user later changed.
    """
    values = task.constraints | task.booking
    return {
        slot: value
        for (domain, slot), value in first.items()
        if domain == task.domain and values.get(slot, value) != value
    }


def smaller_goals(goal: Goal) -> Iterator[Goal]:
    """Yield valid copies of the goal, each with one part dropped, the largest parts first.

    A part is a task, the history, a behaviour or all of them, a withheld slot, or a part of a task.
    """
    tasks = list(enumerate(goal.tasks))
    steps: list[dict[str, Any]] = [{"tasks": _without(goal.tasks, at)} for at, _ in tasks if len(tasks) > 1]
    steps += [{"behaviours": []}] * (len(goal.behaviours) > 1) + [{"history": []}] * bool(goal.history)
    steps += [{"behaviours": _without(goal.behaviours, at)} for at in range(len(goal.behaviours))]
    steps += [{"withhold": _without(goal.withhold, at)} for at in range(len(goal.withhold))]
    for at, task in tasks:
        steps += [{"tasks": [*goal.tasks[:at], smaller, *goal.tasks[at + 1 :]]} for smaller in _smaller_tasks(task)]
    for step in steps:
        smaller = goal.model_copy(update=step)
        known = {*goal.facts, *(slot for task in smaller.tasks for slot, _ in task.values())}
        with suppress(ValidationError):
            yield Goal.model_validate(smaller.model_dump() | {"withhold": [n for n in smaller.withhold if n in known]})


def _smaller_tasks(task: Task) -> Iterator[Task]:
    """Yield copies of the task, each without its changes of mind, a set of fallbacks, a request or a value.

    Values are dropped only from a task that books, and never the last.
    """
    for key in ("changed_from", "fallback", "booking_fallback"):
        yield from [task.model_copy(update={key: {}})] * bool(getattr(task, key))
    if task.booking or task.intent or len(task.requests) > 1:
        yield from (
            task.model_copy(update={"requests": _without(task.requests, at)}) for at in range(len(task.requests))
        )
    for key, values in (("constraints", task.constraints), ("booking", task.booking)):
        for slot in values if task.booking and len(task.values()) > 1 else ():
            yield task.model_copy(update={key: {name: value for name, value in values.items() if name != slot}})


def is_still_achievable(before: Goal, after: Dialogue) -> bool:
    """Whether a mended bot could serve the smaller goal of `after`: the bot did without the values it lacks.

    That is, it asked for none of the values that were dropped from `before`, nor any question with a `subject`, and
    reported every booking as done. True if no value was dropped, or a whole task was.
    """
    if len(before.tasks) != len(after.goal.tasks):
        return True
    pairs = zip(before.tasks, after.goal.tasks, strict=True)
    dropped = {
        slot
        for old, new in pairs
        for slot in (old.constraints | old.booking).keys() - (new.constraints | new.booking).keys()
    }
    readings = [reading_of(turn) for turn in after.turns if turn.speaker == "system"]
    is_asked = any(dropped & {*each.slots} or each.subject for reading in readings for each in reading.questions)
    done = sum(any(outcome.status == "done" for outcome in reading.outcomes) for reading in readings)
    return not dropped or (not is_asked and done >= sum(bool(task.booking) for task in after.goal.tasks))


def shorter_scripts(messages: list[Turn]) -> Iterator[list[Turn]]:
    """Yield scripts that are one message shorter: each message dropped, then neighbouring messages joined.

    Two are joined if the second gives values for other slots, and the first has no yes, no or question.
    """
    for at in range(len(messages)) if len(messages) > 1 else ():
        yield _without(messages, at)
    for at in range(len(messages) - 1):
        one, other = map(reading_of, messages[at : at + 2])
        slots = [{(value.domain, value.slot) for value in reading.values} for reading in (one, other)]
        if slots[1] and slots[0].isdisjoint(slots[1]) and not (one.has("yes", "no") or one.questions):
            joined = messages[at].model_copy(update={"text": f"{messages[at].text} {messages[at + 1].text}"})
            yield [*messages[:at], joined, *messages[at + 2 :]]


def is_coherent_script(dialogue: Dialogue) -> bool:
    """Whether each bare yes of the script still answers something, and the failure comes within the script.

    A yes answers something if the turn before it was read to have a question, an offer to book or an outcome.
    """
    for before, turn in zip([None, *dialogue.turns], dialogue.turns, strict=False):
        said, asked = reading_of(turn), reading_of(before) if before else None
        is_bare_yes = turn.source == "goal" and said.has("yes") and not (said.values or said.questions)
        if is_bare_yes and not (asked and (asked.questions or asked.has("offers_booking") or asked.outcomes)):
            return False
    return len(user_turns_until_failure(dialogue)) <= len(dialogue.goal.script)


def _without(items: list[Any], at: int) -> list[Any]:
    """A copy of the list without the item at index `at`."""
    return [*items[:at], *items[at + 1 :]]
