"""What must hold of a dialogue, beyond its tasks. The simulated user never sees it."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, JsonValue, StringConstraints, model_validator

from usergraph.schema.written import Text, Texts, Written, lowered, one_or_more


class ToolCall(Written):
    """Only the arguments that are listed are compared."""

    name: Text
    arguments: dict[str, JsonValue] = {}

    @model_validator(mode="before")
    @classmethod
    def _by_name(cls, data: Any) -> Any:
        return {"name": data} if isinstance(data, str) else data


class Expect(Written):
    """With `allowed_tools`, a call that is neither to one of those nor among `tool_calls` is a failure."""

    outcome: Annotated[Literal["done", "refused", "handover"] | None, BeforeValidator(lowered)] = None
    says: Texts = []
    never_says: Texts = []
    tool_calls: Annotated[list[ToolCall], BeforeValidator(one_or_more)] = []
    forbidden_tools: Texts = []
    allowed_tools: Texts | None = None
    criteria: Texts = []
    check: Annotated[str, StringConstraints(strip_whitespace=True)] | None = None
