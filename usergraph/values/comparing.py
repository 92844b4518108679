"""Comparing two values of a slot, however each is spelt."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache

from usergraph.files.cells import as_yes_or_no
from usergraph.schema.ontology import Slot
from usergraph.support.memo import cache_by_identity
from usergraph.values.names import compare_names
from usergraph.values.shapes import (
    TIME,
    as_date,
    as_money,
    as_number,
    as_time,
    is_ambiguous_date,
    number_readings,
    time_from_match,
)
from usergraph.values.text import plain_figures, words

_CLOCK = re.compile(r"\d\d:\d\d")
AMOUNT = re.compile(r"((?:0|[1-9]\d*)(?:\.\d+)?)(?: (?:pound|euro|dollar|min)\w*)?")
FIGURE = re.compile(r"\b\d+(?:\.\d+)?\b")
_YES = {"yes", "true", "y", "1"}


def canonical_value(slot: Slot, value: str) -> str:
    """The form of `value` that is compared: without case, spacing, punctuation or "the", and with synonyms as one.

    By the slot's kind, it is yes or no, HH:MM, an amount without its currency, or a plain number. For a yes-or-no slot,
    whatever is not a yes is "no".
    """
    if slot.kind == "boolean":
        return "yes" if as_yes_or_no(value).lower() in _YES else "no"
    if slot.kind == "time" and (time := value if _CLOCK.fullmatch(value) else as_time(value)):
        return time
    if slot.kind == "money" and (money := as_money(value)):
        return str(money._replace(currency=""))
    if slot.kind == "number" and value and (number := as_number(plain_figures(value).lower())):
        return number if number_readings(value) else f"{Decimal(number).normalize():f}"
    if value in slot.synonyms or value in slot.values:
        return _squashed(value)
    spelt = _squashed(value)
    return next((_squashed(v) for v, others in slot.synonyms.items() if spelt in map(_squashed, others)), spelt)


def same_value(slot: Slot, first: str, second: str) -> bool:
    """Whether the two are surely one value. A date or a number that is ambiguous is the same only as typed.

    Dates are compared on the parts that both have, so "5 May" is "5 May 2027". Sums in two currencies differ, but a sum
    without one may equal either.
    """
    if slot.kind == "date" and (parts := _shared_date_parts(slot, first, second)):
        is_alike = slot.date_order or is_ambiguous_date(first) == is_ambiguous_date(second)
        return bool(is_alike) and all(one == other for one, other in parts)
    if slot.kind == "money" and len({m.currency for m in map(as_money, (first, second)) if m and m.currency}) > 1:
        return False
    return first == second or canonical_value(slot, first) == canonical_value(slot, second)


def satisfies(slot: Slot, actual: str, wanted: str) -> bool:
    """Whether `actual` satisfies a wish for `wanted`, by the slot's `match`: a train at 9:10 does, for after 9:00."""
    if slot.kind == "time" and slot.match == "equal" and re.fullmatch(r"[1-9]:\d\d(?::00)?", wanted):
        return any(same_value(slot, actual, f"{wanted} {half}") for half in ("am", "pm"))
    if slot.match == "equal" or slot.kind == "date":
        return same_value(slot, actual, wanted)
    if readings := _paired_readings(actual, wanted):
        return all(satisfies(slot, *pair) for pair in readings)
    have, want = (first_number(canonical_value(slot, value)) for value in (actual, wanted))
    return have is not None and want is not None and (have >= want if slot.match == "at_least" else have <= want)


def compare_values(slot: Slot, heard: str, wanted: str) -> bool | None:
    """Whether `heard` satisfies `wanted`, even in other words: "SF" for "San Francisco". None if it cannot be told.

    Two dates with no part in common, such as "Friday" and "the 5th", give True.
    """
    if satisfies(slot, heard, wanted):
        return True
    if ambiguity_advice(slot, heard, wanted):
        return None
    if slot.kind == "date" and as_date(heard) and as_date(wanted):
        return not _shared_date_parts(slot, heard, wanted)  # "Friday" does not contradict "the 5th".
    if typed := _PARSERS.get(slot.kind):
        is_typed = [
            typed(canonical_value(slot, value) if slot.kind == "number" else value) is not None
            for value in (heard, wanted)
        ]
        if any(is_typed):
            return False if all(is_typed) else None
    if slot.kind == "boolean" or slot.match != "equal":
        return False
    listed = [value for value in (heard, wanted) if value in slot.values]
    return compare_names(plain_figures(heard), plain_figures(wanted), " ".join(slot.names), are_listed=len(listed) == 2)


