"""Merging goals that have the same tasks and slots."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from usergraph.schema.goal import Goal


def merge_alike_goals(goals: Sequence[Goal]) -> list[tuple[Goal, int]]:
    """A (most typical goal, number of goals) pair for each group of alike goals, the largest group first.

    Goals are alike if their tasks, in order, have the same domain, intent and slots. Values and requests may differ.
    """
    groups = defaultdict[object, list[Goal]](list)
    for goal in goals:
        shape = ((task.domain, task.intent, frozenset(dict(task.values()))) for task in goal.tasks)
        groups[tuple(shape)].append(goal)
    return [(_most_typical(group), len(group)) for group in sorted(groups.values(), key=len, reverse=True)]


def _most_typical(goals: Sequence[Goal]) -> Goal:
    """The goal whose values and requests are the most frequent among `goals`."""
    counts = Counter(part for goal in goals for part in _values_and_requests(goal))
    return max(goals, key=lambda goal: sum(counts[part] for part in _values_and_requests(goal)))


def _values_and_requests(goal: Goal) -> set[tuple[str, str]]:
    """The goal's (slot, value in lower case) pairs, and (slot, "") for each request."""
    values = {(slot, str(value).lower()) for task in goal.tasks for slot, value in task.values()}
    return values | {(slot, "") for task in goal.tasks for slot in task.requests}
