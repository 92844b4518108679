"""A goal's `environment`: how the state starts, and which tools are canned. The simulated user never sees it."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, JsonValue, PositiveInt, model_validator

from usergraph.schema.expect import State, ToolCalls
from usergraph.schema.lenient import LenientModel, Text, Texts, lowered


class Stub(LenientModel):
    """What a tool gives in place of running: a `result` or an `error`, for its first `times` calls or for all."""

    result: JsonValue = None
    error: Text | None = None
    times: PositiveInt | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.result is None) == (self.error is None):
            raise ValueError("give the tool either a `result` or an `error`")
        return self


def _spelt_out(stub: Any) -> Any:
    return {"error": "The service is unavailable."} if lowered(stub) in ("fail", "fails") else stub


class Scenario(LenientModel):
    """`state` is merged into the environment's, and then `calls` are made. `user_tools` narrows the user's."""

    state: State = {}
    calls: ToolCalls = []
    tools: dict[Text, Annotated[Stub, BeforeValidator(_spelt_out)]] = {}
    user_tools: Texts | None = None
