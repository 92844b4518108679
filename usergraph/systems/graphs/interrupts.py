"""Turning a graph's interrupts into questions to the customer, and the customer's answers into resume values."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from langgraph.types import Interrupt

from usergraph.language.actions import name_parts
from usergraph.reading.utterances import stance_of

_QUESTION_KEYS = ("question", "message", "prompt", "text", "instruction", "description")
_NON_APPROVING_MOVES = ("correct", "decline", "fallback", "give_up", "side_question")


def approval_requests_in(value: Any) -> list[dict[str, Any]]:
    """The calls in an interrupt's value that await approval, each with `name` and `args`. Empty, if none does.

    Both forms of `HumanInTheLoopMiddleware` are read.
    """
    if not isinstance(value, Mapping):
        return []
    return [dict(value)] if value.get("type") == "tool_approval" else list(value.get("action_requests", []))


def approval_question(requests: Sequence[Mapping[str, Any]]) -> str:
    """A text that describes each call with its arguments, and ends with "Shall I go ahead?" """
    lines = []
    for request in requests:
        # The middleware's own description is the call again, as Python prints it.
        is_own = request.get("description") and str(request["args"]) not in request["description"]
        action = " ".join(name_parts(request["name"]))
        lines += [
            request["description"] if is_own else f"I am about to {action}:",
            "",
            *_bullet_lines(request["args"]),
            "",
        ]
    return "\n".join([*lines, "Shall I go ahead?"])


def question_in(value: Any) -> str:
    """The value of an interrupt that is no approval, as text: a mapping's other fields, and then its question."""
    if not isinstance(value, Mapping):
        return _to_text(value)
    said = [value[key] for key in _QUESTION_KEYS if isinstance(value.get(key), str)]
    rest = {key: item for key, item in value.items() if item not in said}
    return "\n".join([*_bullet_lines(rest), "", *said]).strip()


def says_yes(message: str | None, move: str | None) -> bool:
    """Whether the customer has said yes: by `move`, its strategy's name for the turn, or else by its words.

    The move `confirm` is always a yes, and one of `_NON_APPROVING_MOVES`, such as `correct`, never is.
    """
    return move == "confirm" or (move not in _NON_APPROVING_MOVES and stance_of(message or "").accepts)


def approval_decision(value: Mapping[str, Any], message: str | None, *, is_approved: bool) -> dict[str, Any]:
    """The value that resumes `HumanInTheLoopMiddleware`, approving or rejecting all the calls that it asked about.

    A rejection hands the agent the customer's words.
    """
    allowed = {each["action_name"]: each["allowed_decisions"] for each in value.get("review_configs", [])}
    decisions = []
    for request in approval_requests_in(value):
        refusal = "reject" if "reject" in allowed.get(request["name"], ["reject"]) else "respond"
        decisions.append({"type": "approve"} if is_approved else {"type": refusal, "message": message or "Rejected."})
    return {"decisions": decisions} if "action_requests" in value else decisions[0]


def wants_a_boolean(interrupt: Interrupt) -> bool:
    """Whether the interrupt declares that it is to be answered with True or False."""
    schema = getattr(interrupt, "response_schema", None)
    return isinstance(schema, dict) and schema.get("type") == "boolean"


def _bullet_lines(fields: Mapping[str, Any]) -> list[str]:
    """A line `- name: value` for each field, with the name split into words."""
    return [f"- {' '.join(name_parts(str(name)))}: {_to_text(value)}" for name, value in fields.items()]


def _to_text(value: Any) -> str:
    """A string as it is, and any other value as JSON."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
