"""A graph's interrupts as questions to the customer, and the customer's answer as what the graph waits for."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from langgraph.types import Interrupt

from usergraph.language.actions import name_parts
from usergraph.reading.utterances import stance_of

_WORDS = ("question", "message", "prompt", "text", "instruction", "description")
_NO_YES = ("correct", "decline", "fallback", "give_up", "side_question")


def requests_in(value: Any) -> list[dict[str, Any]]:
    """The calls that await approval, each with `name` and `args`, in either form of `HumanInTheLoopMiddleware`."""
    if not isinstance(value, Mapping):
        return []
    return [dict(value)] if value.get("type") == "tool_approval" else list(value.get("action_requests", []))


def approval_question(requests: Sequence[Mapping[str, Any]]) -> str:
    """A recap of the calls, which waits for a yes."""
    lines = []
    for request in requests:
        # The middleware's own description is the call again, as Python prints it.
        is_own = request.get("description") and str(request["args"]) not in request["description"]
        action = " ".join(name_parts(request["name"]))
        lines += [request["description"] if is_own else f"I am about to {action}:", "", *_listed(request["args"]), ""]
    return "\n".join([*lines, "Shall I go ahead?"])


def question_in(value: Any) -> str:
    """Any other interrupt's value, in words."""
    if not isinstance(value, Mapping):
        return _plain(value)
    said = [value[key] for key in _WORDS if isinstance(value.get(key), str)]
    rest = {key: item for key, item in value.items() if item not in said}
    return "\n".join([*_listed(rest), "", *said]).strip()


def says_yes(message: str | None, move: str | None) -> bool:
    """Whether the customer has said yes: by its strategy's move, or else by its words."""
    return move == "confirm" or (move not in _NO_YES and stance_of(message or "").accepts)


def decision(value: Mapping[str, Any], message: str | None, *, is_approved: bool) -> dict[str, Any]:
    """What `HumanInTheLoopMiddleware` is resumed with. A rejection hands the agent the customer's words."""
    allowed = {each["action_name"]: each["allowed_decisions"] for each in value.get("review_configs", [])}
    decisions = []
    for request in requests_in(value):
        refusal = "reject" if "reject" in allowed.get(request["name"], ["reject"]) else "respond"
        decisions.append({"type": "approve"} if is_approved else {"type": refusal, "message": message or "Rejected."})
    return {"decisions": decisions} if "action_requests" in value else decisions[0]


def wants_a_boolean(interrupt: Interrupt) -> bool:
    """Whether the interrupt declares that it is to be answered with True or False."""
    schema = getattr(interrupt, "response_schema", None)
    return isinstance(schema, dict) and schema.get("type") == "boolean"


def _listed(fields: Mapping[str, Any]) -> list[str]:
    return [f"- {' '.join(name_parts(str(name)))}: {_plain(value)}" for name, value in fields.items()]


def _plain(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
