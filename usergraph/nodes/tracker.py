"""The LLM state tracker: each exchange is read into a form, and the form into the state."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from usergraph.evaluation.metrics.belief import Belief, DomainBelief
from usergraph.nodes.base.context import Context, fill_form, model_of
from usergraph.nodes.base.forms import field_name, field_text, make_form, mentioned_values, one_of, ontology_spelling
from usergraph.prompts.builder import render_prompt, transcript
from usergraph.reading import cues
from usergraph.schema.dialogue import Turn
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology

_EARLIER_TURNS = 2
_ABOUT = "What the latest lines of the conversation say."
_ABOUT_BOOKING = re.compile(r"\b(?:book|reserv|referen|confirm|order)", re.IGNORECASE)


class _FormField(NamedTuple):
    """One field of the tracker's form: a slot that the user wants or was told, or whether a domain is booked."""

    domain: str
    part: Literal["wants", "told", "booked"]
    slot: str = ""

    @property
    def name(self) -> str:
        """The field's name in the form: its domain, part and slot joined by underscores."""
        return field_name(*self)


async def update_belief(belief: Belief, goal: Goal, history: Sequence[Turn], context: Context) -> Belief:
    """`belief` as the model updates it from the last two turns of `history`. The given one is not changed.

    A model with structured output fills in every field freely. A local one is too small for that: it names the topic,
    and then chooses for each field among the ontology's values that the exchange mentions.
    """
    latest = history[-2:]
    prompt = render_prompt("track", earlier=transcript(history[-2 - _EARLIER_TURNS : -2]), latest=transcript(latest))
    fields = list(dict.fromkeys(_form_fields(goal, context.ontology)))
    types: dict[_FormField, Any] = {field: _free_answer_type(field, context.ontology) for field in fields}
    if model_of(context).only_chooses:
        options = {field: found for field in fields if (found := _candidate_values(field, latest, context.ontology))}
        if len(domains := dict.fromkeys(field.domain for field in options)) > 1:
            topic = await fill_form(context, prompt, make_form({"topic": one_of(list(domains))}, _ABOUT))
            options = {field: found for field, found in options.items() if field.domain == dict(topic)["topic"]}
        types = {field: one_of(found) | None for field, found in options.items()}
    if not types:
        return belief
    form = await fill_form(context, prompt, make_form({field.name: kind for field, kind in types.items()}, _ABOUT))
    belief = belief.model_copy(deep=True)
    for field in types:
        if value := field_text(getattr(form, field.name)):
            held = belief.domains.setdefault(field.domain, DomainBelief())
            if field.part == "booked":
                held.booked = held.booked or value == "yes"
            else:
                getattr(held, field.part)[field.slot] = ontology_spelling(
                    field.domain, field.slot, value, context.ontology
                )
    return belief


def _form_fields(goal: Goal, ontology: Ontology) -> Iterator[_FormField]:
    """Yield each task's form fields: informable or given slots, requested slots, and `booked` if it has a booking."""
    for task in goal.tasks:
        known = ontology.domains[task.domain].slots if task.domain in ontology.domains else {}
        slots = [*(name for name, slot in known.items() if slot.informable), *dict(task.values())]
        yield from (_FormField(task.domain, "wants", slot) for slot in slots)
        yield from (_FormField(task.domain, "told", slot) for slot in task.requests)
        if task.booking:
            yield _FormField(task.domain, "booked")


def _free_answer_type(field: _FormField, ontology: Ontology) -> Any:
    """The field's type for a model that answers freely: optional yes or no if it is boolean, else optional text."""
    is_boolean = field.part == "booked" or ontology.slot(field.domain, field.slot).kind == "boolean"
    return (one_of(["yes", "no"]) if is_boolean else str) | None


def _candidate_values(field: _FormField, latest: Sequence[Turn], ontology: Ontology) -> list[str]:
    """The values that a model may choose for the field, going by what the `latest` turns mention. May be empty.

    They come from the user's turns for `wants`, and else from the bot's. A named boolean gets "yes" and "no", `booked`
    "yes" after talk of booking, and a requested free-text slot "given" if either speaker names it.
    """
    speaker = "user" if field.part == "wants" else "system"
    text = " ".join(turn.text for turn in latest if turn.speaker == speaker)
    if field.part == "booked":
        return ["yes"] if _ABOUT_BOOKING.search(text) else []
    slot = ontology.slot(field.domain, field.slot)
    naming = re.compile(cues.slot_name_pattern(field.slot, slot), re.IGNORECASE)
    if slot.kind == "boolean":
        return ["yes", "no"] if naming.search(text) else []
    if field.part == "told" and slot.kind == "text" and not slot.values and not slot.pattern:
        # Nothing is known of this slot's values, so all that can be asked is whether one was given.
        return ["given"] if any(naming.search(turn.text) for turn in latest) else []
    return mentioned_values(field.domain, field.slot, text, ontology)
