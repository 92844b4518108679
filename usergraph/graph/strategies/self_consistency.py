"""n x cot, side by side -> select"""

from typing import Annotated

from pydantic import Field, PositiveInt

from usergraph.graph.nesting import side_by_side
from usergraph.graph.strategy import Builder
from usergraph.nodes.selection import Selection
from usergraph.prompts import PromptStyle


def self_consistency(
    style: PromptStyle,
    selection: Selection,
    n: Annotated[int, Field(ge=2, le=64)] = 3,
    reasoning_tokens: PositiveInt = 256,
) -> Builder:
    """Several chains of thought, and the utterance most like the others."""
    chain = {"name": "cot", "reasoning_tokens": reasoning_tokens, **dict(style)}
    return side_by_side({f"chain_{number}": chain for number in range(1, n + 1)}, selection, must_sample=True)
