"""The order of a column's values: amounts, measures, times, dates, or words in a declared order."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import partial

from usergraph.schema.ontology import DateOrder
from usergraph.values.shapes import as_date, as_money, as_time

Scale = Callable[[str], float | None]
"""Gives a value's size, or None if the value is not on the scale."""

_MEASURE = re.compile(r"([-+]?\d[\d.,]*) ?([^\d\s].*)?")
_DECIMAL = re.compile(r"[-+]?\d+(?:\.\d+)?")


def declared_scale(order: Sequence[str]) -> Scale:
    """A scale that gives each word its position in `order`, lowest first, ignoring case."""
    places = {word.casefold(): float(place) for place, word in enumerate(order)}
    return lambda value: places.get(value.strip().casefold())


def find_scale(column: str, cells: Collection[str]) -> Scale | None:
    """A function from a cell to the number that it sorts by, or None: two units or currencies have no common order.

    Times, dates or measures must fit every cell with a figure in it; one without, such as "on request", need not fit. A
    column with no figures has a scale only if it is all weekdays.
    """
    figures = [cell for cell in cells if any(map(str.isdigit, cell))]
    if not figures:
        return _weekday if cells and all(_weekday(cell) is not None for cell in cells) else None
    if all(_minutes(cell) is not None for cell in figures):
        return _minutes
    if all(map(_is_date, figures)):
        return _date_scale(figures)
    measures = [_parse_measure(cell) for cell in figures]
    units = {measure[1] for measure in measures if measure} - {""}
    if None in measures or len(units) > 1:
        return None
    return partial(_amount_in_unit, units.pop() if units else "", column)


def _minutes(value: str) -> float | None:
    """The minutes since midnight of a time of day, or None if `value` is not one."""
    time = as_time(value)
    return 60 * int(time[:2]) + int(time[3:]) if time else None


def _weekday(value: str) -> float | None:
    """The number of the weekday that `value` names, or None if it names none or has a day of the month."""
    date = as_date(value)
    return date.weekday if date and not date.day else None


def _is_date(value: str) -> bool:
    """Whether `value` is a date with a month."""
    return bool((date := as_date(value)) and date.month)


def _date_scale(cells: Sequence[str]) -> Scale | None:
    """A function that gives each of these dates a number to sort by, or None if they are ambiguous.

    They are if some lack the year that others have, or if the cells do not settle whether the day or month is first.
    """
    read: dict[DateOrder, list[tuple[int | None, int | None]]] = {"dmy": [], "mdy": []}
    for order, found in read.items():
        found += [(date.day, date.month) for cell in cells if (date := as_date(cell, order))]
    order = "dmy"
    if read["dmy"] != read["mdy"]:
        figures = [re.findall(r"\d+", cell) for cell in cells if re.match(r"\d\d?[-./]\d", cell)]
        has_days = [any(int(parts[place]) > 12 for parts in figures) for place in (0, 1)]
        if has_days[0] == has_days[1]:
            return None
        order = "dmy" if has_days[0] else "mdy"
    years = {date.year for cell in cells if (date := as_date(cell, order))}
    return None if None in years and len(years) > 1 else partial(_date_number, order, years)


def _date_number(order: DateOrder, years: Collection[int | None], value: str) -> float | None:
    """The date as the number YYYYMMDD, or None if it is incomplete. `years` are those in the column.

    A date without a year takes the column's, if that has only one. In a column without years, the year is 0.
    """
    date = as_date(value, order)
    if not (date and date.day and date.month) or (not date.year and len(years) > 1):
        return None
    year = 0 if None in years else date.year or next(iter(years)) or 0
    return 10_000 * year + 100 * date.month + date.day


def _parse_measure(value: str) -> tuple[float, str] | None:
    """The figure and its unit, or None if `value` is no measure. The unit is a currency, a singular word, or empty.

    Only in money can one point group thousands: "€1.200", but "0.125 kg".
    """
    money, match = as_money(value), _MEASURE.fullmatch(value.strip())
    if money and (money.currency or not match):
        return float(money.amount), money.currency
    if not match:
        return None
    unit = (match[2] or "").lower().removesuffix("s")
    if _DECIMAL.fullmatch(match[1]):
        return float(match[1]), unit
    return (float(grouped.amount), unit) if (grouped := as_money(match[1])) else None


def _amount_in_unit(unit: str, column: str, value: str) -> float | None:
    """The figure in `value`, or None if it has none or names another unit than the column's `unit`. None is converted.

    A bare figure always fits. A column of bare figures takes any currency, and the unit that its name has: "4 stars"
    for `stars`.
    """
    if not (measure := _parse_measure(value)):
        return None
    is_implied = not unit and (as_money(value) or measure[1] in (word.removesuffix("s") for word in column.split()))
    return measure[0] if measure[1] in ("", unit) or is_implied else None
