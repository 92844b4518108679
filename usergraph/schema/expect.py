"""What must hold of a dialogue, beyond its tasks. The simulated user never sees it."""

from operator import not_
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, JsonValue, StringConstraints, TypeAdapter, model_validator

from usergraph.schema.written import Text, Texts, Written, lowered, one_or_more


class ToolCall(Written):
    """Only the arguments that are listed are compared."""

    name: Text
    arguments: dict[str, JsonValue] = {}

    @model_validator(mode="before")
    @classmethod
    def _by_name(cls, data: Any) -> Any:
        return {"name": data} if isinstance(data, str) else data


class Assertion(ToolCall):
    """A function of the environment's, and what it `returns` at the end."""

    returns: JsonValue = True


def _with_text_keys(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key).strip(): _with_text_keys(item) for key, item in value.items()}
    return list(map(_with_text_keys, value)) if isinstance(value, list) else value


State = Annotated[dict[str, JsonValue], BeforeValidator(_with_text_keys)]
ToolCalls = Annotated[list[ToolCall], BeforeValidator(one_or_more)]
_STATE = TypeAdapter[dict[str, JsonValue]](State)


def _final_state(value: Any) -> Any:
    if isinstance(value, dict) and value:
        return _STATE.validate_python(value)
    if lowered(value) not in ("unchanged", None):
        raise ValueError("give the keys and values that the final state must hold, or `unchanged`")
    return lowered(value)


def _is_none(value: object) -> bool:
    return value is None


class Expect(Written):
    """With `allowed_tools`, a call that is neither to one of those nor among `tool_calls` is a failure.

    `stand_ins` names the keys that take the place of `state_after`, and are checked only without an environment.
    """

    outcome: Annotated[Literal["done", "refused", "handover"] | None, BeforeValidator(lowered)] = None
    says: Texts = []
    never_says: Texts = []
    tool_calls: ToolCalls = []
    forbidden_tools: Texts = []
    allowed_tools: Texts | None = None
    criteria: Texts = []
    check: Annotated[str, StringConstraints(strip_whitespace=True)] | None = None
    state: Annotated[State | Literal["unchanged"] | None, BeforeValidator(_final_state)] = Field(None, exclude_if=not_)
    state_after: ToolCalls | None = Field(None, exclude_if=_is_none)
    assertions: Annotated[list[Assertion], BeforeValidator(one_or_more)] = Field([], exclude_if=not_)
    user_tool_calls: ToolCalls = Field([], exclude_if=not_)
    stand_ins: list[Literal["tool_calls", "allowed_tools"]] = Field([], exclude_if=not_)
