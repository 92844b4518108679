"""Whether an utterance says what was planned, and nothing else, as the customer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from usergraph.reading.drift import SURE, odds_of
from usergraph.reading.rules import english
from usergraph.reading.rules.acts import read
from usergraph.reading.rules.customer import AS_BEFORE
from usergraph.reading.rules.sentences import split
from usergraph.reading.situation import Situation
from usergraph.schema.act import Act
from usergraph.schema.dialogue import DONT_CARE
from usergraph.schema.ontology import Ontology, is_key
from usergraph.values.comparing import same
from usergraph.values.mentions import is_listed
from usergraph.values.phrases import says, stems
from usergraph.values.text import contains_phrase, without, words

_PROPER_NAME = re.compile(r"(?:(?<=\bfrom )|(?<=\bto )|(?<=\bcalled )|(?<=\bnamed )|(?<=\bat the ))[A-Z][a-z]{2,}")
_DAY_AS_PLACE = re.compile(r"\b(?:depart|leav|travel|go|com)\w* (?:from|to) \w+day\b")
_PARTICULAR = re.compile(r".*\d.*|(?:mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow|tonight")
_SIGNS = {
    "pick": re.compile(""),
    "unknown": english.LACKING,
    "check": english.IS_IT_DONE,
    "deny": re.compile(r"^(?:\w+ ){0,3}(?:, )?(?:no|not|nah|nope)\b|\b(?:pass|skip|dont (?:need|want))\b"),
    "yes": english.YES,
    "no": english.NEGATION,
}


@dataclass(frozen=True)
class UtteranceSpec:
    """What is to be said, and what has been: `known` holds the values that may be repeated, `before` the words."""

    planned: Sequence[Act]
    situation: Situation
    known: Sequence[Act] = ()
    before: str = ""


def problems(text: str, brief: UtteranceSpec, ontology: Ontology) -> list[str]:
    """What is wrong with `text`. Nothing, if it may be sent."""
    domains = [act.domain for act in brief.planned if act.domain != "general"]
    situation = Situation(tuple(dict.fromkeys([*domains, *brief.situation.topics])), brief.situation.asked)
    literal = [act.value for act in brief.planned if act.value and act.slot not in ontology.slots(act.domain)]
    said = read(without(text, literal), "user", ontology, situation)
    return [
        *(f"lacks {_shown(act)}" for act in brief.planned if not _conveyed(act, said, text, brief, ontology)),
        *(f"adds {_shown(act)}" for act in said if _is_extra(act, brief, ontology)),
        *_strays(text, said, brief, ontology),
        *_role_violations(text, brief, ontology),
    ]


def _conveyed(act: Act, said: list[Act], text: str, brief: UtteranceSpec, ontology: Ontology) -> bool:
    slot, spoken = ontology.slot(act.domain, act.slot), " ".join(words(text))
    domains = {planned.domain for planned in brief.planned}
    about = [other for other in said if other.slot == act.slot and other.domain in domains]
    if act.intent == "quit":
        return bool(english.QUITTING.search(spoken))
    if act.intent in _SIGNS:
        is_denied = act.intent == "pick" and english.NEGATION.search(" ".join(words(without(text, [act.value]))))
        is_alone = all(other.intent != "unknown" and other.value != DONT_CARE for other in brief.planned)
        return (
            bool(_SIGNS[act.intent].search(spoken))
            and (not act.value or contains_phrase(text, act.value))
            and not (is_denied and is_alone)
        )
    if act.intent in ("shrug", "unsure", "no_reason", "none_fits", "vague", "press", "side_question"):
        return True
    if act.slot == "intent":
        return stems(act.value) - stems("a an the my") <= stems(text) and says(
            text, act.value.replace("_", " ").split()[0]
        )
    if act.intent == "inform" and act.value in ("", act.domain) and act.slot != "intent":
        # A verb's object has to be named: "book it for Monday" may be any of the things that a bot books.
        is_object = any(other.slot == "intent" for other in brief.planned)
        return f" {' '.join(words(act.domain))}" in f" {spoken}" or (
            not (act.value or is_object) and _is_plain(act.domain, said, brief, ontology)
        )
    if not act.slot:
        alike = {"bye", "thank"} if act.intent in ("bye", "thank") else {act.intent}
        return any(other.intent in alike for other in said)
    if act.intent == "request":
        return any(other.intent == "request" for other in about)
    if act.value == DONT_CARE:
        # A bare "I don't mind" answers whatever was asked, even if no rule could tell what that was.
        is_bare = "?" in brief.before[-100:] and all(other.value != DONT_CARE for other in said)
        return any(other.value in (DONT_CARE, "no") for other in about) or bool(
            is_bare and english.INDIFFERENCE.search(spoken)
        )
    for other in about:
        if other.intent == "inform" and other.value == AS_BEFORE:
            return any(earlier.slot == act.slot and same(slot, earlier.value, act.value) for earlier in brief.known)
        if _agrees(other, act, ontology):
            return True
    return not is_listed(act.domain, act.slot, act.value, ontology) and contains_phrase(text, act.value)


def _is_plain(domain: str, said: list[Act], brief: UtteranceSpec, ontology: Ontology) -> bool:
    """Whether a listener can tell the domain: "Thai food" gives it away, and "something in the east" does not."""
    own = [act for act in said if act.domain == domain]
    if all(not act.value for act in brief.planned) or Act("inform", domain) in own:
        return bool(own)
    others = [definition.slots for name, definition in ontology.domains.items() if name != domain]
    return any(
        act.value
        and not any(act.slot in slots and act.value in (slots[act.slot].values or [act.value]) for slots in others)
        for act in own
    )


def _agrees(said: Act, planned: Act, ontology: Ontology) -> bool:
    slot = ontology.slot(planned.domain, planned.slot)
    if slot.kind == "boolean" and planned.value:
        # "Does it have parking?" says that parking is wanted.
        return same(slot, "yes" if said.intent == "request" else said.value, planned.value)
    return said.intent == "inform" and bool(said.value and planned.value) and same(slot, said.value, planned.value)


def _is_extra(act: Act, brief: UtteranceSpec, ontology: Ontology) -> bool:
    intents = {planned.intent for planned in brief.planned}
    if act.intent == "bye":
        return intents.isdisjoint({"bye", "thank", "quit"})
    if act.intent == "inform" and not act.value:
        return act.domain not in {*(planned.domain for planned in brief.planned), *brief.situation.topics}
    if not act.slot:
        return False
    slot = ontology.slot(act.domain, act.slot)
    planned = [other for other in brief.planned if other.slot == act.slot]
    if act.intent == "reject":
        return any(same(slot, other.value, act.value) for other in planned)
    if act.intent == "request":
        # One more question among questions changes nothing, and a reference or a name comes with booking or looking.
        return not planned and "request" not in intents and act.slot not in ("ref", "name")
    if act.value in (DONT_CARE, AS_BEFORE):
        return act.value == DONT_CARE and any(k[1:3] == act[1:3] and k.value not in ("", DONT_CARE) for k in planned)
    if is_key(act.domain, act.slot) and not planned and " ".join(words(act.value)) in " ".join(words(brief.before)):
        return False
    if planned:
        return not any(_agrees(act, other, ontology) or _is_part(act, other) for other in planned)
    return not any(_is_part(act, other) for other in brief.planned) and not any(
        other.slot == act.slot and same(slot, other.value, act.value) for other in brief.known
    )


def _is_part(said: Act, planned: Act) -> bool:
    """As "park" is of a name that the ontology lacks, such as "Regent Park"."""
    return said.value != planned.value and f" {said.value.lower()} " in f" {planned.value.lower()} "


def _strays(text: str, said: list[Act], brief: UtteranceSpec, ontology: Ontology) -> Iterator[str]:
    """Numbers, days and names that belong to no slot, and that nobody has said."""
    allowed = set(words(" ".join([brief.before, *(act.value for act in (*brief.planned, *brief.known))])))
    values = {act.value for act in (*said, *brief.planned, *brief.known)}
    capitals = {word.lower() for word in _PROPER_NAME.findall(text)}
    for sentence in split(text, ontology):
        has_long_value = any(mention.end - mention.start > 1 for mention in sentence.mentions)
        unplaced = [m for m in sentence.mentions if values.isdisjoint(m.readings.values())]
        for place, (token, masked) in enumerate(zip(sentence.tokens, sentence.masked, strict=True)):
            is_loose = token == masked or (token.isdigit() and not has_long_value)
            is_loose |= any(mention.start <= place < mention.end for mention in unplaced)
            is_particular = is_loose and token not in allowed and (token in capitals or _PARTICULAR.fullmatch(token))
            if is_particular and not any(same(ontology.slot(a.domain, a.slot), token, a.value) for a in brief.planned):
                yield f"adds {token}"


def _role_violations(text: str, brief: UtteranceSpec, ontology: Ontology) -> Iterator[str]:
    is_leaving = all(act.intent in ("bye", "quit") for act in brief.planned)
    is_stating = any(act.slot and not ontology.slot(act.domain, act.slot).phrase for act in brief.planned)
    if odds_of("serving", text) > SURE:
        yield "speaks as the bot"
    for sentence in split(text, ontology):
        is_telling = not is_stating and sentence.mentions and not sentence.is_question and sentence.has(english.TELLING)
        if sentence.has(english.SERVING):
            yield "speaks as the bot"
        elif is_leaving and sentence.is_question and brief.planned:
            yield "asks something while leaving"
        elif sentence.has(english.NONSENSE) or _DAY_AS_PLACE.search(" ".join(sentence.tokens)):
            yield "makes no sense from a customer"
        elif is_telling and not sentence.has(english.WISH) and not brief.situation.asked:
            yield "tells, where a wish was meant"


def _shown(act: Act) -> str:
    return " ".join(filter(None, [act.intent if not act.value else "", act.slot or act.domain, act.value]))
