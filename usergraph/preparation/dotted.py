"""A run's stored settings as one flat mapping."""

from collections.abc import Iterator, Mapping
from typing import Any


def dotted_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Each setting that is set, by the key that an experiment file gives it: `strategy`, `strategy.level`, `seed`."""
    return {key: value for key, value in _dotted_items(settings, "") if value not in (None, [])}


def _dotted_items(options: Mapping[str, Any], part: str) -> Iterator[tuple[str, Any]]:
    """Each value in nested `options` with its dotted key under `part`. A nested `name` takes its parent's key."""
    for key, value in options.items():
        dotted = key if not part else part if key == "name" else f"{part}.{key}"
        yield from _dotted_items(value, dotted) if isinstance(value, Mapping) else [(dotted, value)]
