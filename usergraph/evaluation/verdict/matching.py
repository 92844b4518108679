"""Whether data that a goal lists is like the data of a call or of a state."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from usergraph.values.shapes import as_time

_LONGEST_SHOWN = 200


def is_like(wanted: Any, given: Any) -> bool:
    """Mappings by the wanted keys, lists in any order but with their pairs, the rest whatever its type or case."""
    if isinstance(wanted, dict):
        if not isinstance(given, dict) or not all(is_like(value, given.get(key)) for key, value in wanted.items()):
            return False
        return all(is_like(_rows(wanted, keys), _rows(given, keys)) for keys in parallel_lists(wanted))
    if isinstance(wanted, list):
        return isinstance(given, list) and len(wanted) == len(given) == len(paired(wanted, given, is_like))
    if any(isinstance(value, int | float) and not isinstance(value, bool) for value in (wanted, given)):
        try:
            return float(wanted) == float(given)
        except (TypeError, ValueError, OverflowError):
            return False
    return _spelt(wanted) == _spelt(given)


def parallel_lists(arguments: dict[str, Any]) -> list[list[str]]:
    """The groups of keys whose values are lists of plain values, of one length, as `old` and `new` items are."""
    by_length = defaultdict(list)
    for key, value in arguments.items():
        if isinstance(value, list) and value[1:] and not any(isinstance(item, dict | list) for item in value):
            by_length[len(value)].append(key)
    return [keys for keys in by_length.values() if keys[1:]]


def _rows(arguments: dict[str, Any], keys: list[str]) -> list[dict[str, Any]]:
    return [dict(zip(keys, row, strict=True)) for row in zip(*(arguments[key] for key in keys), strict=True)]


def _spelt(value: Any) -> str:
    text = str(value).strip().casefold()
    return {"yes": "true", "no": "false"}.get(text) or as_time(text) or text


def paired(wanted: Sequence[Any], given: Sequence[Any], fits: Callable[[Any, Any], bool]) -> dict[int, int]:
    """As many of `wanted` as can be, each with one of `given` to itself, by their places."""
    owners: dict[int, int] = {}

    def settle(place: int, tried: set[int]) -> bool:
        fitting = [other for other, item in enumerate(given) if fits(wanted[place], item)]
        for other in sorted(fitting, key=owners.__contains__):
            if other not in tried:
                tried.add(other)
                if other not in owners or settle(owners[other], tried):
                    owners[other] = place
                    return True
        return False

    for place in range(len(wanted)):
        settle(place, set())
    return {place: other for other, place in owners.items()}


def shown(value: Any) -> str:
    """The start of `value` as JSON, for a reason."""
    return json.dumps(value, ensure_ascii=False)[:_LONGEST_SHOWN]
