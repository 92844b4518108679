"""decompose (once) -> reveal_subgoal -> inner"""

from typing import Any, Literal

from langgraph.graph import START

from usergraph.graph.nesting import nested
from usergraph.graph.strategy import Builder, strategy_graph
from usergraph.nodes import TurnState
from usergraph.nodes.subgoals import decompose, reveal_subgoal


def least_to_most(inner: Any = "zero-shot", **options: Any) -> Builder:
    """The goal is split into subgoals, and one more is shown each turn."""
    graph = strategy_graph().add_node(decompose).add_node(reveal_subgoal).add_node(nested(inner, **options))
    graph.add_conditional_edges(START, first_turn_only)
    return graph.add_edge("decompose", "reveal_subgoal").add_edge("reveal_subgoal", "inner")


async def first_turn_only(state: TurnState) -> Literal["decompose", "reveal_subgoal"]:
    return "reveal_subgoal" if "subgoals" in state["memory"] else "decompose"
