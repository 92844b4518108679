"""retrieve_shots -> build_prompt -> generate -> clean"""

from pathlib import Path

from langchain_core.retrievers import BaseRetriever
from pydantic import InstanceOf, PositiveInt

from usergraph.corpora.transcripts import HUB_CORPUS
from usergraph.graph.strategy import Builder, strategy_graph
from usergraph.models.embeddings import DEFAULT_EMBEDDINGS
from usergraph.nodes import clean, generate, prompt_builder, shot_retriever
from usergraph.nodes.shots import Method
from usergraph.prompts import PromptStyle


def few_shot(
    style: PromptStyle,
    k: PositiveInt = 2,
    shots: str | Path = HUB_CORPUS,
    retriever: Method | InstanceOf[BaseRetriever] = "jaccard",
    embeddings: str = DEFAULT_EMBEDDINGS,
) -> Builder:
    """The model also gets k other customers' goals and dialogues."""
    return strategy_graph(shot_retriever(retriever, shots, k, embeddings), prompt_builder(style), generate, clean)
