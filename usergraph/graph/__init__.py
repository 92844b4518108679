"""The dialogue graph and the strategies."""

from usergraph.graph.nesting import nested
from usergraph.graph.strategy import strategy_graph

__all__ = ["nested", "strategy_graph"]
