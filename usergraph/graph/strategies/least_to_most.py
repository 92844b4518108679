"""decompose (once) -> reveal_subgoal -> inner"""

from typing import Any

from usergraph.graph import StrategyGraph, nested, strategy_graph
from usergraph.nodes import decompose, reveal_subgoal


def least_to_most(inner: Any = "zero-shot", **options: Any) -> StrategyGraph:
    """The goal is split into subgoals, and one more is shown each turn."""
    return strategy_graph(decompose, reveal_subgoal, nested(inner, **options))
