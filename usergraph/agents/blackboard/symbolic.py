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
from usergraph.values.comparing import same_value
from usergraph.values.index import as_table
from usergraph.values.mentions import is_recognisable, is_spottable, values_in
from usergraph.values.text import contains_phrase, words

_MIN_FUZZY_RATIO = 88
_MOST_RESULTS = 10


def recent_turns(history: Sequence[Turn], model: Model, tokens: int) -> list[Turn]:
    """Copies of the latest turns of `history` that fit in `tokens`. The last two are always kept.

    Each is first cut to its first `4 * tokens` characters, in case it alone is too long.
    """
    kept = [Turn(speaker=turn.speaker, text=turn.text[: 4 * tokens]) for turn in history]
    while kept[2:] and model.count_tokens(Call(" ".join(turn.text for turn in kept))) > tokens:
        kept.pop(0)
    return kept


def supported_values(
    proposed: Values, service: str, history: Sequence[Turn], ontology: Ontology, *, accepts: bool = False
) -> Values:
    """Those of `proposed`, the tracker's values by slot, that the customer has said or has accepted from the assistant.

    Any turn of `history` counts. `accepts` says that the last turn is known to accept what was offered: a value from
    any of the assistant's turns then passes.
    """

    def is_grounded(slot: str, value: str) -> bool:
        """Whether the user mentioned the value, or the assistant did and the user accepted it."""
        return any(
            _is_mentioned(turn.text, service, slot, value, ontology)
            and (turn.speaker == "user" or accepts or _is_acceptance(answer))
            for turn, answer in zip_longest(history, history[1:])
        )

    return {slot: value for slot, value in proposed.items() if is_grounded(slot, value)}


def _is_mentioned(text: str, service: str, name: str, value: str, ontology: Ontology) -> bool:
    """Whether `text` states `value` for the slot `name`.

    Any indifference counts for `dontcare`, and naming the slot counts for a boolean. Free text may match fuzzily.
    """
    slot, said = ontology.slot(service, name), " ".join(words(text))
    if value == DONT_CARE:
        return stance_of(text).is_indifferent
    if slot.kind == "boolean":
        return name in slots_named(text, ontology, service)
    if is_spottable(slot):
        found = values_in(text, service, name, ontology)
        return is_recognisable(service, name, value, ontology) and any(same_value(slot, each, value) for each in found)
    wanted = " ".join(words(value))
    return contains_phrase(text, value) or (
        5 < len(wanted) <= len(said) and fuzz.partial_ratio(wanted, said) >= _MIN_FUZZY_RATIO
    )


def _is_acceptance(answer: Turn | None) -> bool:
    """Whether the turn accepts what was offered. False for None."""
    return answer is not None and stance_of(answer.text).accepts


def execute_by_rules(board: Board, ontology: Ontology, database: Database) -> Board:
    """A board update after entering the turn's values, and calling each method that is ready and has new arguments.

    With declared intents only the turn's own is tried, and a transaction sets `is_due` until the user confirms it.
    Without them, a service is searched, and booked as soon as its `booking` slots are known.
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
        _record_call(symbols, intent, arguments, ontology, database)
    return {"memory": symbols, "state": symbols.state, "calls": calls, "missing": missing, "is_due": is_due}


def rows_for(service: str, method: str, arguments: Values, ontology: Ontology, database: Database) -> list[Row]:
    """The first ten rows that match a method's arguments.

    For a service without a database, a transaction gives its arguments as the one row, and a search gives none.
    """
    if service not in database:
        return [arguments] * intents_of(service, ontology)[method].transaction
    return _matching_rows(service, arguments, ontology, database)


def _matching_rows(service: str, arguments: Values, ontology: Ontology, database: Database) -> list[Row]:
    """The first ten rows of the service's table that match `arguments`."""
    found = as_table(database.get(service, [])).matching(arguments, ontology.slots(service))
    return list(islice(found, _MOST_RESULTS))


def _record_call(symbols: Symbols, intent: Intent, arguments: Values, ontology: Ontology, database: Database) -> None:
    """Store the call's results in `symbols`, drop the old reference, and set one if a transaction succeeds.

    It succeeds if a row matches, or the service has no table. The reference is the first row's `ref`, or made up.
    """
    service = symbols.service
    rows = symbols.results[service] = _matching_rows(service, arguments, ontology, database)
    symbols.references.pop(service, None)
    if intent.transaction and (rows or service not in database):
        made_up = f"{derive_seed(service, *arguments.items()) % 10**8:08}"
        symbols.references[service] = rows[0].get("ref", made_up) if rows else made_up


def _is_go_ahead(board: Board, ontology: Ontology) -> bool:
    """Whether the bot's last reply asked for confirmation or offered to book, and the user has accepted."""
    if len(history := board["history"]) < 2:
        return False
    asked = read_utterance(history[-2].text, "system", ontology, Situation((board["service"],))).acts()
    return any(act.intent in ("confirm", "offerbook") for act in asked) and _is_acceptance(history[-1])
