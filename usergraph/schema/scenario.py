"""A goal's `environment`: how the state starts, and which tools are canned. The simulated user never sees it."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, JsonValue, PositiveInt, model_validator

from usergraph.schema.expect import EnvironmentState, ToolCalls
from usergraph.schema.lenient import LenientModel, Text, Texts, lower_if_text


class Stub(LenientModel):
    """A tool's canned answer: a `result` or an `error`, for its first `times` calls or for all."""

    result: JsonValue = None
    error: Text | None = None
    times: PositiveInt | None = None

    @model_validator(mode="after")
    def _check_result_or_error(self) -> Self:
        """The stub. Raises `ValueError` unless it has exactly one of `result` and `error`."""
        if (self.result is None) == (self.error is None):
            raise ValueError("give the tool either a `result` or an `error`")
        return self


def _expand_shorthand(stub: Any) -> Any:
    """A stub with a stock error for the word `fail` or `fails`. Anything else is unchanged."""
    return {"error": "The service is unavailable."} if lower_if_text(stub) in ("fail", "fails") else stub


class Scenario(LenientModel):
    """How a goal sets up the environment before its dialogue.

    `state` is merged into the environment's, and then `calls` are made. `tools` are canned, and `user_tools` narrows
    the tools that the user has.
    """

    state: EnvironmentState = {}
    calls: ToolCalls = []
    tools: dict[Text, Annotated[Stub, BeforeValidator(_expand_shorthand)]] = {}
    user_tools: Texts | None = None
