"""track_state -> inner -> check_goodbye, and back to inner once if the goodbye came early"""

from typing import Any, Literal

from usergraph.graph.nesting import nested
from usergraph.graph.strategy import Builder, strategy_graph
from usergraph.nodes.tracking import TrackedState, check_goodbye, track_state


def dst(inner: Any = "zero-shot", **options: Any) -> Builder:
    """A state tracker tells any strategy what is done and what remains, and stops an early goodbye."""
    graph = strategy_graph(track_state, nested(inner, **options), check_goodbye, state=TrackedState)
    return graph.add_conditional_edges("check_goodbye", once_more)


async def once_more(state: TrackedState) -> Literal["inner", "__end__"]:
    return "inner" if state["again"] else "__end__"
