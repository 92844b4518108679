"""Catching a misspelt domain or slot in a goal, which would otherwise be taken for a new one."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import OSA

from usergraph.inputs.goal_source import GoalList
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal, Task
from usergraph.schema.ontology import Ontology
from usergraph.support.validation import suggest_name

_SHORTEST_NAME = 5
_SLOT_FIELDS = ("constraints", "fallback", "booking", "booking_fallback", "requests")


def check_names_in_ontology(source: GoalList, ontology: Ontology) -> None:
    """Raise `InputError` if a task has a domain or a slot that the ontology lacks.

    A domain for which the ontology lists no slot may have any.
    """
    for place, task in _tasks_with_places(source):
        if task.domain not in ontology.domains:
            raise InputError(
                f"{place}: the ontology has no domain `{task.domain}`. {suggest_name(task.domain, ontology.domains)}"
            )
        slots = ontology.slots(task.domain)
        for part, name in _slots_by_field(task) if slots else ():
            if name not in slots:
                meant = next(
                    (f"Did you mean `{s}`?" for s in slots if name in slots[s].names), suggest_name(name, slots)
                )
                raise InputError(f"{place}, {part}: the ontology's {task.domain} has no slot `{name}`. {meant}")


def check_names_consistent(source: GoalList) -> None:
    """Raise `InputError` if a domain or slot that only one goal has looks like a typo of one that several others have.

    It is for goals without an ontology. A goal that has both names passes.
    """
    goals = source.goals(None, 0)
    counts = Counter(name for goal in goals for name in _domains_and_slots(goal))
    for goal in goals:
        own = _domains_and_slots(goal)
        for domain, name in (key for key in own if counts[key] == 1 and len(key[1]) >= _SHORTEST_NAME - 1):
            for (other_domain, other), count in counts.items():
                if count > 1 and other_domain == domain and (domain, other) not in own and _is_typo(name, other):
                    raise InputError(
                        f"{source.place_of(goal)}: no other goal has the {'slot' if domain else 'domain'} `{name}`. "
                        f"Did you mean `{other}`? If not, list both in an --ontology."
                    )


def _is_typo(name: str, other: str) -> bool:
    """Whether `name` looks like a typo of `other`: one edit away, with the same first letter and no digits.

    So `date` and `rate` are two words, and `line 1` and `line 2` two slots. If `other` is under five characters, only
    swapped letters count.
    """
    is_near = OSA.distance(name, other) == 1 and name[0] == other[0] and not any(map(str.isdigit, name + other))
    return is_near and (len(other) >= _SHORTEST_NAME or sorted(name) == sorted(other))


def _domains_and_slots(goal: Goal) -> Sequence[tuple[str, str]]:
    """The goal's distinct names: `("", domain)` for each domain, and then `(domain, slot)` for each slot."""
    slots = [(task.domain, name) for task in goal.tasks for _, name in _slots_by_field(task)]
    return list(dict.fromkeys([*(("", task.domain) for task in goal.tasks), *slots]))


def _tasks_with_places(source: GoalList) -> Iterator[tuple[str, Task]]:
    """Each task of each goal as (place, task), where the place is for an error message."""
    for goal in source.goals(None, 0):
        yield from ((f"{source.place_of(goal)}, task {n}", task) for n, task in enumerate(goal.tasks, start=1))


def _slots_by_field(task: Task) -> Iterator[tuple[str, str]]:
    """Each slot that the task names as (field, slot), such as `("booking", "day")`."""
    return ((part, name) for part in _SLOT_FIELDS for name in getattr(task, part))
