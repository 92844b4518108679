"""The type of a scorer: a function from a dialogue to its scores."""

from collections.abc import Callable, Mapping
from typing import Any

from usergraph.schema.dialogue import Dialogue

Scorer = Callable[[Dialogue], Mapping[str, Any]]
"""Figures about one dialogue, by name. Numbers and booleans are averaged over a run; None is left out."""
