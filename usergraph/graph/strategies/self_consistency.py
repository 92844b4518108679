"""n x inner, side by side -> select"""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from usergraph.graph import StrategyGraph, side_by_side
from usergraph.nodes import Selection


def self_consistency(
    selection: Selection, n: Annotated[int, Field(ge=2, le=64)] = 3, inner: Any = "cot", **options: Any
) -> StrategyGraph:
    """Several chains of thought, and the utterance most like the others."""
    chain = {"name": "cot", **options, **(inner if isinstance(inner, Mapping) else {"name": inner})}
    return side_by_side({f"chain_{number}": chain for number in range(1, n + 1)}, selection, share_memory=True)
