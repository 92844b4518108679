"""Conditions: the facts about a dialogue, such as a value or a behaviour, by which a failure is explained."""

from collections.abc import Collection, Iterable, Iterator
from itertools import combinations, permutations
from typing import Literal, NamedTuple

from usergraph.schema.act import Act
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.goal import Goal, Task
from usergraph.suites.failures import user_turns_until_failure

# In order of preference: of two explanations that fit equally well, the one with earlier kinds is reported.
Kind = Literal["task", "behaviour", "value", "corrected", "late", "requests", "follows", "asked", "unasked", "before"]
_BEHAVIOURS = {
    "terse": "the customer is terse",
    "typos": "the customer makes typos",
    "all_at_once": "the customer says everything at once",
    "impatient": "the customer is impatient",
    "side_question": "the customer asks a side question",
    "vague": "the customer opens vaguely",
    "angry": "the customer gets angry",
    "presses": "the customer presses for an exception",
}
VARIED_BEHAVIOURS = tuple(_BEHAVIOURS)


class Condition(NamedTuple):
    """One fact about a dialogue, such as "the date is corrected".

    `task` is the task that it is about, `name` a slot or a behaviour, and `detail` a value, a second slot or another
    task.
    """

    kind: Kind
    task: str = ""
    name: str = ""
    detail: str = ""

    def __str__(self) -> str:
        """The condition as an English clause, for a finding."""
        name = self.name.replace("_", " ")
        return {
            "task": f'the task is "{self.task}"',
            "behaviour": _BEHAVIOURS.get(self.name, name),
            "value": f"{name} = {self.detail}",
            "corrected": f"the {name} is corrected" if name else "a value is corrected",
            "late": f"{f'the {name}' if name else 'a value'} is corrected after all else is said",
            "requests": f"the customer asks for the {name}",
            "follows": f'it follows "{self.detail}"' if self.detail else "it follows another task",
            "asked": f"the {name} is given only when asked for",
            "unasked": f"the {name} is given unasked",
            "before": f"the {name} is given before the {self.detail}",
        }[self.kind]


Conditions = frozenset[Condition]


def task_label(task: Task) -> str:
    """The task's name in a finding: its intent and domain, such as "book table". The default intent is book or find."""
    intent = task.intent or ("book" if task.booking else "find")
    return intent if task.domain in intent.lower() else f"{intent} {task.domain}"


def planned_conditions(goal: Goal) -> Conditions:
    """The conditions that a dialogue of this goal is expected to have, judged from the goal alone.

    They are its behaviours and each task's values, requests, corrections and order. Withheld slots are taken to be
    given when asked for, after all the others.
    """
    found = [Condition("behaviour", name=name) for name in goal.behaviours if name in _BEHAVIOURS]
    found += [Condition("task", goal.description or goal.id)] * (not goal.tasks)
    for place, task in enumerate(goal.tasks):
        found += _task_conditions(task, goal.tasks[:place], task.changed_from, is_late="late" in goal.behaviours)
        turns = {slot: int(slot in goal.withhold) for slot in task.constraints | task.booking}
        found += _order_conditions(task, turns, asked=goal.withhold)
    return frozenset(found)


def observed_conditions(dialogue: Dialogue) -> Conditions:
    """The conditions that the dialogue actually had, in the behaviours and tasks reached before its failure.

    Where the strategy records no plan, the goal's planned conditions stand in, less any corrections.
    """
    goal, details = dialogue.goal, [turn.details or {} for turn in dialogue.turns if turn.speaker == "user"]
    # What came after the failure, such as anger, cannot have caused it.
    before = len(user_turns_until_failure(dialogue))
    shown = {name for each in details[:before] for name in each.get("behaviours", ())} & _BEHAVIOURS.keys()
    found = [Condition("behaviour", name=name) for name in shown]
    moves = [(each.get("move"), [Act(*act) for act in each["planned"]]) for each in details if "planned" in each]
    if not moves:
        return frozenset(found) | {
            each for each in planned_conditions(goal) if each.kind not in ("behaviour", "corrected", "late")
        }
    reached = len(_split_moves_by_task(moves[: before - len(details) + len(moves)], goal))
    for place, own in enumerate(_split_moves_by_task(moves, goal)[:reached]):
        task, said = goal.tasks[place], [(n, move, act) for n, (move, acts) in enumerate(own) for act in acts]
        given = [(n, move, act.slot) for n, move, act in said if act.slot in task.constraints | task.booking]
        turns = {slot: n for n, _, slot in reversed(given)}
        changed = {slot: n for n, move, slot in given if move == "change"}
        is_late = bool(changed) and min(changed.values()) > max(turns.values())
        found += _task_conditions(task, goal.tasks[:place], changed, is_late=is_late)
        found += _order_conditions(task, turns, asked=[slot for slot, n in turns.items() if own[n][0] == "answer"])
    return frozenset(found)


Moves = list[tuple[str | None, list[Act]]]


def _split_moves_by_task(moves: Moves, goal: Goal) -> list[Moves]:
    """The user's moves in one list for each task that was reached, in order. With no move, `[[]]`.

    A move is (its name, its planned acts). The next task begins at an `open` move that names its domain and intent.
    """
    tasks: list[Moves] = [[]]
    for move, acts in moves:
        if move == "open" and tasks[-1] and (coming := next(iter(goal.tasks[len(tasks) :]), None)):
            is_named = not coming.intent or any(act.value == coming.intent for act in acts)
            tasks += [[]] * (is_named and any(act.domain == coming.domain for act in acts))
        tasks[-1].append((move, acts))
    return tasks


def _task_conditions(
    task: Task, earlier: list[Task], corrected: Collection[str], *, is_late: bool
) -> Iterator[Condition]:
    """Yield the task's conditions: itself, its values and requests, the tasks it follows, and its corrections.

    `corrected` are the slots that were corrected, and `is_late` says that this came after all else was said. Beside the
    specific conditions come general ones: "it follows another task", "a value is corrected".
    """
    name = task_label(task)
    yield Condition("task", name)
    yield from (Condition("value", name, slot, str(value)) for slot, value in (task.constraints | task.booking).items())
    yield from (Condition("requests", name, slot) for slot in task.requests)
    yield from (Condition("follows", name, "", other) for other in ["", *map(task_label, earlier)] if earlier)
    for slot in [*corrected, ""] if corrected else ():
        yield Condition("corrected", name, slot)
        yield from [Condition("late", name, slot)] * is_late


def _order_conditions(task: Task, turns: dict[str, int], asked: list[str]) -> Iterator[Condition]:
    """Yield conditions for whether each slot was `asked` for or given unasked, and for which came before which.

    `turns` has the number of the turn in which each slot was given.
    """
    name = task_label(task)
    yield from (Condition("asked" if slot in asked else "unasked", name, slot) for slot in turns)
    yield from (
        Condition("before", name, one, other) for one, other in permutations(turns, 2) if turns[one] < turns[other]
    )


def subsets(conditions: Iterable[Condition], most: int) -> Iterator[tuple[Condition, ...]]:
    """Every combination of one to `most` of the conditions, the smallest first, in sorted order."""
    ordered = sorted(conditions)
    return (chosen for size in range(1, most + 1) for chosen in combinations(ordered, size))