def ambiguity_advice(slot: Slot, actual: str, wanted: str) -> str | None:
    """Advice on removing the ambiguity if `actual` satisfies `wanted` on only one reading, and otherwise None.

    Such values are 1.250 and 03/04/2027.
    """
    if satisfies(slot, actual, wanted):
        return None
    if slot.kind == "date":
        orders = [] if slot.date_order else [slot.model_copy(update={"date_order": o}) for o in ("dmy", "mdy")]
        is_open = any(same_value(ordered, actual, wanted) for ordered in orders)
        return "Say how the date is meant, with --date-order." if is_open else None
    if not any(satisfies(slot, *pair) or states_value(slot, *pair) for pair in _paired_readings(actual, wanted)):
        return None
    unclear, readings = next((value, found) for value in (wanted, actual) if (found := number_readings(value)))
    return f"{unclear} could be {' or '.join(readings)}: write it in one of those ways."


def ambiguity_advice_for_slot(slot: Slot, wanted: str) -> str | None:
    """The `ambiguity_advice` for the first of the slot's values that has any with `wanted`, or None."""
    values = slot.values if _is_ambiguous(slot, wanted) else _ambiguous_values(slot)
    return next(filter(None, (ambiguity_advice(slot, value, wanted) for value in values)), None)


@cache_by_identity
def _ambiguous_values(slot: Slot) -> list[str]:
    """The slot's listed values that can be read in two ways."""
    return [value for value in slot.values if _is_ambiguous(slot, value)]


def _is_ambiguous(slot: Slot, value: str) -> bool:
    """Whether `value` can be read in two ways: as 1.250 can, or 03/04/2027 in a date slot without a `date_order`."""
    return not slot.date_order and is_ambiguous_date(value) if slot.kind == "date" else bool(number_readings(value))


def loosely_equal(slot: Slot, heard: str, wanted: str) -> bool:
    """Whether `heard` may be `wanted`: nothing shows that it is another value."""
    return compare_values(slot, heard, wanted) is not False


def states_value(slot: Slot, told: str, true: str) -> bool:
    """Whether `told` states the value `true`: exactly, with other words around it, or as "£4.40" for "4.40 pounds".

    If `true` is an amount, it must be the only figure in `told`.
    """
    if same_value(slot, told, true):
        return True
    if slot.kind == "money" and as_money(told) and as_money(true):
        return False
    said, wanted = bare_words(told), bare_words(true)
    if figure := AMOUNT.fullmatch(wanted):
        figures = FIGURE.findall(said)
        return figures == [figure[1]] if number_readings(true) else list(map(float, figures)) == [float(figure[1])]
    return slot.kind != "boolean" and f" {wanted} " in f" {said} "


def _paired_readings(first: str, second: str) -> list[tuple[str, str]]:
    """The two values with a point before three digits read as a decimal point, and then as grouping thousands.

    Empty if neither value has such a point.
    """
    one, other = number_readings(first), number_readings(second)
    return list(zip(one or (first, first), other or (second, second), strict=True)) if one or other else []


def _shared_date_parts(slot: Slot, first: str, second: str) -> list[tuple[object, object]]:
    """A pair for each part (such as day or month) that both dates have. Empty if either is no date.

    Where both have a month, the weekday is left out.
    """
    one, other = as_date(first, slot.date_order), as_date(second, slot.date_order)
    if one and other and one.month and other.month:
        one = one._replace(weekday=None)
    return [pair for pair in zip(one or (), other or (), strict=False) if None not in pair]


def first_number(value: str) -> float | None:
    """The first figure in `value` without its sign, and with a time's colon as the point: 9.3 for "9:30".

    None if it has no figure.
    """
    digits = re.search(r"\d+(?:[.:]\d+)?", value)
    return float(digits[0].replace(":", ".")) if digits else None


_PARSERS: dict[str, Callable[[str], object]] = {
    "date": as_date,
    "time": as_time,
    "money": as_money,
    "number": first_number,
}


@lru_cache(maxsize=50_000)
def bare_words(value: str) -> str:
    """The lower-case words of `value`, joined by spaces, without punctuation or "the", and with "saint" as "st"."""
    return " ".join("st" if word == "saint" else word for word in words(value) if word[0].isalnum() and word != "the")


def _squashed(value: str) -> str:
    """The `bare_words` of `value` run together, with times as HH:MM. Without any words, `value` in lower case."""
    return TIME.sub(time_from_match, bare_words(value)).replace(" ", "") or value.lower()
