"""build_prompt -> reason -> extract_utterance -> clean"""

from pydantic import PositiveInt

from usergraph.graph import StrategyGraph, strategy_graph
from usergraph.nodes import clean, generate, prompt_builder, reasoner
from usergraph.prompts import PromptStyle

_WORDING_TOKENS = 80


def cot(style: PromptStyle, reasoning_tokens: PositiveInt = 256) -> StrategyGraph:
    """The model first reasons about the turn, and then writes it."""
    return strategy_graph(
        prompt_builder(style, reserve=reasoning_tokens + _WORDING_TOKENS),
        reasoner(reasoning_tokens),
        ("extract_utterance", generate),
        clean,
    )
