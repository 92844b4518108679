"""The dialogue graph and the strategies."""

from usergraph.graph.nesting import nested, side_by_side
from usergraph.graph.strategy import StrategyGraph, strategy_graph

__all__ = ["StrategyGraph", "nested", "side_by_side", "strategy_graph"]
