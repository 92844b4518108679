"""What naming a worksheet as the bot or the goals implies for a run's other flags."""

from collections.abc import Mapping
from typing import Any

PREFIX = "worksheet:"


def implied_flags(part: str, flags: dict[str, Any]) -> dict[str, Any]:
    """The flags with the worksheet as the ontology, unless one is given. As the goals, it means drawing from that."""
    given = flags[part] if isinstance(flags[part], Mapping) else {"name": flags[part]}
    drawn = {"goals": {**given, "name": "ontology"}} if part == "goals" else {}
    return {"ontology": given["name"]} | flags | drawn if part != "strategy" else flags
