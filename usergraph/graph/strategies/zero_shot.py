"""build_prompt -> generate -> clean"""

from usergraph.graph import StrategyGraph, strategy_graph
from usergraph.nodes import clean, generate, prompt_builder
from usergraph.prompts import PromptStyle


def zero_shot(style: PromptStyle) -> StrategyGraph:
    """The model gets the goal and the conversation, and writes the next line."""
    return strategy_graph(prompt_builder(style), generate, clean)
