"""What `--strategy recommender` implies for a run's other flags."""

from typing import Any


def implied_flags(part: str, flags: dict[str, Any]) -> dict[str, Any]:
    """The flags with `seekers` as the goals, unless others are given."""
    return {"goals": "seekers"} | flags if part == "strategy" else flags
