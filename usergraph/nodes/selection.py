"""Choosing among the turns that several strategies wrote."""

import math
import operator
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

from langgraph.runtime import Runtime
from pydantic import BaseModel, ConfigDict, PositiveInt

from usergraph.models.embeddings import DEFAULT_EMBEDDINGS, load_embeddings
from usergraph.models.model import Model
from usergraph.nodes import selectors
from usergraph.nodes.base.channels import with_kept_entries
from usergraph.nodes.base.context import Context
from usergraph.nodes.base.hooks import Function, Hook, load_hook
from usergraph.nodes.base.state import Node, TurnState
from usergraph.nodes.base.traits import with_traits
from usergraph.schema.errors import InputError, SimulatorError
from usergraph.support.console import print_notice
from usergraph.support.validation import suggest_name


class Selection(BaseModel):
    """The options for choosing among candidates. `similarity`, `ngrams` and `embeddings` are `consistency`'s.

    `selector` is `consistency`, `majority`, `model`, or a function from the candidates to a score for each.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    selector: Function = "consistency"
    similarity: Literal["ngrams", "embeddings"] = "ngrams"
    ngrams: PositiveInt = 1
    embeddings: str = DEFAULT_EMBEDDINGS


class EnsembleState(TurnState, total=False):
    """A turn's state, with `failures`: the error message of each member that failed, by its name."""

    failures: Annotated[dict[str, str], operator.or_]


def turn_selector(names: list[str], selection: Selection, *, must_sample: bool, share_memory: bool) -> Node:
    """A node that passes on the highest-scoring turn of the nested strategies `names`. A tie goes to the first.

    With `share_memory`, every member gets a copy of the winner's memory. `must_sample` warns at temperature 0.
    """
    selector = _load_selector(selection)

    async def select(state: EnsembleState, runtime: Runtime[Context]) -> dict[str, Any]:
        """Return the best candidate's turn, with all scores in `details`. Raises SimulatorError if there is none."""
        turns = {name: state["nested_turns"][name] for name in names if name in state["nested_turns"]}
        if not turns:
            raise SimulatorError(state["failures"][names[0]])
        candidates = [{"member": name, "utterance": "", "details": {}, **turn} for name, turn in turns.items()]
        scores = _validated_scores(await selector(deepcopy(candidates), state=state, runtime=runtime), len(candidates))
        chosen = list(turns)[scores.index(max(scores))]
        scored = [
            {"member": each["member"], "utterance": each["utterance"], "score": score, **each["details"]}
            for each, score in zip(candidates, scores, strict=True)
        ]
        failures = {"failures": state["failures"]} if state["failures"] else {}
        shared = {name: deepcopy(state["memory"][chosen]) for name in names} if share_memory else {}
        details = {"chosen": chosen, "candidates": scored} | failures
        return {**turns[chosen], "memory": with_kept_entries(state["memory"], **shared), "details": details}

    def load(model: Model | None) -> None:
        """Load the embeddings if they are needed, and warn if members that must differ run at temperature 0."""
        if must_sample and model and model.temperature == 0:
            print_notice(
                "Warning: at temperature 0, or with penalty_alpha, every chain comes out the same. "
                "Raise model.temperature."
            )
        if selection.similarity == "embeddings":
            load_embeddings(selection.embeddings)

    return with_traits(select, replace(selector.traits, features={"ensemble": 1}, loaders=(load,)))


def _load_selector(selection: Selection) -> Hook:
    """The built-in or user's scoring function that `selection` names.

    Raises InputError for an unknown selector, or for options that it does not take.
    """
    built_in: Mapping[str, Callable[..., Any]] = {
        "consistency": partial(selectors.by_ngrams, longest=selection.ngrams)
        if selection.similarity == "ngrams"
        else partial(selectors.by_embeddings, embeddings=selection.embeddings),
        "majority": selectors.by_majority,
        "model": selectors.by_model,
    }
    given = selection.selector
    if given != "consistency" and (options := selection.model_dump(exclude_defaults=True, exclude={"selector"})):
        raise InputError(f"strategy.{min(options)}: it is an option of the selector `consistency` only.")
    if isinstance(given, str) and not given.startswith("python:"):
        if given not in built_in:
            hint = suggest_name(given, [*built_in, "python:module:attr"])
            raise InputError(f"strategy.selector: there is no `{given}`. {hint}")
        given = built_in[given]
    return load_hook(given, "selector", "candidates", "state", "runtime")


def _validated_scores(scores: Any, count: int) -> list[float]:
    """A selector's `scores` as floats. Raises SimulatorError unless they are `count` finite numbers."""
    try:
        numbers = [] if isinstance(scores, str | Mapping) else [float(score) for score in scores]
    except (TypeError, ValueError):
        numbers = []
    if len(numbers) != count or not all(map(math.isfinite, numbers)):
        raise SimulatorError(
            f"The selector should return a finite score for each of the {count} candidates, not {scores!r:.200}."
        )
    return numbers
