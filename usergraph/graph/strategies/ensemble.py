"""members, side by side -> select"""

from typing import Annotated, Any

from pydantic import Field

from usergraph.graph.nesting import side_by_side
from usergraph.graph.strategy import Builder
from usergraph.nodes.selection import Selection

_THREE_PROMPTS = ({"level": 2, "role": "tourist"}, {"level": 3}, {"level": 4, "role": "simulator"})


def ensemble(
    selection: Selection, members: Annotated[tuple[Any, ...], Field(min_length=2)] = _THREE_PROMPTS
) -> Builder:
    """Several strategies or prompts, and the utterance most like the others."""
    return side_by_side({f"member_{number}": member for number, member in enumerate(members, start=1)}, selection)
