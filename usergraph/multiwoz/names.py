"""MultiWOZ's four spellings of a slot.

usergraph says `price range` and `people`. The database says `pricerange`, the corpus's acts say `Price`, and
ConvLab's unified format says `book people`.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from usergraph.corpora.multiwoz import DATABASE_SLOTS
from usergraph.schema.act import Act

DOMAINS = ("attraction", "hotel", "restaurant", "taxi", "train")
BOOKING_SLOTS = {"hotel": ("day", "people", "stay"), "restaurant": ("day", "people", "time"), "train": ("people",)}

_TO_DATABASE = {ours: theirs for theirs, ours in DATABASE_SLOTS.items()}
_TO_CORPUS = {
    "address": "Addr",
    "arrive by": "Arrive",
    "car type": "Car",
    "departure": "Depart",
    "destination": "Dest",
    "duration": "Time",
    "entrance fee": "Fee",
    "leave at": "Leave",
    "open hours": "Open",
    "postcode": "Post",
    "price": "Ticket",
    "price range": "Price",
    "train id": "Id",
    "": "none",
}
_FROM_CORPUS = {theirs.lower(): ours for ours, theirs in _TO_CORPUS.items() if ours != "duration"}
_INTENTS = {"nooffer": "NoOffer", "nobook": "NoBook", "offerbook": "OfferBook", "offerbooked": "OfferBooked"}


def to_database(slot: str) -> str:
    """The database's name for our slot: `price range` becomes `pricerange`."""
    return _TO_DATABASE.get(slot, slot)


def from_database(slot: str) -> str:
    """Our name for the database's slot: `pricerange` becomes `price range`."""
    return DATABASE_SLOTS.get(slot, slot)


def to_unified(domain: str, slot: str) -> str:
    """The unified format's name for our slot: a booking slot such as `people` becomes `book people`."""
    return f"book {slot}" if slot in BOOKING_SLOTS.get(domain, ()) else slot


def from_unified(domain: str, slot: str) -> str:
    """Our name for the unified format's slot: `book people` becomes `people`, and a taxi's `type` `car type`."""
    return "car type" if (domain, slot) == ("taxi", "type") else slot.removeprefix("book ")


def to_corpus(act: Act) -> list[str]:
    """`act` in the corpus's spelling, such as `["Inform", "Hotel", "Price", "cheap"]`."""
    if act.domain == "general":
        return [act.intent, "general", "none", "none"]
    value = act.value or ("?" if act.intent == "request" else "none")
    slot = _TO_CORPUS.get(act.slot, act.slot.capitalize())
    return [_INTENTS.get(act.intent, act.intent.capitalize()), act.domain.capitalize(), slot, value]


def from_corpus(intent: str, domain: str, slot: str, value: str) -> Act:
    """Our `Act` for one in the corpus's spelling: the reverse of `to_corpus`.

    The corpus's domain `Booking`, which stands for whichever is being booked, stays as `booking`.
    """
    intent, domain, slot = intent.lower(), domain.lower(), slot.lower()
    slot = "duration" if (domain, slot) == ("train", "time") else _FROM_CORPUS.get(slot, slot)
    if (domain, intent) == ("booking", "inform"):
        intent = "offerbook"
    elif intent == "offerbooked":
        intent = "book"
    if slot in ("parking", "internet") and intent != "request" and value == "none":
        value = "yes"
    return Act(intent, domain, slot, "" if value in ("?", "none") else value)


def group_by_act(acts: Mapping[str, Iterable[Mapping[str, Any]]]) -> dict[str, list[list[str]]]:
    """The `categorical` acts as `{"Domain-Intent": [[slot, value], ...]}`.

    It replaces ConvLab's `reverse_da`, which the release lacks. We hand ConvLab corpus spellings, so none is converted.
    """
    grouped: dict[str, list[list[str]]] = {}
    for act in acts["categorical"]:
        grouped.setdefault(f"{act['domain']}-{act['intent']}", []).append([act["slot"], act["value"]])
    return grouped
