"""The steps that strategies are made of."""

from usergraph.nodes.context import Context
from usergraph.nodes.shots import shot_retriever
from usergraph.nodes.speaking import clean, generate, prompt_builder
from usergraph.nodes.state import TurnState

__all__ = ["Context", "TurnState", "clean", "generate", "prompt_builder", "shot_retriever"]
