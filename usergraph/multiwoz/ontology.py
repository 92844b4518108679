"""MultiWOZ's five domains as an `Ontology`: values from ConvLab's database, wording of our own."""

import json
import re
from functools import cache
from typing import Any

from usergraph.multiwoz.install import convlab_root
from usergraph.multiwoz.names import BOOKING_SLOTS, to_database
from usergraph.schema.ontology import Domain, Ontology, Slot

_CONTACT = ("name", "area", "address", "phone", "postcode")
_JOURNEY = ("departure", "destination", "leave at", "arrive by")
_SLOTS = {
    "attraction": (*_CONTACT, "type", "entrance fee", "choice"),
    "hotel": (*_CONTACT, "type", "price range", "stars", "parking", "internet", "choice", "ref"),
    "restaurant": (*_CONTACT, "food", "price range", "choice", "ref"),
    "taxi": (*_JOURNEY, "car type", "phone"),
    "train": (*_JOURNEY, "day", "train id", "price", "duration", "choice", "ref"),
}
_MONEY = r"\d+(?:\.\d+)? (?:pounds?|gbp)|£ \d+(?:\.\d+)?"
_NOT_A_CUISINE = (
    "a|an|any|of|the|that|this|what|which|some|their|for|and|or|with|good|great|same|serves?|serving|cheap|expensive"
)
_DEFINITIONS: dict[str, dict[str, Any]] = {
    "address": {},
    "area": {"names": ["part of town", "side of town", "location", "anywhere"]},
    "arrive by": {"kind": "time", "match": "at_most", "names": ["arrival time", "arrive"]},
    "car type": {"names": ["car"]},
    "choice": {"kind": "number", "pattern": "several|many|a few|a number of|lots|plenty"},
    "day": {"values": ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]},
    "duration": {"names": ["travel time"], "pattern": r"\d+ min(?:ute)?s?"},
    "entrance fee": {"names": ["fee", "admission"], "pattern": _MONEY},
    "food": {
        "names": ["cuisine", "type of food", "kind of food"],
        # A cuisine that the database lacks must still be heard, or the bot could not say that it has none.
        "pattern": rf"(?:(?<=serves )|(?<=serving )|(?<=serve ))(?!(?:{_NOT_A_CUISINE}) )[a-z]+(?: [a-z]+)?"
        r"(?= (?:food|cuisine))|(?:north|south|east)(?:ern)? (?:indian|european|african)",
    },
    "internet": {"kind": "boolean", "names": ["wifi", "wi fi"]},
    "leave at": {"kind": "time", "match": "at_least", "names": ["departure time", "leave"]},
    "parking": {"kind": "boolean"},
    "people": {
        "kind": "number",
        "names": ["number of people", "group", "party", "guests"],
        "synonyms": {"1": ["just me", "just myself", "just for me", "only me", "just for myself"]},
    },
    "phone": {"kind": "phone", "names": ["phone number", "contact number"], "pattern": r"\d{10,11}"},
    "postcode": {"kind": "code", "names": ["post code", "postal code"], "pattern": r"[a-z]{2}\d{2,3}[a-z]{2}"},
    "price": {"names": ["ticket price", "fare", "cost"], "pattern": _MONEY},
    "price range": {"names": ["price", "budget", "cost"]},
    "ref": {"kind": "code", "names": ["reference number"], "pattern": r"(?=[a-z]*\d)[a-z\d]{8}"},
    "stars": {"kind": "number", "names": ["star rating", "rating", "star"]},
    "stay": {"kind": "number", "names": ["number of nights", "nights"], "synonyms": {"1": ["single night"]}},
    "time": {"kind": "time"},
    "train id": {"kind": "code", "names": ["train number"], "pattern": r"tr\d{4}"},
}
_PHRASES = {
    "area": "in the {}",
    "arrive by": "arriving by {}",
    "day": "on {}",
    "departure": "from {}",
    "destination": "to {}",
    "food": "serving {} food",
    "leave at": "leaving after {}",
    "name": "called {}",
    "people": "for {} people",
    "price range": "in the {} price range",
    "stars": "with {} stars",
    "stay": "for {} nights",
    "time": "at {}",
    "type": "of the type {}",
}
_LEAVING = ["leave", "depart", "departure", "pick", "picked", "pickup"]
_ARRIVING = ["arrive", "arrival", "be there", "get there", "get me there", "be in", "be at", "reach", "get to", "drop"]
_CUES = {
    "arrive by": [*_ARRIVING, "by", "before", "later than"],
    "departure": [*_LEAVING, "from", "out of", "start"],
    "destination": [*_ARRIVING, "to", "into", "for", "go", "headed", "heading", "stop", "take you"],
    "leave at": [*_LEAVING, "after", "at", "around", "earlier than", "go"],
    "people": [
        "people",
        "person",
        "of us",
        "ticket",
        "seat",
        "adult",
        "guest",
        "passenger",
        "party of",
        "family of",
        "in my party",
        "for",
        "just",
    ],
    "stay": ["night", "day"],
}
_QUESTIONS = {
    "address": ["where is it", "where it is", "where are they"],
    "area": ["where in town"],
    "car type": ["vehicle"],
    "duration": ["how long", "length of"],
    "entrance fee": ["how much", "cost", "price", "entrance", "entry", "charge"],
    "people": ["how many people", "how many tickets", "how many seats", "how many guests"],
    "phone": ["phone", "telephone", "their number", "the number", "contact"],
    "postcode": ["zip code", "zip", "postal"],
    "price": ["how much"],
    "price range": ["how expensive", "how much"],
    "ref": ["reference", "confirmation", "booking number", "ref"],
    "stay": ["how many nights", "how many days", "how long"],
    "train id": ["the id", "its id", "trainid"],
    "type": ["what kind", "what sort", "hotel or", "or a hotel"],
}
_DOMAIN_NAMES = {
    "attraction": ["place to go", "places to go", "place to visit", "places to visit", "to do", "to see"],
    "hotel": ["place to stay", "places to stay", "somewhere to stay", "lodging", "accommodation", "room"],
    "restaurant": ["to eat", "to dine", "table", "dinner", "lunch", "dining"],
    "taxi": ["cab"],
}
_SYNONYMS = {
    "centre": ["center", "central", "downtown", "centrally"],
    "north": ["northern", "northside"],
    "south": ["southern", "southside"],
    "east": ["eastern", "eastside"],
    "west": ["western", "westside"],
    "cheap": ["inexpensive", "cheaply", "cheaper", "affordable"],
    "moderate": ["moderately", "mid range", "midrange", "mid priced"],
    "expensive": ["expensively", "upscale", "high end", "pricey"],
    "guesthouse": ["guest house"],
    "boat": ["boating"],
    "architecture": ["architectural"],
    "cinema": ["movie theater", "movie theatre"],
    "concerthall": ["concert hall"],
    "mutliple sports": ["multiple sports", "sports"],
    "nightclub": ["night club"],
    "swimmingpool": ["swimming pool", "pool"],
    "theatre": ["theater"],
    "gastropub": ["gastro pub"],
    "seafood": ["sea food"],
    "birmingham new street": ["birmingham"],
    "london kings cross": ["kings cross"],
    "london liverpool street": ["liverpool street", "london liverpool"],
    "stansted airport": ["stansted"],
}
_KIND_OF_PLACE = re.compile(r"^the | (restaurant|guest ?house|hotel|bed and breakfast)$")
_TOO_COMMON = {"a and b", "ask", "bridge", "j", "place"}


