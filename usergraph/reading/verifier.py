"""Checking that a user's utterance says what was planned, adds nothing, and stays in the customer's role."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from usergraph.reading.drift import SURE_LOG_ODDS, drift_log_odds
from usergraph.reading.rules import english
from usergraph.reading.rules.acts import acts_of_utterance
from usergraph.reading.rules.customer import AS_BEFORE
from usergraph.reading.rules.sentences import parse_sentences
from usergraph.reading.situation import Situation
from usergraph.schema.act import Act
from usergraph.schema.dialogue import DONT_CARE
from usergraph.schema.ontology import Ontology, is_identifying_slot
from usergraph.values.comparing import same_value
from usergraph.values.mentions import is_recognisable
from usergraph.values.phrases import says, stems
from usergraph.values.text import contains_phrase, mask_phrases, words

_PROPER_NAME = re.compile(r"(?:(?<=\bfrom )|(?<=\bto )|(?<=\bcalled )|(?<=\bnamed )|(?<=\bat the ))[A-Z][a-z]{2,}")
_DAY_AS_PLACE = re.compile(r"\b(?:depart|leav|travel|go|com)\w* (?:from|to) \w+day\b")
_PARTICULAR = re.compile(r".*\d.*|(?:mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow|tonight")
_INTENT_PATTERNS = {
    "pick": re.compile(""),
    "unknown": english.LACKING,
    "check": english.IS_IT_DONE,
    "deny": re.compile(r"^(?:\w+ ){0,3}(?:, )?(?:no|not|nah|nope)\b|\b(?:pass|skip|dont (?:need|want))\b"),
    "yes": english.YES,
    "no": english.NEGATION,
}


@dataclass(frozen=True)
class UtteranceSpec:
    """The acts that an utterance is to convey, and its context.

    `known` has the values that may be repeated, and `before` the words that have been said.
    """

    planned: Sequence[Act]
    situation: Situation
    known: Sequence[Act] = ()
    before: str = ""


def utterance_problems(text: str, spec: UtteranceSpec, ontology: Ontology) -> list[str]:
    """A short description of each fault in `text`, such as "lacks area north". Empty if it may be sent."""
    domains = [act.domain for act in spec.planned if act.domain != "general"]
    situation = Situation(tuple(dict.fromkeys([*domains, *spec.situation.topics])), spec.situation.asked)
    literal = [act.value for act in spec.planned if act.value and act.slot not in ontology.slots(act.domain)]
    said = acts_of_utterance(mask_phrases(text, literal), "user", ontology, situation)
    return [
        *(f"lacks {_describe_act(act)}" for act in spec.planned if not _is_conveyed(act, said, text, spec, ontology)),
        *(f"adds {_describe_act(act)}" for act in said if _is_unplanned(act, spec, ontology)),
        *_stray_particulars(text, said, spec, ontology),
        *_role_violations(text, spec, ontology),
    ]


def _is_conveyed(act: Act, said: list[Act], text: str, spec: UtteranceSpec, ontology: Ontology) -> bool:
    """Whether `text`, whose acts are `said`, expresses the planned `act`.

    Intents that no rule can check, such as `shrug` and `side_question`, always count as expressed.
    """
    slot, spoken = ontology.slot(act.domain, act.slot), " ".join(words(text))
    domains = {planned.domain for planned in spec.planned}
    about = [other for other in said if other.slot == act.slot and other.domain in domains]
    if act.intent == "quit":
        return bool(english.QUITTING.search(spoken))
    if act.intent in _INTENT_PATTERNS:
        is_denied = act.intent == "pick" and english.NEGATION.search(" ".join(words(mask_phrases(text, [act.value]))))
        is_alone = all(other.intent != "unknown" and other.value != DONT_CARE for other in spec.planned)
        return (
            bool(_INTENT_PATTERNS[act.intent].search(spoken))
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
        is_object = any(other.slot == "intent" for other in spec.planned)
        return f" {' '.join(words(act.domain))}" in f" {spoken}" or (
            not (act.value or is_object) and _is_domain_evident(act.domain, said, spec, ontology)
        )
    if not act.slot:
        alike = {"bye", "thank"} if act.intent in ("bye", "thank") else {act.intent}
        return any(other.intent in alike for other in said)
    if act.intent == "request":
        return any(other.intent == "request" for other in about)
    if act.value == DONT_CARE:
        # A bare "I don't mind" answers whatever was asked, even if no rule could tell what that was.
        is_bare = "?" in spec.before[-100:] and all(other.value != DONT_CARE for other in said)
        return any(other.value in (DONT_CARE, "no") for other in about) or bool(
            is_bare and english.INDIFFERENCE.search(spoken)
        )
    for other in about:
        if other.intent == "inform" and other.value == AS_BEFORE:
            return any(
                earlier.slot == act.slot and same_value(slot, earlier.value, act.value) for earlier in spec.known
            )
        if _gives_planned_value(other, act, ontology):
            return True
    return not is_recognisable(act.domain, act.slot, act.value, ontology) and contains_phrase(text, act.value)


def _is_domain_evident(domain: str, said: list[Act], spec: UtteranceSpec, ontology: Ontology) -> bool:
    """Whether a listener can tell the domain: "Thai food" gives it away, and "something in the east" does not.

    A value gives it away if no other domain has a slot of that name which could take it.
    """
    own = [act for act in said if act.domain == domain]
    if all(not act.value for act in spec.planned) or Act("inform", domain) in own:
        return bool(own)
    others = [definition.slots for name, definition in ontology.domains.items() if name != domain]
    return any(
        act.value
        and not any(act.slot in slots and act.value in (slots[act.slot].values or [act.value]) for slots in others)
        for act in own
    )


def _gives_planned_value(said: Act, planned: Act, ontology: Ontology) -> bool:
    """Whether `said` gives the value of `planned`. Asking about a yes-or-no slot counts as saying yes."""
    slot = ontology.slot(planned.domain, planned.slot)
    if slot.kind == "boolean" and planned.value:
        # "Does it have parking?" says that parking is wanted.
        return same_value(slot, "yes" if said.intent == "request" else said.value, planned.value)
    return (
        said.intent == "inform" and bool(said.value and planned.value) and same_value(slot, said.value, planned.value)
    )


def _is_unplanned(act: Act, spec: UtteranceSpec, ontology: Ontology) -> bool:
    """Whether `act` adds a value, question, topic, rejection or goodbye that the plan and context do not allow."""
    intents = {planned.intent for planned in spec.planned}
    if act.intent == "bye":
        return intents.isdisjoint({"bye", "thank", "quit"})
    if act.intent == "inform" and not act.value:
        return act.domain not in {*(planned.domain for planned in spec.planned), *spec.situation.topics}
    if not act.slot:
        return False
    slot = ontology.slot(act.domain, act.slot)
    planned = [other for other in spec.planned if other.slot == act.slot]
    if act.intent == "reject":
        return any(same_value(slot, other.value, act.value) for other in planned)
    if act.intent == "request":
        # One more question among questions changes nothing, and a reference or a name comes with booking or looking.
        return not planned and "request" not in intents and act.slot not in ("ref", "name")
    if act.value in (DONT_CARE, AS_BEFORE):
        return act.value == DONT_CARE and any(k[1:3] == act[1:3] and k.value not in ("", DONT_CARE) for k in planned)
    if (
        is_identifying_slot(act.domain, act.slot)
        and not planned
        and " ".join(words(act.value)) in " ".join(words(spec.before))
    ):
        return False
    if planned:
        return not any(_gives_planned_value(act, other, ontology) or _is_part_of_value(act, other) for other in planned)
    return not any(_is_part_of_value(act, other) for other in spec.planned) and not any(
        other.slot == act.slot and same_value(slot, other.value, act.value) for other in spec.known
    )


def _is_part_of_value(said: Act, planned: Act) -> bool:
    """Whether the said value is some of the planned value's words, as "park" is of an unlisted "Regent Park"."""
    return said.value != planned.value and f" {said.value.lower()} " in f" {planned.value.lower()} "


