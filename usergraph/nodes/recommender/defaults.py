"""What `--strategy recommender` implies for a run's other flags."""

from typing import Any


def implied_flags(part: str, flags: dict[str, Any]) -> dict[str, Any]:
    """`flags` with `seekers` as the goals, unless others are given. Unchanged if `part` is not `strategy`."""
    return {"goals": "seekers"} | flags if part == "strategy" else flags
