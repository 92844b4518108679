"""States as plain data: copying, merging and finding what differs."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from functools import partial
from typing import Any

from pydantic_core import to_jsonable_python

from usergraph.schema.storable import storable

Path = tuple[str, ...]


def snapshot(value: Any) -> Any:
    """A JSON-compatible copy of `value`. What JSON cannot hold is given by its attributes, or as text."""
    plain = partial(to_jsonable_python, fallback=lambda other: getattr(other, "__dict__", None) or str(other))
    try:
        return plain(value)
    except ValueError:
        # Only now, since going through a large state in Python is slow.
        return plain(storable(value))


def expand_dotted_keys(wanted: Any, state: Any) -> Any:
    """`wanted`, with each dotted key such as `orders.W1.status` as nested keys.

    A key is split only if `state` lacks that very key, and has a mapping under its first part.
    """
    if not isinstance(wanted, Mapping):
        return wanted
    known, nested = state if isinstance(state, Mapping) else {}, dict[str, Any]()
    for key, value in wanted.items():
        first, _, rest = key.partition(".")
        if rest and key not in known and isinstance(known.get(first), Mapping):
            key, value = first, {rest: value}
        merge(nested, {key: expand_dotted_keys(value, known.get(key))})
    return nested


def merge(state: dict[Any, Any], changes: Mapping[str, Any]) -> None:
    """Merge `changes` into `state` in place, recursively. An empty mapping, like any other value, replaces the old."""
    for written, value in changes.items():
        key = written if written in state else next((own for own in state if str(own) == written), written)
        if value and isinstance(value, Mapping) and isinstance(state.get(key), dict):
            merge(state[key], value)
        else:
            state[key] = deepcopy(value)


def differences(before: Any, after: Any, path: Path = ()) -> Iterator[tuple[Path, Any, Any]]:
    """Yield (path, old value, new value) wherever two snapshots differ. A missing key counts as None.

    A path is a tuple of keys, such as `("orders", "W1", "status")`. Only dicts are entered: a list differs as a whole.
    """
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from differences(before.get(key), after.get(key), (*path, key))
    else:
        yield path, before, after
