"""Demonstrations whose goals have the same domains and slots."""

from collections.abc import Iterable, Set
from functools import cached_property
from typing import NamedTuple

from usergraph.retrievers.base import ShotRetriever
from usergraph.schema.goal import Goal
from usergraph.transcripts.transcript import Transcript


class GoalShape(NamedTuple):
    """A goal's domains and slot names."""

    domains: Set[str]
    slots: Set[str]


def goal_shape(goal: Goal) -> GoalShape:
    """The domains and slot names of the goal's tasks. A slot counts by name alone, whether given or asked for."""
    slots = {slot for task in goal.tasks for slot in [*dict(task.values()), *task.requests]}
    return GoalShape({task.domain for task in goal.tasks}, slots)


def jaccard(one: GoalShape, other: GoalShape) -> float:
    """The Jaccard index of the domains times that of the slots. Two empty sets count as 1."""
    domains, slots = (len(a & b) / len(a | b) if a or b else 1.0 for a, b in zip(one, other, strict=True))
    return domains * slots


class JaccardRetriever(ShotRetriever):
    """Retrieves the demonstrations whose goals share the most domains and slots. It needs `goal=`, with tasks.

    Ties go to the earlier demonstration.
    """

    @cached_property
    def _shapes(self) -> list[GoalShape]:
        """The domains and slots of each demonstration's goal, in the order of `shots`."""
        return [goal_shape(shot.goal) for shot in self.shots]

    def _ranked(self, query: str, goal: Goal, seed: int) -> Iterable[Transcript]:
        """All the demonstrations, the highest Jaccard score with `goal` first. Raises ValueError if it has no tasks."""
        if not goal.tasks:
            raise ValueError("The Jaccard score needs a goal with tasks: pass `goal=`.")
        wanted = goal_shape(goal)
        return (self.shots[i] for i in sorted(range(len(self.shots)), key=lambda i: -jaccard(wanted, self._shapes[i])))
