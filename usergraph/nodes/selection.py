"""Choosing among the turns that several strategies wrote."""

import operator
from typing import Annotated, Any, Literal

from pydantic import BaseModel, PositiveInt

from usergraph.evaluation.metrics.consistency import consistency, ngram_similarities
from usergraph.models.embeddings import DEFAULT_EMBEDDINGS, embed, load_embeddings
from usergraph.models.model import Model
from usergraph.nodes.state import Node, TurnOutput, TurnState
from usergraph.nodes.traits import Traits, with_traits
from usergraph.schema.errors import SimulatorError
from usergraph.support.console import notice


class Selection(BaseModel):
    similarity: Literal["ngrams", "embeddings"] = "ngrams"
    ngrams: PositiveInt = 1
    embeddings: str = DEFAULT_EMBEDDINGS


class EnsembleState(TurnState, total=False):
    candidates: Annotated[dict[str, TurnOutput], operator.or_]
    failures: Annotated[dict[str, str], operator.or_]


def selector(names: list[str], selection: Selection, must_sample: bool) -> Node:
    """A node that passes on the candidate most like the others. A tie goes to the first of `names`."""

    async def select(state: EnsembleState) -> dict[str, Any]:
        candidates = {name: state["candidates"][name] for name in names if name in state["candidates"]}
        if not candidates:
            raise SimulatorError(state["failures"][names[0]])
        texts = [candidate.get("utterance", "") for candidate in candidates.values()]
        if selection.similarity == "ngrams":
            scores = consistency(ngram_similarities(texts, selection.ngrams))
        else:
            vectors = embed(texts, selection.embeddings)
            scores = consistency(vectors @ vectors.T)
        chosen = list(candidates)[scores.index(max(scores))]
        shown = [
            {"member": name, "utterance": text, "score": score, **candidates[name].get("details", {})}
            for name, text, score in zip(candidates, texts, scores, strict=True)
        ]
        memories = {name: candidate["memory"] for name, candidate in candidates.items()}
        details = {"chosen": chosen, "candidates": shown} | (
            {"failures": state["failures"]} if state["failures"] else {}
        )
        return {**candidates[chosen], "memory": state["memory"] | memories, "details": details}

    def load(model: Model | None) -> None:
        if must_sample and model and model.temperature == 0:
            notice("Warning: at temperature 0 every chain comes out the same. Raise model.temperature.")
        if selection.similarity == "embeddings":
            load_embeddings(selection.embeddings)

    return with_traits(select, Traits(features={"ensemble": 1}, needs_model=False, loaders=(load,)))
