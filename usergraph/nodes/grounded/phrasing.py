"""The grounded user's nodes that put a move into words and verify them."""

from dataclasses import replace
from typing import Any

from langgraph.runtime import Runtime

from usergraph.language.typos import with_typos
from usergraph.nodes.base.context import Context
from usergraph.nodes.base.hooks import Function, Hook, load_hook
from usergraph.nodes.base.rewording import reworded
from usergraph.nodes.base.state import Node
from usergraph.nodes.base.traits import Traits, with_traits
from usergraph.nodes.grounded.manner import Manner
from usergraph.nodes.grounded.state import GroundedState
from usergraph.nodes.grounded.wording import add_opener, examples_of, template_of
from usergraph.reading.trimming import trim_draft
from usergraph.reading.verifier import UtteranceSpec, utterance_problems
from usergraph.schema.errors import SimulatorError
from usergraph.values.text import words

_EXAMPLES = 4
_BY_CODE = Traits(needs_model=False)


def move_phraser(manner: Manner | None = None, phraser: Function | None = None) -> Node:
    """A node that drafts the `utterance` for `move`: by the model, or by `phraser`, which gets the move."""
    usual = manner or Manner()
    if phraser is not None:
        return _custom_phraser(usual, load_hook(phraser, "phraser", "move", "examples", "state", "runtime"))

    async def phrase(state: GroundedState, runtime: Runtime[Context]) -> dict[str, Any]:
        """Return the model's rewording of the move's examples as `utterance`, with an opener before it.

        Without a persona, what the model adds beyond the move is trimmed off.
        """
        manner, spec = usual.of(state["goal"]), _current_spec(state)
        move, context, persona = state["move"], runtime.context, state["persona"] or manner.persona
        examples = examples_of(move, spec, manner, context, _EXAMPLES)
        about = " ".join([persona or "", *state["notes"]])
        text, raw = await reworded(examples, spec.before, about, context, terse=manner.terse)
        # What a persona adds is wanted. What a model adds unasked is mostly beside the point.
        text = text if persona else trim_draft(text, replace(spec, planned=move.acts), context.ontology)
        said = add_opener(text, move, manner, context, state["_anger"])
        return {"_copied": words(text) in map(words, examples), "raw": raw, "utterance": said}

    return phrase


def _custom_phraser(usual: Manner, own: Hook) -> Node:
    """A node that drafts the `utterance` by calling the user's function `own` with the move and examples of it."""

    async def phrase(state: GroundedState, runtime: Runtime[Context]) -> dict[str, Any]:
        """Return the text of the user's phraser as `utterance`. Raises SimulatorError if it is not a string."""
        move, context, manner = state["move"], runtime.context, usual.of(state["goal"])
        bare = examples_of(move, _current_spec(state), manner, context, _EXAMPLES)
        examples = [add_opener(example, move, manner, context, state["_anger"]) for example in bare]
        text = await own(move.model_copy(deep=True), examples=list(examples), state=state, runtime=runtime)
        if not isinstance(text, str):
            raise SimulatorError(f"The phraser should return a string, not {type(text).__name__}.")
        return {"_copied": words(text) in map(words, examples), "raw": text, "utterance": text.strip()}

    return with_traits(phrase, own.traits)


def verifier(manner: Manner | None = None) -> Node:
    """A node that checks `utterance` against `move`. One that misses a part, or says more, is moved to `rejected`."""
    usual = manner or Manner()

    async def verify(state: GroundedState, runtime: Runtime[Context]) -> dict[str, Any]:
        """Return the `utterance` if it passes, with any typos added. If not, empty it and add the draft to `rejected`.

        It fails if it is empty, does not say just the move, or repeats the user's last turn.
        """
        text, rejected = state["utterance"], state["rejected"]
        found = utterance_problems(text, _current_spec(state), runtime.context.ontology) if text else ["says nothing"]
        if any(turn.speaker == "user" and words(turn.text) == words(text) for turn in state["history"][-2:]):
            found.append("repeats the last turn")
        if found:
            return {"utterance": "", "rejected": [*rejected, {"text": text, "problems": found}]}
        details = {"copied": state.get("_copied", False), **({"rejected": rejected} if rejected else {})}
        said = _add_typos(text, state, usual, runtime.context)
        return {"utterance": said, "source": "retry" if rejected else "model", "details": details}

    return with_traits(verify, _BY_CODE)


def template_phraser(manner: Manner | None = None) -> Node:
    """A node that writes the `utterance` for `move` from the built-in wordings, without a model."""
    usual = manner or Manner()

    async def template(state: GroundedState, runtime: Runtime[Context]) -> dict[str, Any]:
        """Return the move's template as `utterance`, with an opener and any typos.

        For a move of the user's planner, what the verifier finds wrong goes into `details` as `unverified`.
        """
        move, context, manner = state["move"], runtime.context, usual.of(state["goal"])
        text = add_opener(
            template_of(move, _current_spec(state), manner, context), move, manner, context, state["_anger"]
        )
        details: dict[str, Any] = {"rejected": state["rejected"]} if state["rejected"] else {}
        # The templates were made for the built-in planner's moves, and may miss a part of another's.
        is_foreign = "proposed" in state["details"] and move.number is None
        if is_foreign and (found := utterance_problems(text, _current_spec(state), context.ontology)):
            details["unverified"] = found
        return {"utterance": _add_typos(text, state, usual, context), "source": "template", "details": details}

    return with_traits(template, _BY_CODE)


def _current_spec(state: GroundedState) -> UtteranceSpec:
    """The spec of what is to be said, with the acts of `move` as it is now, since a node may have changed it."""
    return replace(state["_brief"], planned=state["move"].planned)


def _add_typos(text: str, state: GroundedState, usual: Manner, context: Context) -> str:
    """`text` with typos if the manner asks for them, and else as it is. No typo changes what the verifier finds."""
    if not usual.of(state["goal"]).typos:
        return text
    spec = _current_spec(state)
    faults = utterance_problems(text, spec, context.ontology)
    return with_typos(text, context.rng, lambda tried: utterance_problems(tried, spec, context.ontology) == faults)