@cache
def ontology() -> Ontology:
    """The ontology of the five domains, built once. It installs ConvLab if need be, for the database's values."""
    data = convlab_root() / "data" / "multiwoz"
    columns = json.loads((data / "value_set.json").read_bytes())
    cars = json.loads((data / "db" / "taxi_db.json").read_bytes())
    places = [name for domain in ("attraction", "hotel", "restaurant") for name in columns[domain]["name"]]
    places += [f"{town} train station" for town in columns["train"]["departure"]]
    places += ["addenbrookes hospital", "parkside police station"]
    columns["taxi"] = {
        "departure": places,
        "destination": places,
        "car type": [
            f"{colour} {make}".strip() for colour in ["", *cars["taxi_colors"]] for make in cars["taxi_types"]
        ],
    }
    return Ontology(
        domains={
            domain: Domain(
                names=_DOMAIN_NAMES.get(domain, []),
                booking=list(BOOKING_SLOTS.get(domain, ())),
                slots={
                    name: _build_slot(name, columns[domain].get(to_database(name), []))
                    for name in (*names, *BOOKING_SLOTS.get(domain, ()))
                },
            )
            for domain, names in _SLOTS.items()
        }
    )


def _build_slot(name: str, column: list[str]) -> Slot:
    """The definition of the slot `name`: its wording from this file's tables, and its values from `column`.

    A code, phone number, time, duration or price lists no values, since it is recognised by its form.
    """
    definition = _DEFINITIONS.get(name, {})
    is_shaped = definition.get("kind") in ("code", "phone", "time") or name in ("duration", "price")
    values = [] if is_shaped else [value for value in column if value != "?"]
    synonyms = {value: _SYNONYMS[value] for value in values if value in _SYNONYMS}
    if name in ("name", "departure", "destination"):
        for value in values:
            shortened = {_KIND_OF_PLACE.sub("", value), value.replace("guest house", "guesthouse")}
            if shorter := sorted(shortened - {value} - _TOO_COMMON):
                synonyms[value] = shorter
    return Slot(
        **{
            "values": values,
            "synonyms": synonyms,
            "phrase": _PHRASES.get(name),
            "cues": _CUES.get(name, []),
            "questions": _QUESTIONS.get(name, []),
            "informable": name in _PHRASES or name in ("internet", "parking"),
            **definition,
        }
    )
