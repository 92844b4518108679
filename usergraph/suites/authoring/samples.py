"""A part of a large state or database that is small enough for a prompt, with the records that it refers to."""

import json
from itertools import islice
from typing import Any

_LONGEST = 16_000


def json_sample(data: Any) -> str:
    """`data` as compact JSON of at most 16,000 characters, with each collection cut to as many records as fit.

    If even one record of each is too long, the text itself is cut off.
    """
    for most in (None, 40, 20, 10, 5, 3, 2, 1):
        if len(text := _as_json(data if most is None else _limit_records(data, most))) <= _LONGEST:
            break
    return text[:_LONGEST]


def _limit_records(data: dict[str, Any], most: int) -> dict[str, Any]:
    """A copy of `data` in which each top-level list, and each dict of dicts, has at most `most` records.

    Of a dict, records whose keys are named in an earlier collection come first, so that an order keeps its customer.
    """
    kept: dict[str, Any] = {}
    for name, records in data.items():
        earlier = _as_json(kept)
        if isinstance(records, dict) and all(isinstance(record, dict) for record in records.values()):
            linked = sorted(records, key=lambda key: _as_json(key) not in earlier)
            kept[name] = {key: records[key] for key in islice(linked, most)}
        else:
            kept[name] = records[:most] if isinstance(records, list) else records
    return kept


def _as_json(data: Any) -> str:
    """`data` as compact JSON, with no spaces and with non-ASCII characters as they are."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))
