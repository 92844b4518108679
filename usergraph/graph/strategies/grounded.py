"""understand -> plan -> phrase -> verify -> (phrase again | template)"""

from typing import Literal

from pydantic import PositiveInt

from usergraph.graph.strategy import Builder, strategy_graph
from usergraph.nodes.grounded.manner import Manner
from usergraph.nodes.grounded.steps import GroundedState, speaking, understanding

Next = Literal["phrase", "template", "__end__"]


def grounded(
    manner: Manner,
    phrasing: Literal["model", "template"] = "model",
    reading: Literal["rules", "model"] | None = None,
    tries: PositiveInt = 3,
) -> Builder:
    """Code keeps the goal and plans each move. The model only phrases it, and a verifier reads it before it is sent."""
    del reading  # The run takes it for its default reader.
    plan, phrase, verify, template = speaking(manner)
    if phrasing == "template":
        return strategy_graph(understanding(), plan, template, state=GroundedState)

    async def after_verify(state: GroundedState) -> Next:
        return "__end__" if state["utterance"] else "phrase" if len(state["rejected"]) < tries else "template"

    graph = strategy_graph(understanding(), plan, phrase, verify, state=GroundedState)
    return graph.add_node(template).add_conditional_edges("verify", after_verify)
