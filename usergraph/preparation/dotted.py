"""A run's stored settings as one flat mapping."""

from collections.abc import Iterator, Mapping
from typing import Any


def dotted_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Each setting that is set, by the key that an experiment file gives it: `strategy`, `strategy.level`, `seed`."""
    return {key: value for key, value in _items(settings, "") if value not in (None, [])}


def _items(options: Mapping[str, Any], part: str) -> Iterator[tuple[str, Any]]:
    for key, value in options.items():
        dotted = key if not part else part if key == "name" else f"{part}.{key}"
        yield from _items(value, dotted) if isinstance(value, Mapping) else [(dotted, value)]
