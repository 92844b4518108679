"""The prompted blackboard's tracker: it finds the service, the intent, and the values given or asked for."""

from collections.abc import Iterator, Sequence
from typing import Any

from langgraph.runtime import Runtime

from usergraph.agents.blackboard.board import Board, Symbols, Values
from usergraph.models.model import FormError
from usergraph.nodes.base.context import Context, fill_form, model_of
from usergraph.nodes.base.forms import field_name, field_text, make_form, one_of, ontology_spelling
from usergraph.prompts.builder import render_prompt, transcript
from usergraph.reading.situation import Situation
from usergraph.reading.utterances import domains_named, read_utterance
from usergraph.schema.dialogue import DONT_CARE, Turn
from usergraph.schema.errors import SetupError
from usergraph.schema.ontology import Ontology
from usergraph.values.mentions import find_mentions, is_spottable
from usergraph.values.text import capitalised_names, words

_ABOUT = "What the latest lines of the conversation say."
_MOST_SPANS = 12
TrackedSlots = tuple[Values, list[str]]


async def track(board: Board, runtime: Runtime[Context]) -> Board:
    """A board update with the `service`, `intent`, `proposed` and `requested` of the latest exchange.

    `proposed` is the values given, by slot, as yet unchecked, and `requested` the slots that the user asks about. Both
    are empty if the model's form is unusable.
    """
    context, window = runtime.context, board["window"]
    service, intent = await _choose_intent(window, board["memory"], context)
    try:
        proposed, requested = await (_track_by_choosing if model_of(context).only_chooses else _track_by_writing)(
            service, window, context
        )
    except FormError:
        proposed, requested = {}, []
    return {"service": service, "intent": intent, "proposed": proposed, "requested": requested}


async def _track_by_writing(service: str, window: Sequence[Turn], context: Context) -> TrackedSlots:
    """`(values given by slot, slots asked about)`, from a form that the model fills in freely."""
    ontology, slots = context.ontology, context.ontology.slots(service)
    wishes = {field_name(name, "value"): name for name, slot in slots.items() if slot.informable}
    types: dict[str, Any] = dict.fromkeys(wishes, str | None)
    types["asks"] = list[one_of(list(slots) or [""])] | None  # type: ignore[misc]
    prompt = render_prompt("board_state", service=service, slots=[], latest=transcript(window))
    form = dict(await fill_form(context, prompt, make_form(types, _ABOUT)))
    given = {slot: field_text(form[name]) for name, slot in wishes.items()}
    proposed = {slot: ontology_spelling(service, slot, value, ontology) for slot, value in given.items() if value}
    return proposed, [slot for slot in form["asks"] or [] if slot]


async def _track_by_choosing(service: str, window: Sequence[Turn], context: Context) -> TrackedSlots:
    """`(values given by slot, slots asked about)`, for a local model, which can only choose among options.

    Code finds the requests and the spans that could be values. The model picks a slot where a span fits several.
    """
    ontology, slots = context.ontology, context.ontology.slots(service)
    spans = list(
        {text: fits for turn in window[-2:] for text, fits in _candidate_spans(turn, service, ontology)}.items()
    )
    spans = spans[-_MOST_SPANS:]
    heard = read_utterance(window[-1].text, "user", ontology, Situation((service,), is_closed=True)).acts()
    plain = {act.slot: act.value for act in heard if act.intent == "inform" and act.value in (DONT_CARE, "yes", "no")}
    proposed = {slot: value for slot, value in plain.items() if slot in slots}
    if open_ := {field_name("slot of", text): one_of(list(fits)) for text, fits in spans if len(fits) > 1}:
        wanted = [name for name, slot in slots.items() if slot.informable]
        prompt = render_prompt("board_state", service=service, slots=wanted, latest=transcript(window[-2:]))
        open_ = dict(await fill_form(context, prompt, make_form(open_, _ABOUT)))
    for text, fits in spans:
        slot = open_.get(field_name("slot of", text)) or next(iter(fits))
        proposed |= {slot: fits[slot]} if slot in fits else {}
    return proposed, [act.slot for act in heard if act.intent == "request" and act.slot in slots]


def _candidate_spans(turn: Turn, service: str, ontology: Ontology) -> Iterator[tuple[str, Values]]:
    """Yield `(words, {slot: value})` for each span of the turn that could be a value of the service's informable slots.

    A capitalised name in which no value is spotted is offered to every free-text slot.
    """
    slots = {name: slot for name, slot in ontology.slots(service).items() if slot.informable}
    for mention in find_mentions(tokens := words(turn.text), ontology):
        fits = {name: value for (domain, name), value in mention.readings.items() if domain == service != value}
        if fits := {name: value for name, value in fits.items() if name in slots}:
            yield " ".join(tokens[mention.start : mention.end]), fits
    free = [name for name, slot in slots.items() if not is_spottable(slot)]
    for name in capitalised_names(turn.text) if free else ():
        if not find_mentions(words(name), ontology):
            yield name, dict.fromkeys(free, name)


async def _choose_intent(window: Sequence[Turn], before: Symbols, context: Context) -> tuple[str, str]:
    """The `(service, intent)` that the model picks. Raises `SetupError` if the ontology has no domain.

    A local model chooses among the services that the user's last line names, or else keeps the current one. If the
    model's form is unusable, the previous pair stays.
    """
    ontology, services = context.ontology, list(context.ontology.domains)
    if not services:
        raise SetupError("The blackboard has no domain to serve. Give --ontology, or keep schema.json beside SGD.")
    if model_of(context).only_chooses:
        named = domains_named(window[-1].text, ontology)
        services = named or ([before.service] if before.service else services)
    options = {
        intent if name in intent or not services[1:] else f"{intent} {name}": (name, intent)
        for name in services
        for intent in ontology.domains[name].intents or [""]
    }
    options = {label.strip() or pair[0]: pair for label, pair in options.items()}
    picked = None
    if len(options) > 1:
        prompt = render_prompt("board_intent", options=list(options), latest=transcript(window))
        try:
            picked = dict(await fill_form(context, prompt, make_form({"intent": one_of(list(options))}, "The intent.")))
        except FormError:
            return (before.service, before.intent) if before.service else next(iter(options.values()))
    return options.get(picked["intent"] if picked else "") or next(iter(options.values()))
