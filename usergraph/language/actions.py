"""What the name of an intent or of a tool tells of it: whether it changes something, or only looks."""

import re

_LOOK_UP_VERBS = frozenset(
    "ask browse calculate check compare count enquire estimate fetch find get inquire know learn list load look lookup "  # noqa: SIM905
    "query quote read recommend retrieve search see show tell think track validate verify view".split()
)
_LOOK_UP_NOUNS = frozenset(
    {"status", "history", "details", "policy", "info", "information", "enquiry", "inquiry", "question"}
)
_TO_A_PERSON = re.compile(
    r"escalate|hand ?(?:over|off)(?! to \w+ (?:agent|assistant))|transfer to (?:\w+ )?(?:human|live)"
)


def name_parts(name: str) -> list[str]:
    """The words of a name such as `cancelOrder` or `cancel_order`, in lower case. `[""]` if it has none."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()) or [""]


def is_look_up(name: str) -> bool:
    """Whether an intent or a tool only finds something out, as "track parcel" and "order status" do.

    It goes by the name alone: its first word is a verb such as "get", or its last a noun such as "details".
    """
    parts = name_parts(name)
    return (parts[0] in _LOOK_UP_VERBS and parts[:2] not in (["check", "in"], ["check", "out"])) or parts[
        -1
    ] in _LOOK_UP_NOUNS


def is_reservation(intent: str) -> bool:
    """Whether the intent's first word is a form of book, reserve or schedule, so that "book" suits it."""
    return name_parts(intent)[0].startswith(("book", "reserv", "schedul"))


def is_handover_tool(name: str) -> bool:
    """Whether a tool passes the user to a person. `transfer_to_billing_agent` only routes among a bot's own agents."""
    return bool(_TO_A_PERSON.match(" ".join(name_parts(name))))


def is_action_tool(name: str) -> bool:
    """Whether a tool may change something for the customer: it is no look-up, hand-over or routing."""
    parts = name_parts(name)
    is_routing = parts[0] in ("transfer", "handoff", "route") and parts[-1] in ("agent", "assistant", "supervisor")
    return not (is_look_up(name) or is_handover_tool(name) or is_routing)
