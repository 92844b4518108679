"""A move in words, from examples that suit any domain."""

import random
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from rapidfuzz.distance import OSA
from ruamel.yaml import YAML

from usergraph.prompts.goals import listed, phrase
from usergraph.schema.act import Act
from usergraph.schema.dialogue import DONT_CARE
from usergraph.schema.move import Move
from usergraph.schema.ontology import Ontology, Slot
from usergraph.values.text import words

_NOUN = re.compile(r"\w*(?:ion|ment|[ae]nce|ity|ry|ing|al|(?<!s)s|info|price|weather|complaint|support|problem|issue)")
_DAY = re.compile(r"(?:mon|tues|wednes|thurs|fri|satur|sun)day")


@cache
def wordings(name: str = "moves") -> dict[str, Any]:
    loaded: dict[str, Any] = YAML(typ="safe", pure=True).load(Path(__file__).parent / "text" / f"{name}.yaml")
    return loaded


def neutral_wording(move: Move, ontology: Ontology, rng: random.Random, *, terse: bool = False) -> str:
    """One sentence for each part of the move."""
    frames = wordings()["terse" if terse else "frames"]
    sentences = [fill_in(rng.choice(frames[frame]), values) for frame, values in _parts(move, ontology)]
    sentences = sentences if terse else [text[0].upper() + text[1:] for text in sentences]
    return (". " if terse else " ").join(sentences).replace("?.", "?")


def with_lead(body: str, move: Move, rng: random.Random, *, hurried: bool = False) -> str:
    is_social = move.lead in ("greet", "next", "thanks", "accept", "regret", "none")
    lead = rng.choice(wordings()["hurry"] if hurried and is_social else wordings()["leads"][move.lead])
    if move.chosen:
        lead = fill_in(lead, {"name": move.chosen.value})
        lead = lead[0].upper() + lead[1:]
    if lead.endswith((",", ":")) and not re.match(r"I\b", body):
        body = body[0].lower() + body[1:]
    return f"{lead} {body}".strip()


def fill_in(frame: str, values: dict[str, str]) -> str:
    """The values go in as text, braces and all. The grammar around them is put right."""
    text = re.sub(r"\{([^{}]+)\}", lambda blank: values.get(blank[1].strip().lower(), blank[0]), frame)
    text = re.sub(
        r"\b([Aa])n? (?=(\w+))", lambda m: m[1] + ("n " if _is_vowel(m[2]) else " ") if m[2] != "and" else m[0], text
    )
    text = re.sub(r"\b1 (night|ticket|star|day|seat)s\b", r"1 \1", text.replace("the the ", "the "))
    return re.sub(r",? +(?=[.,?])|, *$", "", " ".join(re.sub(r"\b1 people\b", "1 person", text).split()))


def spoken(slot: Slot, value: str) -> str:
    """A value as people write it: "Friday", and "concert hall" for `concerthall`."""
    if _DAY.fullmatch(value):
        return value.capitalize()
    spaced = (other for other in slot.synonyms.get(value, []) if " " in other)
    return next((other for other in spaced if OSA.distance(other.replace(" ", ""), value.replace(" ", "")) < 2), value)


def slot_name(name: str, slot: Slot) -> str:
    """What to call a slot when asking for it: its first other name, if that spells the name out or is a noun for it."""
    first = slot.names[0] if slot.names else name
    is_clearer = first.startswith(f"{name} ") or (
        slot.cues and (slot.kind != "date" and name.split()[-1] not in first.split() and not name.startswith(first))
    )
    return first if is_clearer else name.replace("_", " ")


def _is_vowel(word: str) -> bool:
    return bool(re.match(r"(?i)(?!eu|uni|one\b)[aeiou]|8|1[18]\b", word))


def _parts(move: Move, ontology: Ontology) -> Iterator[tuple[str, dict[str, str]]]:
    known, intents = ontology.slots(move.domain), {act.intent for act in move.acts}
    informs = [act for act in move.acts if act.intent == "inform" and act.slot and act.slot != "intent"]
    wishes = [act for act in informs if act.value != DONT_CARE and act.slot in known]
    intent = next((act.value for act in move.acts if act.slot == "intent"), "")

    def names(acts: list[Act]) -> dict[str, str]:
        return {"slots": listed([slot_name(act.slot, ontology.slot(act.domain, act.slot)) for act in acts])}

    if waived := [act for act in informs if act.value == DONT_CARE]:
        yield "indifferent", names(waived)
    if facts := [act for act in informs if act.value != DONT_CARE and act.slot not in known]:
        yield "fact", {"details": " and my ".join(f"{act.slot.replace('_', ' ')} is {act.value}" for act in facts)}
    # The values that follow the act `book` are the booking's.
    split = next((place for place, act in enumerate(move.acts) if act.intent == "book"), len(move.acts))
    booked = [act for act in move.acts[split:] if act in wishes]
    wishes = [act for act in wishes if act not in booked]
    values = {"thing": move.domain.replace("_", " "), "intent": intent.replace("_", " ")}
    if move.name == "open":
        yield _opening(move, intent), values | {"details": details(wishes, ontology)}
    elif wishes and "shrug" in intents:
        yield "hedge", {"details": details(wishes, ontology)}
    elif move.name == "answer" and len(wishes) == 1 and _stands_alone(known[wishes[0].slot]):
        yield "bare", {"value": wishes[0].value}
    elif wishes:
        yield "proceed" if move.name == "book" else move.name, {"details": details(wishes, ontology)}
    if booked:
        yield "book", {"details": details(booked, ontology)}
    requests = [act for act in move.acts if act.intent == "request"]
    yes_or_no = [act for act in requests if ontology.slot(act.domain, act.slot).kind == "boolean"]
    for frame, acts in (("request", [act for act in requests if act not in yes_or_no]), ("whether", yes_or_no)):
        if acts:
            yield frame, names(acts)
    if move.name in ("confirm", "give_up", "goodbye") or ("shrug" in intents and not wishes):
        yield "shrug" if "shrug" in intents else move.name, {}


def _stands_alone(slot: Slot) -> bool:
    """Asked which size, nobody says "with size large"."""
    return slot.kind != "boolean" and slot.phrase in (None, "for {}", "called {}")


def _opening(move: Move, intent: str) -> str:
    if not intent:
        return "open"
    if not is_action(intent):
        return "about"
    return "act_on" if Act("inform", move.domain) in move.acts else "act"


def is_action(intent: str) -> bool:
    """Whether the intent begins with a verb, as "block card" does and "order status" does not."""
    first, *rest = words(intent) or [""]
    is_verb = first in wordings()["verbs"].split() or not (rest or _NOUN.fullmatch(first))
    return is_verb and rest[-1:] not in (["status"], ["history"], ["details"], ["policy"])


def is_business(domain: str) -> bool:
    """Whether the domain is who is being asked, as "pharmacy" is, rather than a thing that one can want."""
    return domain in wordings()["businesses"].split()


def details(acts: list[Act], ontology: Ontology) -> str:
    """ "in the north with 4 stars, parking and internet" """
    phrases = [phrase(ontology, a.domain, a.slot, spoken(ontology.slot(a.domain, a.slot), a.value)) for a in acts]
    had = [wording.removeprefix("with ") for wording in phrases if wording.startswith("with ")]
    lacked = [wording for wording in phrases if wording.startswith("without ")]
    others = [wording for wording in phrases if not wording.startswith(("with ", "without "))]
    last = [*([f"with {listed(had)}"] if had else []), *lacked]
    return " ".join(filter(None, [*others, " and ".join(last)]))
