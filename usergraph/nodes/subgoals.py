"""Splitting a goal into subgoals, and showing one more each turn."""

import re
from typing import Any

from usergraph.nodes.state import TurnState
from usergraph.nodes.traits import Traits, with_traits
from usergraph.schema.goal import Goal

_PARTS = (("constraints", "fallback"), ("booking", "booking_fallback"), ("requests",))
_SENTENCE_BREAK = re.compile(r"(?<!\bDr\.)(?<!\bMr\.)(?<!\bMs\.)(?<!\bSt\.)(?<!\bMrs\.)(?<=[.?!])\s+(?![a-z])|\s*\n\s*")
_MORE_TO_COME = "More requirements will follow, so do not say goodbye yet."


async def decompose(state: TurnState) -> dict[str, Any]:
    """From tasks: finding, booking and asking, for each in turn. From prose: its sentences."""
    goal = state["goal"]
    subgoals: list[Any] = [
        [index, list(fields)]
        for index, task in enumerate(goal.tasks)
        for fields in _PARTS
        if fields == _PARTS[0] or getattr(task, fields[0])
    ]
    subgoals = subgoals or _SENTENCE_BREAK.split(goal.description or "")
    return {"memory": {**state["memory"], "subgoals": subgoals, "shown": 0}}


async def reveal_subgoal(state: TurnState) -> dict[str, Any]:
    subgoals = state["memory"]["subgoals"]
    shown = min(state["memory"]["shown"] + 1, len(subgoals))
    return {
        "goal": _partial(state["goal"], subgoals[:shown]),
        "notes": [*state["notes"], *([_MORE_TO_COME] if shown < len(subgoals) else [])],
        "memory": {**state["memory"], "shown": shown},
        "details": {"subgoals_shown": shown, "subgoals": len(subgoals)},
    }


with_traits(decompose, Traits(features={"planning": 1}, needs_model=False))


def _partial(goal: Goal, subgoals: list[Any]) -> Goal:
    if not goal.tasks:
        return goal.model_copy(update={"description": " ".join(subgoals)})
    tasks = []
    for index, task in enumerate(goal.tasks[: subgoals[-1][0] + 1]):
        hidden = [fields for fields in _PARTS if [index, list(fields)] not in subgoals]
        tasks.append(
            task.model_copy(update={name: type(getattr(task, name))() for fields in hidden for name in fields})
        )
    return goal.model_copy(update={"tasks": tasks, "description": None})
