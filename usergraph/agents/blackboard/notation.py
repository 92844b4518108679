"""The symbolic sequence that a tuned model reads and writes, in training and in use alike.

A turn is the service's schema, the dialogue's words, and then one line for each of: the user's acts, the intent, the
values that it sets, the slots that it asks for, the whole state, the call, its results, the action and the response.
Code writes the state and the results, and the model the rest.
"""

from collections.abc import Iterable, Mapping, Sequence

from usergraph.agents.blackboard.board import Symbols, Values
from usergraph.prompts.builder import one_line
from usergraph.schema.act import Act
from usergraph.schema.dialogue import Turn
from usergraph.schema.ontology import Intent, Ontology, Slot

NONE = "none"
NEXT_RESULT = "next result"
"""The call that moves on to the next row of the last results."""
HISTORY_TOKENS = 512
_MOST_VALUES_SHOWN = 6


def line(label: str, value: str) -> str:
    """The line `label: value`, with `none` for an empty value. The model is given `label:`, and writes the rest."""
    return f"{label}: {one_line(value) or NONE}\n"


def routing_lines(service_before: str, utterance: str) -> str:
    """The prompt from which the model picks the `service`: the previous service, and the user's utterance."""
    return line("so far", service_before) + line("user", utterance)


def context_lines(service: str, ontology: Ontology, window: Sequence[Turn]) -> str:
    """The lines before the model's first one: the service, its slots and methods, and the turns in `window`."""
    slots = ", ".join(_describe_slot(name, slot) for name, slot in ontology.slots(service).items())
    intents = [line("method", _signature(name, intent)) for name, intent in intents_of(service, ontology).items()]
    words = [line(turn.speaker, turn.text) for turn in window]
    return "".join([line("service", service), line("slots", slots), *intents, *words])


def intents_of(service: str, ontology: Ontology) -> dict[str, Intent]:
    """The service's intents by name. If it declares none: `find SERVICE`, and `book SERVICE` if it has `booking`."""
    domain = ontology.domains[service]
    searched = [name for name, slot in domain.slots.items() if slot.informable and name not in domain.booking]
    booking = {f"book {service}": Intent(required=domain.booking, optional=searched, transaction=True)}
    return domain.intents or {f"find {service}": Intent(optional=searched), **(booking if domain.booking else {})}


def results_text(symbols: Symbols, call: str) -> str:
    """The text of the `results` line: after a call, the rows left and the current one, as in `2 found; city=Paris`.

    The count includes the current row. If `call` is `none`, it has only that row's requested slots.
    """
    rows, place = symbols.results.get(symbols.service, []), symbols.offered.get(symbols.service, 0)
    row = rows[place] if place < len(rows) else {}
    if call == NONE:
        return write_values({slot: row[slot] for slot in symbols.requested if slot in row})
    return "; ".join(filter(None, [f"{max(len(rows) - place, 0)} found", write_values(row)]))


def write_values(values: Mapping[str, str]) -> str:
    """The slots and values as text, such as `city=Paris; travelers=2`. A semicolon in a value becomes a comma."""
    return "; ".join(f"{slot}={value.replace(';', ',')}" for slot, value in values.items())


def read_values(text: str) -> Values:
    """The slots and values of a line in the form of `write_values`. A part in any other form is left out."""
    pairs = (part.partition("=") for part in text.split(";"))
    return {slot.strip(): value.strip() for slot, _, value in pairs if slot.strip() and value.strip()}


def write_acts(acts: Iterable[Act]) -> str:
    """The acts as text, such as `offer fare=$20; request travelers; goodbye`."""
    return "; ".join(
        f"{act.intent} {act.slot}".strip() + (f"={act.value.replace(';', ',')}" if act.value else "") for act in acts
    )


def read_acts(text: str, service: str) -> list[Act]:
    """The acts of a line in the form of `write_acts`, each once."""
    acts = []
    for head, _, value in (part.strip().partition("=") for part in text.split(";")):
        intent, _, slot = head.partition(" ")
        acts += [Act(intent, service, slot.strip(), value.strip())] if intent not in ("", NONE) else []
    return list(dict.fromkeys(acts))


def _describe_slot(name: str, slot: Slot) -> str:
    """The slot's name, followed by its values as `(a|b)` if it has at most six and not all are numbers."""
    is_shown = 0 < len(slot.values) <= _MOST_VALUES_SHOWN and not all(map(str.isdigit, slot.values))
    return f"{name} ({'|'.join(slot.values)})" if is_shown else name


def _signature(name: str, intent: Intent) -> str:
    """The intent as `name(required, slots)`, followed by `transaction` if it is one."""
    return f"{name}({', '.join(intent.required)}){' transaction' if intent.transaction else ''}"
