"""The first of chain of thought's two calls."""

from typing import Any

from langgraph.runtime import Runtime

from usergraph.nodes.context import Context
from usergraph.nodes.state import Node, TurnState
from usergraph.nodes.traits import Traits, with_traits
from usergraph.prompts.builder import fill, one_line

_CUE = "Step by step:"


def reasoner(max_tokens: int) -> Node:
    """A node that has the model think about `prompt`, and adds the thoughts to it. They are kept in `details`."""

    async def reason(state: TurnState, runtime: Runtime[Context]) -> dict[str, Any]:
        thoughts = await runtime.context.ask(fill("reason", prompt=state["prompt"]), cue=_CUE, max_tokens=max_tokens)
        reasoning = one_line(thoughts).removeprefix(_CUE).strip()
        return {
            "prompt": fill("reason", prompt=state["prompt"], cue=_CUE, reasoning=reasoning),
            "details": {"reasoning": reasoning},
        }

    return with_traits(reason, Traits(features={"reasoning": 1}))
