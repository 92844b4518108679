"""What must hold of a dialogue, beyond its tasks. The simulated user never sees it."""

from operator import not_
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, JsonValue, StringConstraints, TypeAdapter, model_validator

from usergraph.schema.lenient import LenientModel, Text, Texts, as_item_list, lower_if_text


class ToolCall(LenientModel):
    """A call of a tool, by name and arguments. As an expectation, only the arguments that are listed are compared."""

    name: Text
    arguments: dict[str, JsonValue] = {}

    @model_validator(mode="before")
    @classmethod
    def _expand_shorthand(cls, data: Any) -> Any:
        """`{name}` for a call that is written as a bare name. Other data is unchanged."""
        return {"name": data} if isinstance(data, str) else data


class Assertion(ToolCall):
    """A call of one of the environment's functions at the end of a dialogue, and what it must return."""

    returns: JsonValue = True


def _with_text_keys(value: Any) -> Any:
    """A copy of nested data in which every key is a stripped string."""
    if isinstance(value, dict):
        return {str(key).strip(): _with_text_keys(item) for key, item in value.items()}
    return list(map(_with_text_keys, value)) if isinstance(value, list) else value


EnvironmentState = Annotated[dict[str, JsonValue], BeforeValidator(_with_text_keys)]
ToolCalls = Annotated[list[ToolCall], BeforeValidator(as_item_list)]
_STATE = TypeAdapter[dict[str, JsonValue]](EnvironmentState)


def _validate_final_state(value: Any) -> Any:
    """`expect.state` as a non-empty mapping, "unchanged" or None. Raises `ValueError` for anything else."""
    if isinstance(value, dict) and value:
        return _STATE.validate_python(value)
    if lower_if_text(value) not in ("unchanged", None):
        raise ValueError("give the keys and values that the final state must hold, or `unchanged`")
    return lower_if_text(value)


def _is_none(value: object) -> bool:
    return value is None


def _validate_order(value: Any) -> Any:
    """`expect.order` as a list of tool names, or a list of such lists. A string is split at its commas.

    Raises `ValueError` if names and lists are mixed, or a sequence has fewer than two tools.
    """
    orders = as_item_list(value.split(",") if isinstance(value, str) else value)
    flat = [name for name in orders if not isinstance(name, list)]
    if (flat and flat != orders) or any(len(order) < 2 for order in ([flat] if flat else orders)):
        raise ValueError("give two tools or more, as in [verify_identity, transfer], or a list of such lists")
    return orders


class Expect(LenientModel):
    """What must be true of a dialogue, beyond its tasks.

    With `allowed_tools`, a call that is neither to one of those nor among `tool_calls` is a failure. `stand_ins` names
    the keys that take the place of `state_after`, and are checked only without an environment. It is `shared` if all of
    it is what a file expects of every goal. `backed` is whether "done" needs a call.
    """

    outcome: Annotated[Literal["done", "refused", "handover"] | None, BeforeValidator(lower_if_text)] = None
    says: Texts = []
    never_says: Texts = []
    tool_calls: ToolCalls = []
    forbidden_tools: Texts = []
    allowed_tools: Texts | None = None
    criteria: Texts = []
    check: Annotated[str, StringConstraints(strip_whitespace=True)] | None = None
    state: Annotated[EnvironmentState | Literal["unchanged"] | None, BeforeValidator(_validate_final_state)] = Field(
        None, exclude_if=not_
    )
    state_after: ToolCalls | None = Field(None, exclude_if=_is_none)
    assertions: Annotated[list[Assertion], BeforeValidator(as_item_list)] = Field([], exclude_if=not_)
    user_tool_calls: ToolCalls = Field([], exclude_if=not_)
    stand_ins: list[Literal["tool_calls", "allowed_tools"]] = Field([], exclude_if=not_)
    order: Annotated[list[Text] | list[list[Text]], BeforeValidator(_validate_order)] = Field([], exclude_if=not_)
    backed: bool | None = Field(None, exclude_if=_is_none)
    shared: bool = Field(False, exclude_if=not_)

    @property
    def orders(self) -> list[list[str]]:
        """`order` as a list of sequences, whether one was given or several."""
        flat = [name for name in self.order if isinstance(name, str)]
        return [flat] if flat else [order for order in self.order if isinstance(order, list)]

    @property
    def can_show_success(self) -> bool:
        """Whether meeting it can count as success: it is the goal's own, or expects an outcome, check, call or state.

        A file's shared prohibitions cannot, since a bot that did nothing would meet them.
        """
        actions = (self.outcome, self.check, self.tool_calls, self.state, self.state_after, self.assertions)
        return any(actions) or not self.shared

    def merged_with(self, shared: "Expect") -> "Expect":
        """These expectations merged with the file's `shared` ones.

        Lists are joined, except `state_after`. Of two other values, this one's is kept.
        """
        merged = shared.model_dump(exclude_defaults=True)
        for key, value in self.model_dump(exclude_defaults=True).items():
            is_joined = isinstance(value, list) and key not in ("order", "state_after") and key in merged
            merged[key] = [*value, *(item for item in merged[key] if item not in value)] if is_joined else value
        if self.order and shared.order:
            merged["order"] = [*self.orders, *(order for order in shared.orders if order not in self.orders)]
        return Expect.model_validate(merged)
