"""Finding personal details: by a slot's name, by a value's shape, or by the words that lead up to it."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from usergraph.language.actions import name_parts
from usergraph.schema.dialogue import Turn

DetailKind = Literal["name", "address", "email", "phone", "number"]

_PEOPLE = "customer|user|guest|patient|passenger|recipient|payee|beneficiary|contact|holder|member|driver|owner|sender"
_STAFF = "doctor|dentist|stylist|therapist|physician|agent"
_BY_SLOT: dict[DetailKind, str] = {
    "email": r"\be ?mail\b",
    "phone": r"\b(?:(?:tele)?phone|mobile|cell)\b(?! (?:model|plan|type|brand))|contact number",
    "address": r"\b(?:address|street)\b",
    "number": r"\b(?:zip|post ?code|postal|pin|passcode|password|birth\w*|dob|ssn|iban|plate|id|ids|reference)\b"
    r"|(?<!^) (?:number|no|code)$",
    "name": rf"^(?:name|surname|{_PEOPLE}|{_STAFF})$"
    rf"|\b(?:first|last|full|family|given|user|{_PEOPLE}|{_STAFF})\b.*name",
}
_BY_SHAPE: dict[DetailKind, str] = {
    "email": r"\S@\S",
    "phone": r"^\+?(?:[ ().-]*\d){7,}$",
    "address": r"(?i)\b\d+\w?,? (?:[\w.'-]+ ){1,4}"
    r"(?:st|street|rd|road|ave|avenue|lane|ln|way|drive|dr|blvd|boulevard|close|court|ct|place|terrace|square)\b",
    "number": r"\d{5,}|(?i:[a-z])[-#]?\d{3,}|\d{3,}-\d",
}
_IN_TEXT: dict[DetailKind, str] = {
    "email": r"\S+@\S+\w",
    "phone": r"(?<![\w-])(?!\d{4}-\d\d-\d\d)[+(]?\d(?:[ ().-]{0,2}\d){6,}",
    "address": _BY_SHAPE["address"],
}
_INTRODUCED = re.compile(
    r"(?i:\b(?:name(?:'s| is)?|i am|i'm|this is|it's|call me|under|mrs?|ms|dr|live (?:at|in|on)|address is))\W+"
    r"((?:[\w'-]+ ?){1,4})"
)
_ASKED = re.compile(r"(?i)\b(?:your|whose|what|which) (?:\w+ )?(?:name|surname|address)\b|\bwho(?:m| am| is this)?\b")


def detail_kind_of(slot: str, value: str, *, is_typed: bool) -> DetailKind | None:
    """The kind of personal detail that this is, by the slot's name or else the value's shape. None if it is none.

    A date, time or sum `is_typed`, and is judged by its slot's name alone.
    """
    spaced = " ".join(name_parts(slot))
    by_shape = (sort for sort, shape in _BY_SHAPE.items() if not is_typed and re.search(shape, value))
    return next((sort for sort, name in _BY_SLOT.items() if re.search(name, spaced)), None) or next(by_shape, None)


def without_contacts(text: str) -> tuple[str, list[DetailKind]]:
    """`text` without its emails, phone numbers and street addresses, and which of these it had."""
    found: list[DetailKind] = []
    for sort, shape in _IN_TEXT.items():
        text, count = re.subn(shape, "", text)
        found += [sort] * bool(count)
    return text, found


def introductions(turns: Sequence[Turn]) -> Iterator[str]:
    """The customer's words that may name a person or a home: after "my name is", or in answer to "your address?".

    The first kind is up to four words, and the second is the whole message.
    """
    for before, turn in zip([None, *turns], turns, strict=False):
        if turn.speaker == "user":
            yield from (match[1] for match in _INTRODUCED.finditer(turn.text) if not _is_a_clause(match))
            yield from [turn.text] if before and _ASKED.search(before.text) else []


def _is_a_clause(match: re.Match[str]) -> bool:
    """Whether the matched words are an ordinary clause and no name or address, as in "I am in Oslo"."""
    return match[1][0].islower() and not re.match(r"(?i)name|mr|ms|dr|live|address", match[0])
