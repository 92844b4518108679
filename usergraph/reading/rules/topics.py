"""Which domain a sentence is about, and which of that domain's slots its words fill or name."""

import re
from collections.abc import Iterator
from functools import lru_cache

from usergraph.reading.cues import outermost
from usergraph.reading.rules.roles import choose_slot, is_mention_rejected
from usergraph.reading.rules.sentences import Sentence
from usergraph.reading.situation import Situation
from usergraph.schema.act import Act
from usergraph.schema.dialogue import Speaker
from usergraph.schema.ontology import Ontology, Slot, is_identifying_slot
from usergraph.values.mentions import Mention
from usergraph.values.text import words

# "A taxi from the hotel" is not about the hotel.
_IN_PASSING = re.compile(r"\b(?:from|to|at|near|as|between|and|leave|leaving|by|before|after) (?:the|my|our|that) $")
_NO_SLOT_FOLLOWS = re.compile(r"\b(?:to|can|will|current|good|nice|great|that|this|in the|booked|reservation) $")
# "My party" and "Thai food" ask for nothing, but "my reference" and "Cotto's address" do.
_NO_WISH_FOLLOWS = re.compile(r"\b(?:my|our|_|entire|whole|last|different) $")
_MANY = 30
_NAMED, _FITS, _ANSWERS, _CURRENT, _IN_PLAY = 4.0, 2.0, 1.0, 1.5, 0.25


def names_domain(sentence: Sentence, ontology: Ontology, domain: str) -> bool:
    """Whether the sentence names the domain, other than in passing as in "a taxi from the hotel"."""
    if domain not in ontology.domains:
        return False
    text = sentence.text
    found = _names_pattern((domain, *ontology.domains[domain].names)).finditer(text)
    return any(not _IN_PASSING.search(text[max(match.start() - 20, 0) : match.start()]) for match in found)


def topic_of(sentence: Sentence, speaker: Speaker, ontology: Ontology, situation: Situation) -> str:
    """The domain that the sentence is most likely about, or "general" if there are no domains.

    A bot follows the customer, so its sentence changes topic only by a domain's own name or an entity's.
    """

    def can_switch_to(domain: str) -> bool:
        """Whether a bot's sentence may move to `domain`: it is a catalogue, or a code or value of its own is named.

        Its name alone is not enough, since "order" and "account" are everyday words.
        """
        slots, current = ontology.slots(domain), situation.topics[0]
        owners = [
            {owner for owner, name in m.readings if ontology.slot(owner, name).kind == "text"}
            for m in sentence.mentions
        ]
        is_coded = any(owner == domain and slots[name].pattern for m in sentence.mentions for owner, name in m.readings)
        return (
            _is_catalogue(domain, ontology)
            or is_coded
            or any(domain in found and current not in found for found in owners)
        )

    def score(domain: str) -> float:
        """How well the sentence fits `domain`, by its names, its values and the situation. -1 if it is ruled out."""
        is_in_play = domain in situation.topics
        may_stray = _is_catalogue(domain, ontology) and (speaker == "system" or domain in sentence.masked)
        if situation.is_closed and not is_in_play and not may_stray:
            return -1
        slots = [
            _slot_of_mention(sentence, mention, speaker, ontology, domain, situation) for mention in sentence.mentions
        ]
        if speaker == "system" and situation.topics[:1] not in ((), (domain,)) and not can_switch_to(domain):
            return -1
        if speaker == "system" and situation.topics and not is_in_play:
            is_named = domain in sentence.masked and names_domain(sentence, ontology, domain)
            return 2 * _NAMED * is_named + _FITS * sum(is_identifying_slot(domain, slot or "") for slot in slots)
        named = slots_mentioned(sentence.text, ontology, domain) if is_in_play else []
        # "Any time after 17:30" is one sign of a restaurant's time, and not two.
        if speaker == "user" and situation.topics[:1] != (domain,):
            named = [slot for slot in named if slot not in slots]
        return (
            _NAMED * names_domain(sentence, ontology, domain)
            + _FITS * sum(slot is not None for slot in slots)
            + _FITS * bool(named) * (0.8 if speaker == "user" else 0.5)
            + _CURRENT * (bool(named) and _has_multiword_slot_name(sentence, ontology, domain))
            + (_ANSWERS + _CURRENT) * any((domain, slot) in situation.asked for slot in [*slots, *named])
            + (_CURRENT if situation.topics[:1] == (domain,) else _IN_PLAY * is_in_play)
        )

    domains = list(dict.fromkeys([*situation.topics, *ontology.domains])) or ["general"]
    return max(domains, key=score) if domains[1:] else domains[0]


def _is_catalogue(domain: str, ontology: Ontology) -> bool:
    """Whether the domain's key slot has a pattern, or lists more than 30 entities."""
    return any(
        is_identifying_slot(domain, n) and (slot.pattern or len(slot.values) > _MANY)
        for n, slot in ontology.slots(domain).items()
    )


