"""The model's first job: the service, the intent, and the values that the latest exchange gives or asks for."""

import random
import re
from collections.abc import Iterator, Sequence

from langgraph.runtime import Runtime

from usergraph.agents.blackboard.board import Board, Symbols, Values
from usergraph.language.generation import BY_KIND
from usergraph.language.rules.sentences import split
from usergraph.language.rules.topics import Situation
from usergraph.models.model import Call, FormError
from usergraph.nodes.context import Context, complete, fill_form, model_of
from usergraph.nodes.forms import make_form, mentioned, one_of
from usergraph.prompts.builder import fill, one_line, transcript
from usergraph.prompts.moves import neutral_wording
from usergraph.schema.dialogue import DONT_CARE, Act, Turn
from usergraph.schema.errors import SetupError
from usergraph.schema.move import Move
from usergraph.schema.ontology import Ontology
from usergraph.support.validation import nearest

_MOST_LISTED = 5
_LONGEST_ANSWER = 48
_NO_VALUE = ("", "none", "null", "unknown")


async def track(board: Board, runtime: Runtime[Context]) -> Board:
    context, ontology = runtime.context, runtime.context.ontology
    service, intent = await _intent(board["window"], board["memory"] or Symbols(), context)
    slots = ontology.slots(service)
    shown = {n: ", ".join(s.values) if 0 < len(s.values) <= _MOST_LISTED else "" for n, s in slots.items()}
    examples, latest = list(_examples(service, ontology)), transcript(board["window"][-2:])
    prompt = fill("board_state", service=service, slots=shown, examples=examples, latest=latest)
    written = (await complete(context, Call(prompt, "STATE:", max_tokens=_LONGEST_ANSWER, lines=1))).text
    proposed: Values = {}
    requested = []
    for name, value in re.findall(r"([^=;]+)=([^=;]*)", written.strip().removeprefix("STATE:").partition("\n")[0]):
        slot, value = nearest(name.strip().replace("_", " "), slots, 0.8), value.strip(" .\"'`")
        if slot and value == "?":
            requested.append(slot)
        elif slot and slots[slot].informable and value.lower() not in _NO_VALUE:
            listed = mentioned(service, slot, value, ontology) if slots[slot].kind != "date" else []
            proposed[slot] = DONT_CARE if value.lower() == "any" else next(iter(listed), value)
    return {"service": service, "intent": intent, "proposed": proposed, "requested": requested}


async def _intent(window: Sequence[Turn], before: Symbols, context: Context) -> tuple[str, str]:
    """A local model chooses only among the service in hand and those that the customer's last line points to."""
    ontology, services = context.ontology, list(context.ontology.domains)
    if not services:
        raise SetupError("The blackboard has no domain to serve. Give --ontology, or keep schema.json beside SGD.")
    if model_of(context).only_chooses:
        sentences = split(window[-1].text, ontology)
        named = [name for name in services if any(Situation.names(s, ontology, name) for s in sentences)]
        services = named or ([before.service] if before.service else services)
    options = {
        intent if name in intent or not services[1:] else f"{intent} {name}": (name, intent)
        for name in services
        for intent in ontology.domains[name].intents or [""]
    }
    options = {label.strip() or pair[0]: pair for label, pair in options.items()}
    picked = None
    if len(options) > 1:
        prompt = fill("board_intent", options=list(options), latest=transcript(window))
        try:
            picked = dict(await fill_form(context, prompt, make_form({"intent": one_of(list(options))}, "The intent.")))
        except FormError:
            return (before.service, before.intent) if before.service else next(iter(options.values()))
    return options.get(picked["intent"] if picked else "") or next(iter(options.values()))


def _examples(service: str, ontology: Ontology) -> Iterator[tuple[str, str]]:
    """Lines in this service's own slots, the same on every turn."""
    rng, slots = random.Random(service), ontology.slots(service)
    options = {name: slot.values or BY_KIND.get(slot.kind, []) for name, slot in slots.items() if slot.informable}
    wishes = [Act("inform", service, name, rng.choice(values)) for name, values in options.items() if values][:8]
    asked = [Act("request", service, name, "?") for name, slot in slots.items() if not slot.informable][:2]
    for acts in filter(None, [wishes[:2], asked, wishes[2:3], wishes[3:6], wishes[6:]]):
        said = neutral_wording(
            Move(name="request" if acts is asked else "inform", domain=service, acts=acts), ontology, rng
        )
        yield one_line(said), "; ".join(f"{act.slot} = {one_line(act.value)}" for act in acts)
