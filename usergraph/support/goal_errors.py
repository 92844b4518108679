"""Error messages for a goal that fails validation."""

from pydantic import BaseModel, ValidationError

from usergraph.schema.expect import Assertion, Expect, ToolCall
from usergraph.schema.goal import Goal, Task
from usergraph.schema.scenario import Scenario, Stub
from usergraph.support.validation import explain_validation_error

# Innermost first.
_RECORDS: dict[str, type[BaseModel]] = {
    **dict.fromkeys(("tool_calls", "user_tool_calls", "state_after", "calls"), ToolCall),
    **{"assertions": Assertion, "tools": Stub, "environment": Scenario, "expect": Expect, "tasks": Task},
}


def explain_goal_error(error: ValidationError, prefix: str = "", outermost: type[BaseModel] = Goal) -> str:
    """A message that says what is wrong with a goal that failed validation, and where.

    For an unknown key, it suggests the keys of the record that the key is in, which is `outermost` at the top level.
    """
    steps = next((problem["loc"] for problem in error.errors() if problem["type"] == "extra_forbidden"), ())[:-1]
    record = next((record for key, record in _RECORDS.items() if key in steps), outermost)
    if any(problem["loc"] == ("domain",) for problem in error.errors()):
        return "`domain` belongs to a task. Put it, with its constraints, booking and requests, under `tasks:`."
    return explain_validation_error(error, record.model_fields, prefix)
