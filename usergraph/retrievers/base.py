"""What the three ways to choose demonstrations share."""

from collections.abc import Iterable
from itertools import islice
from typing import Any, Self

from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from pydantic import Field, PositiveInt, SkipValidation

from usergraph.inputs.transcript_files import read_transcripts
from usergraph.prompts.goals import goal_as_prose
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology
from usergraph.transcripts.transcript import Transcript


class ShotRetriever(BaseRetriever):
    """The base of the built-in retrievers of demonstrations.

    `invoke(prose, goal=goal, seed=0)` gives the `k` best, never the goal's own dialogue. A document's text is its goal
    in prose. Its metadata holds the `goal` and the `turns` as plain data.
    """

    shots: SkipValidation[list[Transcript]] = Field(repr=False)
    k: PositiveInt = 2

    @classmethod
    def from_source(cls, source: Any, k: int = 2) -> Self:
        """A retriever over the demonstrations read from `source`, which is anything that `strategy.shots` takes."""
        return cls(shots=read_transcripts(str(source)), k=k)

    def _ranked(self, query: str, goal: Goal, seed: int) -> Iterable[Transcript]:
        """All the demonstrations, the best first. Each subclass implements it."""
        raise NotImplementedError

    def _get_relevant_documents(
        self, query: str, *, run_manager: Any = None, goal: Goal | None = None, seed: int = 0
    ) -> list[Document]:
        """The `k` best demonstrations as documents, without the goal's own. `query` stands in for a missing `goal`."""
        wanted = goal or Goal(description=query)
        others = (shot for shot in self._ranked(query, wanted, seed) if not is_same_goal(shot.goal, wanted))
        return [document_of(shot) for shot in islice(others, self.k)]

    async def _aget_relevant_documents(self, query: str, *, run_manager: Any = None, **kwargs: Any) -> list[Document]:
        """The same documents as `_get_relevant_documents`, found without a thread."""
        return self._get_relevant_documents(query, **kwargs)


def prose_of(shot: Transcript) -> str:
    """The demonstration's goal in prose, worded without an ontology."""
    return goal_as_prose(shot.goal, Ontology())


def is_same_goal(one: Goal, other: Goal) -> bool:
    """Whether two goals have the same id, the same tasks in any order, or the same description.

    Content counts because the same goal may have another id in another file.
    """
    same_tasks = bool(one.tasks) and len(one.tasks) == len(other.tasks) and all(t in other.tasks for t in one.tasks)
    return one.id == other.id or same_tasks or (one.description is not None and one.description == other.description)


def document_of(shot: Transcript) -> Document:
    """The demonstration as a document: its goal in prose as the text, and its `goal` and `turns` as metadata."""
    goal = shot.goal.model_dump(exclude_defaults=True, exclude={"variables"})
    turns = [{"speaker": turn.speaker, "text": turn.text} for turn in shot.turns]
    return Document(prose_of(shot), id=shot.goal.id, metadata={"goal": goal, "turns": turns})
