"""Whether some words are the kind of thing that answers a question: a sum for a price, a day for a date."""

import re
from collections.abc import Iterable

from usergraph.schema.ontology import Slot
from usergraph.values.shapes import DATE, MONEY, SPELT_NUMBER, TIME
from usergraph.values.text import words

_SPAN = r"\b(?:min(?:ute)?|hour|day|week|month|year)s?\b"
_WHEN = re.compile(
    rf"{DATE.pattern}|{TIME.pattern}|{_SPAN}|\b(?:morning|afternoon|evening|weekend|overnight|closed|yesterday)"
    rf"|\b\d\d? \d\d? \d\d|(?:\d|{SPELT_NUMBER.pattern}) (?:to|until|till) \w"
)
_SHAPES = {
    "money": re.compile(
        rf"{MONEY.pattern}|\d\.\d\d\b|\b(?:free|no charge|nothing)\b|\b\d+(?: \W| in total| each| per|$)"
    ),
    "phone": re.compile(r"(?:\d ?){7}"),
    "code": re.compile(r"\b(?=\w*\d)\w{4}"),
    "number": re.compile(rf"\d|{SPELT_NUMBER.pattern}|\b(?:no|none)\b"),
    "time": _WHEN,
    "date": _WHEN,
}


def may_answer(text: str, slot: Slot, known: Iterable[str] = ()) -> bool:
    """Whether `text` has something of the slot's kind, such as a sum for a price. True if the slot has no shape.

    `known` are the customer's own values, which do not count as a sum, a number, a code or a phone number. A slot
    without a shape that is asked for by "when" or "how long" needs words of time all the same.
    """
    said = f" {' '.join(words(text))} "
    for value in known if slot.kind in ("money", "phone", "code", "number") else ():
        said = said.replace(f" {' '.join(words(value))} ", " _ ")
    is_about_time = any(re.match(r"when|how long", question) for question in slot.questions)
    shape = _SHAPES.get(slot.kind) or (_WHEN if is_about_time else None)
    return not shape or bool(shape.search(said.strip()))


def has_shape(slot: Slot) -> bool:
    """Whether the slot's kind can be told by its form: money, a phone number, a code, a number, a time or a date."""
    return slot.kind in _SHAPES