def _has_multiword_slot_name(sentence: Sentence, ontology: Ontology, domain: str) -> bool:
    """Whether the sentence has a name of several words for one of the domain's slots.

    "Travel time" is a train's, though a restaurant has a time too.
    """
    names = tuple(name for slot in ontology.slots(domain).values() for name in slot.names if " " in name)
    return sentence.has(_names_pattern(names))


def value_acts(sentence: Sentence, speaker: Speaker, ontology: Ontology, situation: Situation) -> Iterator[Act]:
    """An `inform` or `reject` act for each value in the sentence that can be given a slot.

    A customer's value that does not fit the topic goes to the first domain that it fits.
    """
    others = () if situation.is_closed else ontology.domains
    domains = dict.fromkeys([*situation.topics, *others] if speaker == "user" else situation.topics[:1])
    for mention in sentence.mentions:
        for domain in domains:
            if slot := _slot_of_mention(sentence, mention, speaker, ontology, domain, situation):
                definition = ontology.slot(domain, slot)
                # "A trip to Cambridge" is no train's destination, unless trains have come up.
                if domain in situation.topics or not definition.cues:
                    refused = definition.kind != "time" and is_mention_rejected(sentence, mention)
                    yield Act("reject" if refused else "inform", domain, slot, mention.readings[domain, slot])
                    break


def slots_mentioned(text: str, ontology: Ontology, domain: str) -> list[str]:
    """The slots that `text` names or asks for. Of two names that overlap, the longer counts.

    `text` must be tokens joined by spaces, as `Sentence.text` is. `slots_named` takes raw text.
    """
    slots = ontology.slots(domain)
    found = [
        (match.span(), name)
        for name, slot in slots.items()
        for match in _names_pattern((name, *slot.names, *slot.questions)).finditer(text)
        if slot.kind == "boolean" or _can_name(slot, text[max(match.start() - 14, 0) : match.start()])
        if match[0] != "anywhere"
        # Words that mark a value, such as "leave" and "arrive by", do not ask for one.
        if not (
            slot.kind == "time"
            and slot.cues
            and "time" not in name
            and match[0].split()[0].removesuffix("s") == name.split()[0]
        )
    ]
    return list(dict.fromkeys(outermost(found)))


def _can_name(slot: Slot, lead: str) -> bool:
    """Whether a slot's name counts as naming it after `lead`, the text just before it. In "my party" it does not."""
    return not _NO_SLOT_FOLLOWS.search(lead) and not (slot.informable and _NO_WISH_FOLLOWS.search(lead))


def _slot_of_mention(
    sentence: Sentence, mention: Mention, speaker: Speaker, ontology: Ontology, domain: str, situation: Situation
) -> str | None:
    """The slot of `domain` that the mentioned value fills, or None if it fills none."""
    fitting = {name: ontology.slot(domain, name) for owner, name in mention.readings if owner == domain}
    if domain in mention.readings.values():
        # "A hotel" is only a topic, unless it is set against other types or given as one.
        names = "|".join(re.escape(name) for name in fitting)
        lead = " ".join(sentence.tokens[: mention.start])
        if not re.search(rf"(?:\b(?:{names})(?: is| should be)?|\b(?:(?:be|is|its) an?|actual|proper))$", lead):
            return None
    slots = {name: slot for name, slot in fitting.items() if slot.informable or speaker == "system"}
    if speaker == "user" and _refers_back(sentence, mention, slots):
        return None
    asked = {name for owner, name in situation.asked if owner == domain}
    return choose_slot(sentence, mention, slots, asked, is_answering=speaker == "system" and bool(asked))


def _refers_back(sentence: Sentence, mention: Mention, slots: dict[str, Slot]) -> bool:
    """Whether the mention refers to something that has come up, and so is no value.

    "The museum" is one that has come up, and "the place" is not the place of that name.
    """
    before = sentence.tokens[max(mention.start - 1, 0) : mention.start]
    if sentence.wording(mention) in ("the place", "the one", "the thing"):
        return before not in (["called"], ["named"]) and not any(slot.cues for slot in slots.values())
    is_singular = not sentence.wording(mention).endswith("s")
    is_modifier = sentence.tokens[mention.end : mention.end + 1] in (["type"], ["kind"], ["category"])
    return list(slots) == ["type"] and before in (["the"], ["that"], ["can"]) and is_singular and not is_modifier


@lru_cache(maxsize=4096)
def _names_pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    """A compiled pattern for any of `names` or its plural, the longest first."""
    spelt = sorted(filter(None, (" ".join(words(name)) for name in names)), key=len, reverse=True)
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, spelt)) or '(?!)'})(?:e?s)?\b")
