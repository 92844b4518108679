"""Comparing two values of a slot, however each is spelt."""

import re
from functools import lru_cache

from usergraph.language.mentions import as_number, as_time
from usergraph.language.text import words
from usergraph.schema.ontology import Slot

_CLOCK = re.compile(r"\d\d:\d\d")
_AMOUNT = re.compile(r"((?:0|[1-9]\d*)(?:\.\d+)?)(?: (?:pound|euro|dollar|min)\w*)?")
_YES = {"yes", "true", "y", "1"}


def plain(slot: Slot, value: str) -> str:
    """`value` without what does not matter: case, spacing, punctuation, "the", and which synonym it is."""
    if slot.kind == "boolean":
        return "yes" if value.lower() in _YES else "no"
    if slot.kind == "time" and (time := value if _CLOCK.fullmatch(value) else as_time(value)):
        return time
    if slot.kind == "number" and value and (number := as_number(value.lower())):
        return f"{float(number):g}"
    if value in slot.synonyms or value in slot.values:
        return _letters(value)
    spelt = _letters(value)
    return next((_letters(v) for v, others in slot.synonyms.items() if spelt in map(_letters, others)), spelt)


def same(slot: Slot, first: str, second: str) -> bool:
    return first == second or plain(slot, first) == plain(slot, second)


def meets(slot: Slot, actual: str, wanted: str) -> bool:
    """Whether `actual` will do for someone who asked for `wanted`: a train at 9:10 will, for one after 9:00."""
    if slot.match == "equal":
        return same(slot, actual, wanted)
    have, want = (_size(plain(slot, value)) for value in (actual, wanted))
    return have is not None and want is not None and (have >= want if slot.match == "at_least" else have <= want)


def tells(slot: Slot, told: str, true: str) -> bool:
    """Whether `told` gives `true`: with other words around it, or as "£4.40" for "4.40 pounds"."""
    if same(slot, told, true):
        return True
    said, wanted = _spaced(told), _spaced(true)
    if figure := _AMOUNT.fullmatch(wanted):
        return [float(number) for number in re.findall(r"\b\d+(?:\.\d+)?\b", said)] == [float(figure[1])]
    return slot.kind != "boolean" and f" {wanted} " in f" {said} "


def _size(value: str) -> float | None:
    digits = re.search(r"\d+(?:[.:]\d+)?", value)
    return float(digits[0].replace(":", ".")) if digits else None


@lru_cache(maxsize=50_000)
def _spaced(value: str) -> str:
    return " ".join("st" if word == "saint" else word for word in words(value) if word[0].isalnum() and word != "the")


def _letters(value: str) -> str:
    return _spaced(value).replace(" ", "") or value.lower()
