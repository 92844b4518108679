"""Comparing two values of a slot, however each is spelt."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from usergraph.values.shapes import as_amount, as_date, as_number, as_time
from usergraph.values.text import words
from usergraph.schema.database import Row
from usergraph.schema.dialogue import DONT_CARE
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
    if slot.kind == "money" and (amount := as_amount(value)):
        return amount
    if slot.kind == "number" and value and (number := as_number(value.lower())):
        return f"{float(number):g}"
    if value in slot.synonyms or value in slot.values:
        return _letters(value)
    spelt = _letters(value)
    return next((_letters(v) for v, others in slot.synonyms.items() if spelt in map(_letters, others)), spelt)


def same(slot: Slot, first: str, second: str) -> bool:
    if slot.kind == "date" and (parts := _shared_parts(first, second)):
        return all(one == other for one, other in parts)
    return first == second or plain(slot, first) == plain(slot, second)


def meets(slot: Slot, actual: str, wanted: str) -> bool:
    """Whether `actual` will do for someone who asked for `wanted`: a train at 9:10 will, for one after 9:00."""
    if slot.kind == "time" and slot.match == "equal" and re.fullmatch(r"[1-9]:\d\d", wanted):
        return any(same(slot, actual, f"{wanted} {half}") for half in ("am", "pm"))
    if slot.match == "equal" or slot.kind == "date":
        return same(slot, actual, wanted)
    have, want = (_size(plain(slot, value)) for value in (actual, wanted))
    return have is not None and want is not None and (have >= want if slot.match == "at_least" else have <= want)


def matching(rows: Iterable[Row], wishes: Mapping[str, str], slots: Mapping[str, Slot]) -> list[Row]:
    """The rows that will do. What a row does not say counts against no wish."""
    wanted = [(name, slots.get(name) or Slot(), value) for name, value in wishes.items() if value != DONT_CARE]
    return [
        row for row in rows if all(name not in row or meets(slot, row[name], value) for name, slot, value in wanted)
    ]


def agrees(slot: Slot, heard: str, wanted: str) -> bool:
    """Whether `heard` may be `wanted` in other words: "Friday" for "the 5th", "San Francisco" for "SF"."""
    if slot.kind == "date" and as_date(heard) and as_date(wanted) and not _shared_parts(heard, wanted):
        return True
    if slot.kind == "text" and not (heard + wanted).islower():
        short, long = sorted((_spaced(heard), _spaced(wanted)), key=len)
        initials = "".join(word[0] for word in long.split())
        is_cut = f" {short} " in f" {long} " or (" " in short and long.startswith(short))
        if (
            short
            and not re.search(r"\d", long)
            and (is_cut or (" " in long and short.startswith(initials) and len(short) < 5))
        ):
            return True
    return meets(slot, heard, wanted)


def tells(slot: Slot, told: str, true: str) -> bool:
    """Whether `told` gives `true`: with other words around it, or as "£4.40" for "4.40 pounds"."""
    if same(slot, told, true):
        return True
    said, wanted = _spaced(told), _spaced(true)
    if figure := _AMOUNT.fullmatch(wanted):
        return [float(number) for number in re.findall(r"\b\d+(?:\.\d+)?\b", said)] == [float(figure[1])]
    return slot.kind != "boolean" and f" {wanted} " in f" {said} "


def _shared_parts(first: str, second: str) -> list[tuple[object, object]]:
    pairs = zip(as_date(first) or (), as_date(second) or (), strict=False)
    return [(one, other) for one, other in pairs if one is not None and other is not None]


def _size(value: str) -> float | None:
    digits = re.search(r"\d+(?:[.:]\d+)?", value)
    return float(digits[0].replace(":", ".")) if digits else None


@lru_cache(maxsize=50_000)
def _spaced(value: str) -> str:
    return " ".join("st" if word == "saint" else word for word in words(value) if word[0].isalnum() and word != "the")


def _letters(value: str) -> str:
    return _spaced(value).replace(" ", "") or value.lower()
