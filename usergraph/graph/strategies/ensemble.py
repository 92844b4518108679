"""members, side by side -> select"""

from typing import Annotated, Any

from pydantic import Field

from usergraph.graph import StrategyGraph, side_by_side
from usergraph.nodes import Selection

_THREE_PROMPTS = ({"level": 2, "role": "tourist"}, {"level": 3}, {"level": 4, "role": "simulator"})


def ensemble(
    selection: Selection, members: Annotated[tuple[Any, ...], Field(min_length=2)] = _THREE_PROMPTS
) -> StrategyGraph:
    """Several strategies or prompts, and the utterance most like the others."""
    return side_by_side(members, selection)
