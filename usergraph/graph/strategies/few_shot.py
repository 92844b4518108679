"""retrieve_shots -> speak (build_prompt, generate, clean)"""

from usergraph.graph import StrategyGraph, strategy_graph
from usergraph.nodes import Retrieval, shot_retriever, turn_writer
from usergraph.prompts import PromptStyle


def few_shot(style: PromptStyle, retrieval: Retrieval) -> StrategyGraph:
    """The model also gets k other customers' goals and dialogues."""
    return strategy_graph(shot_retriever(**dict(retrieval)), turn_writer(style))
