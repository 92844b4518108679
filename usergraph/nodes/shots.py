"""Retrieving demonstrations."""

from functools import cache
from pathlib import Path
from typing import Any

from langchain_core.retrievers import BaseRetriever
from langchain_core.vectorstores import VectorStore
from langgraph.runtime import Runtime
from pydantic import BaseModel, ConfigDict, PositiveInt

from usergraph.inputs.transcript_files import HUB_CORPUS, read_transcripts
from usergraph.models.embeddings import DEFAULT_EMBEDDINGS, load_embeddings
from usergraph.nodes.base.channels import with_kept_entries
from usergraph.nodes.base.context import Context
from usergraph.nodes.base.hooks import load_object, module_files
from usergraph.nodes.base.state import Node, TurnState
from usergraph.nodes.base.traits import Traits, with_traits
from usergraph.prompts.goals import goal_as_prose
from usergraph.retrievers import FaissRetriever, JaccardRetriever, RandomRetriever
from usergraph.retrievers.documents import nearest_shots, shot_from_document
from usergraph.schema.errors import InputError, NeedsTasks
from usergraph.schema.goal import Goal
from usergraph.support.validation import suggest_name

_METHODS = ("jaccard", "faiss", "random")
_USE_FAISS = "Use --set strategy.retriever=faiss, or random."


class Retrieval(BaseModel):
    """The options for choosing demonstrations, which are the arguments of `shot_retriever`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    k: PositiveInt = 2
    shots: str | Path = HUB_CORPUS
    retriever: Any = "jaccard"
    embeddings: str = DEFAULT_EMBEDDINGS


def shot_retriever(
    retriever: str | BaseRetriever | VectorStore = "jaccard",
    shots: Any = HUB_CORPUS,
    k: int = 2,
    embeddings: str = DEFAULT_EMBEDDINGS,
) -> Node:
    """A node that writes `shots`, the same ones for the whole dialogue unless the goal that it is shown changes.

    `retriever` is `jaccard`, `faiss` or `random`, which choose from `shots`; or a LangChain retriever or vector store,
    or the `python:module:attr` of one.
    """
    own = None if retriever in _METHODS else _load_custom_retriever(retriever)

    @cache
    def load_retriever() -> BaseRetriever | VectorStore:
        """The retriever or vector store to search, built once.

        Raises InputError for an empty store, or for `jaccard` over demonstrations without tasks.
        """
        if isinstance(own, VectorStore) and not list(map(shot_from_document, own.similarity_search("goal", k=1))):
            raise InputError("strategy.retriever: the vector store is empty. Add the `shot_documents` of a source.")
        if own is not None:
            return own
        transcripts = read_transcripts(str(shots))
        if retriever == "faiss":
            load_embeddings(embeddings)
            return FaissRetriever(shots=transcripts, k=k, embeddings=embeddings)
        if retriever == "jaccard" and not any(transcript.goal.tasks for transcript in transcripts):
            raise InputError(f"The goals in {shots} have no tasks for the Jaccard score. {_USE_FAISS}")
        return (JaccardRetriever if retriever == "jaccard" else RandomRetriever)(shots=transcripts, k=k)

    async def retrieve_shots(state: TurnState, runtime: Runtime[Context]) -> dict[str, Any]:
        """Return the goal's demonstrations as `shots`, reusing those in the memory if the goal is unchanged."""
        prose, memory = goal_as_prose(state["goal"], runtime.context.ontology), state["memory"]
        if memory.get("shots_for") == prose:
            return {"shots": memory["shots"]}
        documents = await nearest_shots(load_retriever(), prose, state["goal"], k, runtime.context.seed)
        found = list(map(shot_from_document, documents))
        ids = [shot["goal"].get("id") or document.id for shot, document in zip(found, documents, strict=True)]
        return {
            "shots": found,
            "memory": with_kept_entries(memory, shots=found, shots_for=prose),
            "details": {"shots": ids},
        }

    traits = Traits(
        features={"demonstrations": k, "retrieval": 1},
        goal_checks=(_require_tasks,) if retriever == "jaccard" else (),
        loaders=(lambda _: load_retriever(),),
        files=(str(shots),) if own is None else module_files(retriever),
    )
    return with_traits(retrieve_shots, traits)


def _load_custom_retriever(given: Any) -> BaseRetriever | VectorStore:
    """The user's retriever or vector store, imported if `given` is a string. Raises InputError for anything else."""
    if isinstance(given, str) and not given.startswith("python:"):
        hint = suggest_name(given, [*_METHODS, "python:module:attr"])
        raise InputError(f"strategy.retriever: there is no `{given}`. {hint}")
    if not isinstance(source := load_object(given, "retriever"), BaseRetriever | VectorStore):
        kind = type(source).__name__
        raise InputError(f"strategy.retriever: should be a name, or a LangChain retriever or vector store, not {kind}.")
    return source


def _require_tasks(goal: Goal) -> None:
    """Raise NeedsTasks if the goal has no tasks, which the Jaccard retriever needs."""
    if not goal.tasks:
        raise NeedsTasks(f"Goal `{goal.id}` has no tasks for the Jaccard score. {_USE_FAISS}")
