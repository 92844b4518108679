"""Like goals as one, the commonest first."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from usergraph.schema.goal import Goal


def merged(goals: Sequence[Goal]) -> list[tuple[Goal, int]]:
    """Of the goals with the same tasks and slots, the one whose values are the most usual, and their number."""
    groups = defaultdict[object, list[Goal]](list)
    for goal in goals:
        shape = ((task.domain, task.intent, frozenset(dict(task.values()))) for task in goal.tasks)
        groups[tuple(shape)].append(goal)
    return [(_most_usual(group), len(group)) for group in sorted(groups.values(), key=len, reverse=True)]


def _most_usual(goals: Sequence[Goal]) -> Goal:
    counts = Counter(part for goal in goals for part in _parts(goal))
    return max(goals, key=lambda goal: sum(counts[part] for part in _parts(goal)))


def _parts(goal: Goal) -> set[tuple[str, str]]:
    values = {(slot, str(value).lower()) for task in goal.tasks for slot, value in task.values()}
    return values | {(slot, "") for task in goal.tasks for slot in task.requests}
