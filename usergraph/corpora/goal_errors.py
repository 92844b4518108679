"""Saying what is wrong with a goal."""

from pydantic import ValidationError

from usergraph.schema.expect import Expect, ToolCall
from usergraph.schema.goal import Goal, Task
from usergraph.support.validation import explain


def explain_goal(error: ValidationError, prefix: str = "") -> str:
    """An unknown key is held against those of the record that it stands in."""
    steps = next((problem["loc"] for problem in error.errors() if problem["type"] == "extra_forbidden"), ())[:-1]
    record = ToolCall if "tool_calls" in steps else Expect if "expect" in steps else Task if "tasks" in steps else Goal
    if any(problem["loc"] == ("domain",) for problem in error.errors()):
        return "`domain` belongs to a task. Put it, with its constraints, booking and requests, under `tasks:`."
    return explain(error, record.model_fields, prefix)
