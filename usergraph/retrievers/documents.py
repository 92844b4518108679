"""Demonstrations as LangChain documents, for any vector store or retriever."""

import json
from typing import Any

from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langchain_core.vectorstores import VectorStore
from pydantic import BaseModel, ValidationError

from usergraph.inputs.transcript_files import read_transcripts
from usergraph.retrievers.base import ShotRetriever, document_of, is_same_goal
from usergraph.schema.dialogue import Turn
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal
from usergraph.support.validation import explain_validation_error


class _Shot(BaseModel):
    """What a demonstration's metadata must hold, for validating it."""

    goal: Goal
    turns: list[Turn]


def shot_documents(source: Any) -> list[Document]:
    """A document for each demonstration in `source`, which is anything that `strategy.shots` takes.

    The text is the goal in prose. `goal` and `turns` in the metadata are JSON strings, which every store can hold.
    """
    documents = map(document_of, read_transcripts(str(source)))
    return [Document(d.page_content, metadata={k: json.dumps(v) for k, v in d.metadata.items()}) for d in documents]


def shot_from_document(document: Document) -> dict[str, Any]:
    """The document's metadata, with its `goal` and `turns` as plain data. Its text stands in for a missing goal.

    Raises InputError if they are not a valid goal and turns.
    """
    shot = {"goal": {"description": document.page_content}, "turns": [], **document.metadata}
    try:
        shot |= {key: json.loads(shot[key]) for key in ("goal", "turns") if isinstance(shot[key], str)}
        _Shot.model_validate(shot)
    except ValueError as error:
        cause = (
            explain_validation_error(error, (), "metadata")
            if isinstance(error, ValidationError)
            else "its metadata is not JSON"
        )
        raise InputError(
            f"strategy.retriever: the document {document.page_content[:60]!r} is no demonstration: {cause}. "
            "usergraph.retrievers.shot_documents makes ones that are."
        ) from error
    return shot


async def nearest_shots(
    source: BaseRetriever | VectorStore, prose: str, goal: Goal, k: int, seed: int
) -> list[Document]:
    """The best `k` demonstrations for the goal, without its own dialogue."""

    def without_own_goal(documents: list[Document]) -> list[Document]:
        """The documents without those of the goal itself, known by id, tasks or prose."""
        goals = [Goal.model_validate(shot_from_document(document)["goal"]) for document in documents]
        pairs = zip(documents, goals, strict=True)
        return [document for document, its in pairs if not (is_same_goal(its, goal) or its.description == prose)]

    if isinstance(source, ShotRetriever):
        return (await source.ainvoke(prose, goal=goal, seed=seed))[:k]
    if isinstance(source, BaseRetriever):
        return without_own_goal(await source.ainvoke(prose))[:k]
    asked = k + 1
    while (
        len(kept := without_own_goal(found := await source.asimilarity_search(prose, k=asked))) < k
        and len(found) == asked
    ):
        asked *= 2
    return kept[:k]
