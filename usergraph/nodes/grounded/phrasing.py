"""phrase, verify and template, as nodes."""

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
from usergraph.reading.trimming import trimmed
from usergraph.reading.verifier import UtteranceSpec, problems
from usergraph.schema.errors import SimulatorError
from usergraph.values.text import words

_EXAMPLES = 4
_BY_CODE = Traits(needs_model=False)


def move_phraser(manner: Manner | None = None, phraser: Function | None = None) -> Node:
    """A node that drafts the `utterance` for `move`: by the model, or by `phraser`, which gets the move."""
    usual = manner or Manner()
    if phraser is not None:
        return _own_phraser(usual, load_hook(phraser, "phraser", "move", "examples", "state", "runtime"))

    async def phrase(state: GroundedState, runtime: Runtime[Context]) -> dict[str, Any]:
        manner, brief = usual.of(state["goal"]), _brief(state)
        move, context, persona = state["move"], runtime.context, state["persona"] or manner.persona
        examples = examples_of(move, brief, manner, context, _EXAMPLES)
        about = " ".join([persona or "", *state["notes"]])
        text, raw = await reworded(examples, brief.before, about, context, terse=manner.terse)
        # What a persona adds is wanted. What a model adds unasked is mostly beside the point.
        text = text if persona else trimmed(text, replace(brief, planned=move.acts), context.ontology)
        said = add_opener(text, move, manner, context, state["_anger"])
        return {"_copied": words(text) in map(words, examples), "raw": raw, "utterance": said}

    return phrase


def _own_phraser(usual: Manner, own: Hook) -> Node:
    async def phrase(state: GroundedState, runtime: Runtime[Context]) -> dict[str, Any]:
        move, context, manner = state["move"], runtime.context, usual.of(state["goal"])
        bare = examples_of(move, _brief(state), manner, context, _EXAMPLES)
        examples = [add_opener(example, move, manner, context, state["_anger"]) for example in bare]
        text = await own(move.model_copy(deep=True), examples=list(examples), state=state, runtime=runtime)
        if not isinstance(text, str):
            raise SimulatorError(f"The phraser should return a string, not {type(text).__name__}.")
        return {"_copied": words(text) in map(words, examples), "raw": text, "utterance": text.strip()}

    return with_traits(phrase, own.traits)


def verifier(manner: Manner | None = None) -> Node:
    """A node that reads `utterance` back. One that does not say `move`, or says more, is moved to `rejected`."""
    usual = manner or Manner()

    async def verify(state: GroundedState, runtime: Runtime[Context]) -> dict[str, Any]:
        text, rejected = state["utterance"], state["rejected"]
        found = problems(text, _brief(state), runtime.context.ontology) if text else ["says nothing"]
        if any(turn.speaker == "user" and words(turn.text) == words(text) for turn in state["history"][-2:]):
            found.append("repeats the last turn")
        if found:
            return {"utterance": "", "rejected": [*rejected, {"text": text, "problems": found}]}
        details = {"copied": state.get("_copied", False), **({"rejected": rejected} if rejected else {})}
        said = _typed(text, state, usual, runtime.context)
        return {"utterance": said, "source": "retry" if rejected else "model", "details": details}

    return with_traits(verify, _BY_CODE)


def template_phraser(manner: Manner | None = None) -> Node:
    """A node that writes the `utterance` for `move` from the built-in wordings, without a model."""
    usual = manner or Manner()

    async def template(state: GroundedState, runtime: Runtime[Context]) -> dict[str, Any]:
        move, context, manner = state["move"], runtime.context, usual.of(state["goal"])
        text = add_opener(template_of(move, _brief(state), manner, context), move, manner, context, state["_anger"])
        details: dict[str, Any] = {"rejected": state["rejected"]} if state["rejected"] else {}
        # The templates were made for the built-in planner's moves, and may miss a part of another's.
        is_foreign = "proposed" in state["details"] and move.number is None
        if is_foreign and (found := problems(text, _brief(state), context.ontology)):
            details["unverified"] = found
        return {"utterance": _typed(text, state, usual, context), "source": "template", "details": details}

    return with_traits(template, _BY_CODE)


def _brief(state: GroundedState) -> UtteranceSpec:
    """What is to be said, even if a node has changed `move` since it was planned."""
    return replace(state["_brief"], planned=state["move"].planned)


def _typed(text: str, state: GroundedState, usual: Manner, context: Context) -> str:
    """A typo stays only if the move can still be read."""
    if not usual.of(state["goal"]).typos:
        return text
    brief = _brief(state)
    faults = problems(text, brief, context.ontology)
    return with_typos(text, context.rng, lambda tried: problems(tried, brief, context.ontology) == faults)
