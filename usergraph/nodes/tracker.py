"""The LLM state tracker: each exchange is read into a form, and the form into the state."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from usergraph.evaluation.metrics.belief import Belief, DomainBelief
from usergraph.nodes.base.context import Context, fill_form, model_of
from usergraph.nodes.base.forms import as_listed, entry, field_name, make_form, mentioned, one_of
from usergraph.prompts.builder import fill, transcript
from usergraph.reading import cues
from usergraph.schema.dialogue import Turn
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology

_EARLIER_TURNS = 2
_ABOUT = "What the latest lines of the conversation say."
_ABOUT_BOOKING = re.compile(r"\b(?:book|reserv|referen|confirm|order)", re.IGNORECASE)


class _Blank(NamedTuple):
    domain: str
    part: Literal["wants", "told", "booked"]
    slot: str = ""

    @property
    def name(self) -> str:
        return field_name(*self)


async def track(belief: Belief, goal: Goal, history: Sequence[Turn], context: Context) -> Belief:
    """`belief` after the last exchange of `history`.

    A model with structured output fills in every blank freely. A local one is too small for that: it names the topic,
    and then chooses for each blank among the ontology's values that the exchange mentions.
    """
    latest = history[-2:]
    prompt = fill("track", earlier=transcript(history[-2 - _EARLIER_TURNS : -2]), latest=transcript(latest))
    blanks = list(dict.fromkeys(_blanks(goal, context.ontology)))
    types: dict[_Blank, Any] = {blank: _open_type(blank, context.ontology) for blank in blanks}
    if model_of(context).only_chooses:
        options = {blank: found for blank in blanks if (found := _options(blank, latest, context.ontology))}
        if len(domains := dict.fromkeys(blank.domain for blank in options)) > 1:
            topic = await fill_form(context, prompt, make_form({"topic": one_of(list(domains))}, _ABOUT))
            options = {blank: found for blank, found in options.items() if blank.domain == dict(topic)["topic"]}
        types = {blank: one_of(found) | None for blank, found in options.items()}
    if not types:
        return belief
    form = await fill_form(context, prompt, make_form({blank.name: kind for blank, kind in types.items()}, _ABOUT))
    belief = belief.model_copy(deep=True)
    for blank in types:
        if value := entry(getattr(form, blank.name)):
            held = belief.domains.setdefault(blank.domain, DomainBelief())
            if blank.part == "booked":
                held.booked = held.booked or value == "yes"
            else:
                getattr(held, blank.part)[blank.slot] = as_listed(blank.domain, blank.slot, value, context.ontology)
    return belief


def _blanks(goal: Goal, ontology: Ontology) -> Iterator[_Blank]:
    for task in goal.tasks:
        known = ontology.domains[task.domain].slots if task.domain in ontology.domains else {}
        slots = [*(name for name, slot in known.items() if slot.informable), *dict(task.values())]
        yield from (_Blank(task.domain, "wants", slot) for slot in slots)
        yield from (_Blank(task.domain, "told", slot) for slot in task.requests)
        if task.booking:
            yield _Blank(task.domain, "booked")


def _open_type(blank: _Blank, ontology: Ontology) -> Any:
    is_boolean = blank.part == "booked" or ontology.slot(blank.domain, blank.slot).kind == "boolean"
    return (one_of(["yes", "no"]) if is_boolean else str) | None


def _options(blank: _Blank, latest: Sequence[Turn], ontology: Ontology) -> list[str]:
    speaker = "user" if blank.part == "wants" else "system"
    text = " ".join(turn.text for turn in latest if turn.speaker == speaker)
    if blank.part == "booked":
        return ["yes"] if _ABOUT_BOOKING.search(text) else []
    slot = ontology.slot(blank.domain, blank.slot)
    naming = re.compile(cues.naming(blank.slot, slot), re.IGNORECASE)
    if slot.kind == "boolean":
        return ["yes", "no"] if naming.search(text) else []
    if blank.part == "told" and slot.kind == "text" and not slot.values and not slot.pattern:
        # Nothing is known of this slot's values, so all that can be asked is whether one was given.
        return ["given"] if any(naming.search(turn.text) for turn in latest) else []
    return mentioned(blank.domain, blank.slot, text, ontology)
