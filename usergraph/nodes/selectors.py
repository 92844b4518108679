"""The built-in ways to score candidate turns. The highest score wins."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from langgraph.runtime import Runtime
from pydantic import create_model

from usergraph.evaluation.metrics.consistency import consistency, ngram_similarities
from usergraph.models.embeddings import embed
from usergraph.nodes.base.context import Context, fill_form
from usergraph.nodes.base.forms import one_of
from usergraph.nodes.base.state import TurnState
from usergraph.prompts.builder import earlier_turns, one_line, render_prompt, transcript
from usergraph.prompts.goals import goal_as_prose
from usergraph.values.text import words

Candidates = Sequence[Mapping[str, Any]]


def by_ngrams(candidates: Candidates, *, longest: int) -> list[float]:
    """Each candidate's mean overlap with the others, in n-grams of up to `longest` words.

    The overlap of two is the n-grams that they share, over all that any candidate has.
    """
    return consistency(ngram_similarities([candidate["utterance"] for candidate in candidates], longest))


def by_embeddings(candidates: Candidates, *, embeddings: str) -> list[float]:
    """Each candidate's mean cosine to the others."""
    vectors = embed([candidate["utterance"] for candidate in candidates], embeddings)
    return consistency(vectors @ vectors.T)


def by_majority(candidates: Candidates) -> list[float]:
    """For each candidate, the share of all candidates with the same words and the same `leaving`."""
    votes = [(*(word for word in words(c["utterance"]) if word[0].isalnum()), c["leaving"]) for c in candidates]
    counts = Counter(votes)
    return [round(counts[vote] / len(votes), 6) for vote in votes]


async def by_model(candidates: Candidates, state: TurnState, runtime: Runtime[Context]) -> list[float]:
    """1 for the candidate that the model picks, and 0 for the others."""
    goal, numbers = state["goal"], [str(number) for number in range(1, len(candidates) + 1)]
    prompt = render_prompt(
        "select",
        goal=one_line(goal_as_prose(goal, runtime.context.ontology)),
        history=transcript([*earlier_turns(goal), *state["history"]]),
        candidates=[(one_line(each["utterance"]), each["leaving"] or each["gave_up"]) for each in candidates],
    )
    form = create_model("Choice", __doc__="The number of the best candidate.", best=(one_of(numbers), ...))
    best = dict(await fill_form(runtime.context, prompt, form))["best"]
    return [float(number == best) for number in numbers]
