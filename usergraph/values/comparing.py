"""Comparing two values of a slot, however each is spelt."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from usergraph.schema.database import Row
from usergraph.schema.dialogue import DONT_CARE
from usergraph.schema.ontology import Slot
from usergraph.values.names import compare_names
from usergraph.values.shapes import TIME, as_amount, as_date, as_money, as_number, as_time, clock, is_ambiguous_date
from usergraph.values.text import words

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
    """Whether the two are surely one value. A date whose order is not known is the same only as typed."""
    if slot.kind == "date" and (parts := _shared_parts(slot, first, second)):
        is_alike = slot.date_order or is_ambiguous_date(first) == is_ambiguous_date(second)
        return bool(is_alike) and all(one == other for one, other in parts)
    if slot.kind == "money" and len({m.currency for m in map(as_money, (first, second)) if m and m.currency}) > 1:
        return False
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


def compare(slot: Slot, heard: str, wanted: str) -> bool | None:
    """Whether `heard` will do for `wanted`, in any words: "SF" for "San Francisco". None if that cannot be told."""
    if meets(slot, heard, wanted):
        return True
    if slot.kind == "date" and as_date(heard) and as_date(wanted):
        if not _shared_parts(slot, heard, wanted):
            return True  # "Friday" does not contradict "the 5th".
        orders = [] if slot.date_order else [slot.model_copy(update={"date_order": o}) for o in ("dmy", "mdy")]
        return None if any(same(ordered, heard, wanted) for ordered in orders) else False
    if typed := _PARSERS.get(slot.kind):
        is_typed = [
            typed(plain(slot, value) if slot.kind == "number" else value) is not None for value in (heard, wanted)
        ]
        if any(is_typed):
            return False if all(is_typed) else None
    if slot.kind == "boolean" or slot.match != "equal":
        return False
    listed = [value for value in (heard, wanted) if value in slot.values]
    return compare_names(heard, wanted, " ".join(slot.names), are_listed=len(listed) == 2)


def agrees(slot: Slot, heard: str, wanted: str) -> bool:
    """Whether `heard` may be `wanted`: nothing shows that it is another value."""
    return compare(slot, heard, wanted) is not False


def tells(slot: Slot, told: str, true: str) -> bool:
    """Whether `told` gives `true`: with other words around it, or as "£4.40" for "4.40 pounds"."""
    if same(slot, told, true):
        return True
    if slot.kind == "money" and as_money(told) and as_money(true):
        return False
    said, wanted = _spaced(told), _spaced(true)
    if figure := _AMOUNT.fullmatch(wanted):
        return [float(number) for number in re.findall(r"\b\d+(?:\.\d+)?\b", said)] == [float(figure[1])]
    return slot.kind != "boolean" and f" {wanted} " in f" {said} "


def _shared_parts(slot: Slot, first: str, second: str) -> list[tuple[object, object]]:
    """The parts that both dates have. Where both have a day and a month, those decide, and not the weekday."""
    one, other = as_date(first, slot.date_order), as_date(second, slot.date_order)
    if one and other and one.month and other.month:
        one = one._replace(weekday=None)
    return [pair for pair in zip(one or (), other or (), strict=False) if None not in pair]


def _size(value: str) -> float | None:
    digits = re.search(r"\d+(?:[.:]\d+)?", value)
    return float(digits[0].replace(":", ".")) if digits else None


_PARSERS: dict[str, Callable[[str], object]] = {"date": as_date, "time": as_time, "money": as_money, "number": _size}


@lru_cache(maxsize=50_000)
def _spaced(value: str) -> str:
    return " ".join("st" if word == "saint" else word for word in words(value) if word[0].isalnum() and word != "the")


def _letters(value: str) -> str:
    return TIME.sub(clock, _spaced(value)).replace(" ", "") or value.lower()
