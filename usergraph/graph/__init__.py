"""The dialogue graph and the strategies."""

from usergraph.graph.strategy import strategy_graph

__all__ = ["strategy_graph"]
