"""speak (build_prompt, generate, clean)"""

from usergraph.graph import StrategyGraph, strategy_graph
from usergraph.nodes import turn_writer
from usergraph.prompts import PromptStyle


def zero_shot(style: PromptStyle) -> StrategyGraph:
    """The model gets the goal and the conversation, and writes the next line."""
    return strategy_graph(turn_writer(style))
