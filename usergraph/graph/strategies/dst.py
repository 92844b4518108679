"""track_state -> inner -> check_goodbye, and back to inner once if the goodbye came early"""

from typing import Any, Literal

from usergraph.graph import StrategyGraph, nested, strategy_graph
from usergraph.nodes import TrackedState, check_goodbye, state_tracker


def dst(inner: Any = "zero-shot", reveal: bool = False, **options: Any) -> StrategyGraph:
    """A state tracker tells any strategy what is done and what remains, and stops an early goodbye."""
    graph = strategy_graph(state_tracker(reveal=reveal), nested(inner, **options), check_goodbye, state=TrackedState)
    return graph.add_conditional_edges("check_goodbye", once_more)


async def once_more(state: TrackedState) -> Literal["inner", "__end__"]:
    return "inner" if state["again"] else "__end__"
