"""Retrieving demonstrations."""

from functools import cache
from typing import Any, Literal

from langchain_core.retrievers import BaseRetriever
from langgraph.runtime import Runtime

from usergraph.corpora.transcripts import HUB_CORPUS, read_transcripts
from usergraph.models.embeddings import DEFAULT_EMBEDDINGS, load_embeddings
from usergraph.nodes.context import Context
from usergraph.nodes.state import Node, TurnState
from usergraph.nodes.traits import Traits, with_traits
from usergraph.prompts.goals import goal_as_prose
from usergraph.retrievers import FaissRetriever, JaccardRetriever, RandomRetriever
from usergraph.retrievers.base import ShotRetriever
from usergraph.schema.errors import InputError, NeedsTasks
from usergraph.schema.goal import Goal

Method = Literal["jaccard", "faiss", "random"]


def shot_retriever(
    retriever: Method | BaseRetriever = "jaccard",
    shots: Any = HUB_CORPUS,
    k: int = 2,
    embeddings: str = DEFAULT_EMBEDDINGS,
) -> Node:
    """A node that writes `shots`, the same ones for the whole dialogue unless the goal that it is shown changes."""

    @cache
    def ready() -> BaseRetriever:
        if isinstance(retriever, BaseRetriever):
            return retriever
        transcripts = read_transcripts(str(shots))
        if retriever == "faiss":
            load_embeddings(embeddings)
            return FaissRetriever(shots=transcripts, k=k, embeddings=embeddings)
        if retriever == "jaccard" and not any(transcript.goal.tasks for transcript in transcripts):
            raise InputError(f"The goals in {shots} have no tasks for the Jaccard score. {_USE_FAISS}")
        return (JaccardRetriever if retriever == "jaccard" else RandomRetriever)(shots=transcripts, k=k)

    async def retrieve_shots(state: TurnState, runtime: Runtime[Context]) -> dict[str, Any]:
        prose, memory = goal_as_prose(state["goal"], runtime.context.ontology), state["memory"]
        if memory.get("shots_for") == prose:
            return {"shots": memory["shots"]}
        ours: dict[str, Any] = {"goal": state["goal"], "seed": runtime.context.seed}
        documents = (await ready().ainvoke(prose, **(ours if isinstance(ready(), ShotRetriever) else {})))[:k]
        found = [{"goal": {"description": d.page_content}, "turns": [], **d.metadata} for d in documents]
        return {
            "shots": found,
            "memory": {**memory, "shots": found, "shots_for": prose},
            "details": {"shots": [document.id for document in documents]},
        }

    traits = Traits(
        features={"demonstrations": k, "retrieval": 1},
        goal_checks=(_needs_tasks,) if retriever == "jaccard" else (),
        loaders=(lambda _: ready(),),
        files=(str(shots),) if isinstance(retriever, str) else (),
    )
    return with_traits(retrieve_shots, traits)


_USE_FAISS = "Use --set strategy.retriever=faiss, or random."


def _needs_tasks(goal: Goal) -> None:
    if not goal.tasks:
        raise NeedsTasks(f"Goal `{goal.id}` has no tasks for the Jaccard score. {_USE_FAISS}")
