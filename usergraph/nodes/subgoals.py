"""Splitting a goal into subgoals, and showing one more each turn."""

import re
from typing import Any

from usergraph.nodes.base.channels import with_kept_entries
from usergraph.nodes.base.state import TurnState
from usergraph.nodes.base.traits import Traits, with_traits
from usergraph.schema.goal import Goal

_PARTS = (("constraints", "fallback"), ("booking", "booking_fallback"), ("requests",))
_SENTENCE_BREAK = re.compile(r"(?<!\bDr\.)(?<!\bMr\.)(?<!\bMs\.)(?<!\bSt\.)(?<!\bMrs\.)(?<=[.?!])\s+(?![a-z])|\s*\n\s*")
MORE_TO_COME = "More requirements will follow, so do not say goodbye yet."


def subgoals_of(goal: Goal) -> list[Any]:
    """The goal's subgoals in order: `[task index, field names]` pairs or, without tasks, its description's sentences.

    Each task has one for finding, and one each for booking and asking if it has those parts.
    """
    subgoals: list[Any] = [
        [index, list(fields)]
        for index, task in enumerate(goal.tasks)
        for fields in _PARTS
        if fields == _PARTS[0] or getattr(task, fields[0])
    ]
    return subgoals or _SENTENCE_BREAK.split(goal.description or "")


async def decompose(state: TurnState) -> dict[str, Any]:
    """Put the goal's subgoals into the memory, in the first turn."""
    if "subgoals" in state["memory"]:
        return {}
    return {"memory": with_kept_entries(state["memory"], subgoals=subgoals_of(state["goal"]), shown=0)}


async def reveal_subgoal(state: TurnState) -> dict[str, Any]:
    """Return `goal` cut down to the subgoals that `decompose` made: one in the first turn, and one more in each.

    It does not matter whether the earlier ones were met. While some are hidden, a note says not to say goodbye.
    """
    subgoals = state["memory"]["subgoals"]
    shown = min(state["memory"]["shown"] + 1, len(subgoals))
    return {
        "goal": partial_goal(state["goal"], subgoals[:shown]),
        "notes": [*state["notes"], *([MORE_TO_COME] if shown < len(subgoals) else [])],
        "memory": with_kept_entries(state["memory"], shown=shown),
        "details": {"subgoals_shown": shown, "subgoals": len(subgoals)},
    }


with_traits(decompose, Traits(features={"planning": 1}, needs_model=False))


def partial_goal(goal: Goal, subgoals: list[Any]) -> Goal:
    """A copy of the goal cut down to `subgoals`, which must be a leading part of `subgoals_of(goal)`.

    A goal with tasks loses its description.
    """
    if not goal.tasks:
        return goal.model_copy(update={"description": " ".join(subgoals)})
    tasks = []
    for index, task in enumerate(goal.tasks[: subgoals[-1][0] + 1]):
        hidden = [fields for fields in _PARTS if [index, list(fields)] not in subgoals]
        tasks.append(
            task.model_copy(update={name: type(getattr(task, name))() for fields in hidden for name in fields})
        )
    return goal.model_copy(update={"tasks": tasks, "description": None})