def _stray_particulars(text: str, said: list[Act], spec: UtteranceSpec, ontology: Ontology) -> Iterator[str]:
    """An "adds ..." problem for each number, day or name in `text` that is in no slot and was not said or planned."""
    allowed = set(words(" ".join([spec.before, *(act.value for act in (*spec.planned, *spec.known))])))
    values = {act.value for act in (*said, *spec.planned, *spec.known)}
    capitals = {word.lower() for word in _PROPER_NAME.findall(text)}
    for sentence in parse_sentences(text, ontology):
        has_long_value = any(mention.end - mention.start > 1 for mention in sentence.mentions)
        unplaced = [m for m in sentence.mentions if values.isdisjoint(m.readings.values())]
        for place, (token, masked) in enumerate(zip(sentence.tokens, sentence.masked, strict=True)):
            is_loose = token == masked or (token.isdigit() and not has_long_value)
            is_loose |= any(mention.start <= place < mention.end for mention in unplaced)
            is_particular = is_loose and token not in allowed and (token in capitals or _PARTICULAR.fullmatch(token))
            if is_particular and not any(
                same_value(ontology.slot(a.domain, a.slot), token, a.value) for a in spec.planned
            ):
                yield f"adds {token}"


def _role_violations(text: str, spec: UtteranceSpec, ontology: Ontology) -> Iterator[str]:
    """A problem for each way in which `text` is unlike a customer's, such as "speaks as the bot"."""
    is_leaving = all(act.intent in ("bye", "quit") for act in spec.planned)
    is_stating = any(act.slot and not ontology.slot(act.domain, act.slot).phrase for act in spec.planned)
    if drift_log_odds("serving", text) > SURE_LOG_ODDS:
        yield "speaks as the bot"
    for sentence in parse_sentences(text, ontology):
        is_telling = not is_stating and sentence.mentions and not sentence.is_question and sentence.has(english.TELLING)
        if sentence.has(english.SERVING):
            yield "speaks as the bot"
        elif is_leaving and sentence.is_question and spec.planned:
            yield "asks something while leaving"
        elif sentence.has(english.NONSENSE) or _DAY_AS_PLACE.search(" ".join(sentence.tokens)):
            yield "makes no sense from a customer"
        elif is_telling and not sentence.has(english.WISH) and not spec.situation.asked:
            yield "tells, where a wish was meant"


def _describe_act(act: Act) -> str:
    """The act in a few words for a problem: "area north", or "request phone" for one without a value."""
    return " ".join(filter(None, [act.intent if not act.value else "", act.slot or act.domain, act.value]))
