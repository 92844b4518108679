"""The modules that need no model: forget, the slot-value validator and the service executor."""

from collections.abc import Sequence
from itertools import islice, zip_longest

from rapidfuzz import fuzz

from usergraph.agents.blackboard.board import Board, Symbols, Values
from usergraph.agents.blackboard.notation import intents_of
from usergraph.models.model import Call, Model
from usergraph.reading.situation import Situation
from usergraph.reading.utterances import read_utterance, slots_named, stance_of
from usergraph.schema.database import Database, Row
from usergraph.schema.dialogue import DONT_CARE, Turn
from usergraph.schema.ontology import Intent, Ontology
from usergraph.support.seeds import derive_seed
from usergraph.values.comparing import same
from usergraph.values.index import as_table
from usergraph.values.mentions import is_listed, is_spottable, values_in
from usergraph.values.text import contains_phrase, words

_ALIKE = 88
_MOST_RESULTS = 10


def forget(history: Sequence[Turn], model: Model, tokens: int) -> list[Turn]:
    """The oldest words go first. The last exchange stays, cut short if it alone is too long."""
    kept = [Turn(speaker=turn.speaker, text=turn.text[: 4 * tokens]) for turn in history]
    while kept[2:] and model.count_tokens(Call(" ".join(turn.text for turn in kept))) > tokens:
        kept.pop(0)
    return kept


def validated(
    proposed: Values, service: str, history: Sequence[Turn], ontology: Ontology, *, accepts: bool = False
) -> Values:
    """The values that fit their slots, and that the customer has said or has accepted from the assistant.

    `accepts` says that the last turn is known to accept what was offered.
    """

    def is_grounded(slot: str, value: str) -> bool:
        return any(
            _mentions(turn.text, service, slot, value, ontology)
            and (turn.speaker == "user" or accepts or _accepts(answer))
            for turn, answer in zip_longest(history, history[1:])
        )

    return {slot: value for slot, value in proposed.items() if is_grounded(slot, value)}


def _mentions(text: str, service: str, name: str, value: str, ontology: Ontology) -> bool:
    slot, said = ontology.slot(service, name), " ".join(words(text))
    if value == DONT_CARE:
        return stance_of(text).is_indifferent
    if slot.kind == "boolean":
        return name in slots_named(text, ontology, service)
    if is_spottable(slot):
        found = values_in(text, service, name, ontology)
        return is_listed(service, name, value, ontology) and any(same(slot, each, value) for each in found)
    wanted = " ".join(words(value))
    return contains_phrase(text, value) or (5 < len(wanted) <= len(said) and fuzz.partial_ratio(wanted, said) >= _ALIKE)


def _accepts(answer: Turn | None) -> bool:
    return answer is not None and stance_of(answer.text).accepts


def execute(board: Board, ontology: Ontology, database: Database) -> Board:
    """Enter the turn's values, and call the intent's method once it has all that it needs and something is new.

    Without declared intents, a service is searched, and booked as soon as its `booking` slots are known.
    """
    service, symbols = board["service"], board["memory"].model_copy(deep=True)
    symbols.service, symbols.intent, symbols.requested = service, board["intent"], board["requested"]
    held = symbols.state[service] = symbols.state.get(service, {}) | board["proposed"]
    values, domain = {slot: value for slot, value in held.items() if value != DONT_CARE}, ontology.domains[service]
    intents = intents_of(service, ontology)
    if domain.intents:
        intents = {symbols.intent: intents[symbols.intent]}
    elif values.keys().isdisjoint(domain.booking):
        intents.pop(f"book {service}", None)
    calls, missing, is_due = [], [], False
    for method, intent in intents.items():
        arguments = {slot: values[slot] for slot in (*intent.required, *intent.optional) if slot in values}
        missing = [slot for slot in intent.required if slot not in values]
        if missing or symbols.called.get(method) == arguments:
            continue
        if is_due := intent.transaction and bool(domain.intents) and not _is_go_ahead(board, ontology):
            continue
        symbols.called[method] = arguments
        calls.append({"name": method, "arguments": arguments})
        _call(symbols, intent, arguments, ontology, database)
    return {"memory": symbols, "state": symbols.state, "calls": calls, "missing": missing, "is_due": is_due}


def rows_for(service: str, method: str, arguments: Values, ontology: Ontology, database: Database) -> list[Row]:
    """What a method returns: the matching rows. A transaction without a database succeeds, and gives its arguments."""
    if service not in database:
        return [arguments] * intents_of(service, ontology)[method].transaction
    return _results(service, arguments, ontology, database)


def _results(service: str, arguments: Values, ontology: Ontology, database: Database) -> list[Row]:
    found = as_table(database.get(service, [])).matching(arguments, ontology.slots(service))
    return list(islice(found, _MOST_RESULTS))


def _call(symbols: Symbols, intent: Intent, arguments: Values, ontology: Ontology, database: Database) -> None:
    service = symbols.service
    rows = symbols.results[service] = _results(service, arguments, ontology, database)
    symbols.references.pop(service, None)
    if intent.transaction and (rows or service not in database):
        made_up = f"{derive_seed(service, *arguments.items()) % 10**8:08}"
        symbols.references[service] = rows[0].get("ref", made_up) if rows else made_up


def _is_go_ahead(board: Board, ontology: Ontology) -> bool:
    if len(history := board["history"]) < 2:
        return False
    asked = read_utterance(history[-2].text, "system", ontology, Situation((board["service"],))).acts()
    return any(act.intent in ("confirm", "offerbook") for act in asked) and _accepts(history[-1])
