"""Catching a misspelt domain or slot in a goal, which would otherwise be taken for a new one."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import OSA

from usergraph.inputs.goal_source import GoalList
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal, Task
from usergraph.schema.ontology import Ontology
from usergraph.support.validation import suggest

_SHORTEST = 5
_PARTS = ("constraints", "fallback", "booking", "booking_fallback", "requests")


def check_against(source: GoalList, ontology: Ontology) -> None:
    """A domain for which the ontology lists no slot may have any."""
    for place, task in _tasks(source):
        if task.domain not in ontology.domains:
            raise InputError(
                f"{place}: the ontology has no domain `{task.domain}`. {suggest(task.domain, ontology.domains)}"
            )
        slots = ontology.slots(task.domain)
        for part, name in _slots(task) if slots else ():
            if name not in slots:
                meant = next((f"Did you mean `{s}`?" for s in slots if name in slots[s].names), suggest(name, slots))
                raise InputError(f"{place}, {part}: the ontology's {task.domain} has no slot `{name}`. {meant}")


def check_among(source: GoalList) -> None:
    """Without an ontology: a name that one goal has, a slip away from one that others have and it has not."""
    goals = source.goals(None, 0)
    counts = Counter(name for goal in goals for name in _names(goal))
    for goal in goals:
        own = _names(goal)
        for domain, name in (key for key in own if counts[key] == 1 and len(key[1]) >= _SHORTEST - 1):
            for (other_domain, other), count in counts.items():
                if count > 1 and other_domain == domain and (domain, other) not in own and _is_slip(name, other):
                    raise InputError(
                        f"{source.place_of(goal)}: no other goal has the {'slot' if domain else 'domain'} `{name}`. "
                        f"Did you mean `{other}`? If not, list both in an --ontology."
                    )


def _is_slip(name: str, other: str) -> bool:
    """`date` and `rate` are two words, and `line 1` and `line 2` two slots."""
    is_near = OSA.distance(name, other) == 1 and name[0] == other[0] and not any(map(str.isdigit, name + other))
    return is_near and (len(other) >= _SHORTEST or sorted(name) == sorted(other))


def _names(goal: Goal) -> Sequence[tuple[str, str]]:
    slots = [(task.domain, name) for task in goal.tasks for _, name in _slots(task)]
    return list(dict.fromkeys([*(("", task.domain) for task in goal.tasks), *slots]))


def _tasks(source: GoalList) -> Iterator[tuple[str, Task]]:
    for goal in source.goals(None, 0):
        yield from ((f"{source.place_of(goal)}, task {n}", task) for n, task in enumerate(goal.tasks, start=1))


def _slots(task: Task) -> Iterator[tuple[str, str]]:
    return ((part, name) for part in _PARTS for name in getattr(task, part))
