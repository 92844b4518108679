"""Loose matching of the data that a goal expects against a call's arguments or a state."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from usergraph.values.shapes import as_time

_LONGEST_SHOWN = 200


def data_matches(wanted: Any, given: Any) -> bool:
    """Whether `given` loosely matches `wanted`.

    Mappings are compared by the wanted keys only. Lists may be in any order, but parallel lists must pair their items
    alike. Other values are compared whatever their type or case. A list must have just as many items as the wanted one.
    """
    if isinstance(wanted, dict):
        if not isinstance(given, dict) or not all(data_matches(value, given.get(key)) for key, value in wanted.items()):
            return False
        return all(
            data_matches(_zipped_rows(wanted, keys), _zipped_rows(given, keys)) for keys in parallel_lists(wanted)
        )
    if isinstance(wanted, list):
        return isinstance(given, list) and len(wanted) == len(given) == len(
            maximum_matching(wanted, given, data_matches)
        )
    if any(isinstance(value, int | float) and not isinstance(value, bool) for value in (wanted, given)):
        try:
            return float(wanted) == float(given)
        except (TypeError, ValueError, OverflowError):
            return False
    return _normalised(wanted) == _normalised(given)


def parallel_lists(arguments: dict[str, Any]) -> list[list[str]]:
    """The groups of two or more keys whose values are lists of plain values, of one length of at least two.

    `{"old": [1, 2], "new": [3, 4]}` gives `[["old", "new"]]`.
    """
    by_length = defaultdict(list)
    for key, value in arguments.items():
        if isinstance(value, list) and value[1:] and not any(isinstance(item, dict | list) for item in value):
            by_length[len(value)].append(key)
    return [keys for keys in by_length.values() if keys[1:]]


def _zipped_rows(arguments: dict[str, Any], keys: list[str]) -> list[dict[str, Any]]:
    """The parallel lists under `keys`, as one mapping for each position."""
    return [dict(zip(keys, row, strict=True)) for row in zip(*(arguments[key] for key in keys), strict=True)]


def _normalised(value: Any) -> str:
    """`value` as trimmed lower-case text, with yes and no as true and false, and a time as HH:MM."""
    text = str(value).strip().casefold()
    return {"yes": "true", "no": "false"}.get(text) or as_time(text) or text


def maximum_matching(wanted: Sequence[Any], given: Sequence[Any], fits: Callable[[Any, Any], bool]) -> dict[int, int]:
    """A largest one-to-one matching of items that `fits` accepts, from index in `wanted` to index in `given`."""
    owners: dict[int, int] = {}

    def augment(place: int, tried: set[int]) -> bool:
        """Find `wanted[place]` a partner, moving earlier pairs if need be, and return whether that worked."""
        fitting = [other for other, item in enumerate(given) if fits(wanted[place], item)]
        for other in sorted(fitting, key=owners.__contains__):
            if other not in tried:
                tried.add(other)
                if other not in owners or augment(owners[other], tried):
                    owners[other] = place
                    return True
        return False

    for place in range(len(wanted)):
        augment(place, set())
    return {place: other for other, place in owners.items()}


def json_excerpt(value: Any) -> str:
    """`value` as JSON, cut to 200 characters, to quote in a check's reason."""
    return json.dumps(value, ensure_ascii=False)[:_LONGEST_SHOWN]
