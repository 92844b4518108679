"""build_prompt -> generate -> clean"""

from usergraph.graph.strategy import Builder, strategy_graph
from usergraph.nodes import clean, generate, prompt_builder
from usergraph.prompts import PromptStyle


def zero_shot(style: PromptStyle) -> Builder:
    """The model gets the goal and the conversation, and writes the next line."""
    return strategy_graph(prompt_builder(style), generate, clean)
