"""What naming a worksheet as the bot or the goals implies for a run's other flags."""

from collections.abc import Mapping
from typing import Any

PREFIX = "worksheet:"


def implied_flags(part: str, flags: dict[str, Any]) -> dict[str, Any]:
    """`flags` with the worksheet that the flag `part` names as `ontology` too, unless one is given.

    For the part `goals`, that flag's name becomes `ontology`, so goals are drawn from it. `strategy` changes nothing.
    """
    if part == "strategy":
        return flags
    given = flags[part] if isinstance(flags[part], Mapping) else {"name": flags[part]}
    drawn = {"goals": {**given, "name": "ontology"}} if part == "goals" else {}
    return {"ontology": given["name"]} | flags | drawn
