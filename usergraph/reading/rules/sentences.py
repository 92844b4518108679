"""An utterance as sentences, each with the values that it mentions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from usergraph.values.mentions import Mention, spotter_for
from usergraph.reading.rules import english
from usergraph.values.text import SENTENCE_ENDS, words
from usergraph.schema.ontology import Ontology

MASK = "_"
_SHAPES = {"phone": r"\d{7,15}", "code": r"(?=.*\d)[a-z\d]{4,20}"}
_REFERENCE = re.compile(r"\b(?:reference|confirmation)(?: number| code)?(?: is)?$")
_IDIOMS = [["how", "many"], ["good", "morning"], ["good", "afternoon"], ["good", "evening"]]
_REMEMBERED = 2000
_MOST_GROUPS = 5
# Far above any real turn, and it bounds the work that a bot's reply can cause.
_MOST_WORDS = 2000
_LONGEST_SENTENCE = 120


@dataclass(frozen=True)
class Sentence:
    tokens: list[str]
    mentions: list[Mention]
    _found: dict[str, bool] = field(default_factory=dict, compare=False, repr=False)

    @cached_property
    def masked(self) -> list[str]:
        """The tokens with values blanked, so that "City Stop Restaurant" is not taken for its words.

        A value that is its domain's name, such as the type "hotel", stays.
        """
        values = [m for m in self.mentions if all(value != domain for (domain, _), value in m.readings.items())]
        hidden = {place for mention in values for place in range(mention.start, mention.end)}
        return [MASK if place in hidden else token for place, token in enumerate(self.tokens)]

    @cached_property
    def text(self) -> str:
        return " ".join(self.masked)

    @cached_property
    def is_question(self) -> bool:
        return self.text.endswith("?") > self.text.endswith("is ?") or self.has(english.QUESTION)

    def has(self, pattern: re.Pattern[str]) -> bool:
        if (found := self._found.get(pattern.pattern)) is None:
            found = self._found[pattern.pattern] = bool(pattern.search(self.text))
        return found

    def wording(self, mention: Mention) -> str:
        return " ".join(self.tokens[mention.start : mention.end])


def split(text: str, ontology: Ontology) -> list[Sentence]:
    recent = spotter_for(ontology).sentences
    if (sentences := recent.get(text)) is None:
        if len(recent) >= _REMEMBERED:
            recent.clear()
        sentences = recent[text] = _split(text, ontology)
    return list(sentences)


def _split(text: str, ontology: Ontology) -> list[Sentence]:
    tokens = words(text)[:_MOST_WORDS]
    mentions: list[Mention] = []
    inside: set[int] = set()
    found = [*spotter_for(ontology).find(tokens), *_in_groups(tokens, ontology)]
    found = [mention for mention in found if tokens[max(mention.start - 1, 0) : mention.end] not in _IDIOMS]
    for mention in sorted(found, key=lambda mention: mention.start - mention.end):
        if inside.isdisjoint(span := range(mention.start, mention.end)):
            mentions.append(mention)
            inside.update(span)
    sentences, start = [], 0
    for end, token in enumerate(tokens, start=1):
        if end == len(tokens) or (
            end - 1 not in inside and (token in SENTENCE_ENDS or end - start > _LONGEST_SENTENCE)
        ):
            own = [Mention(m.start - start, m.end - start, m.readings) for m in mentions if start <= m.start < end]
            if any(word[0].isalnum() for word in tokens[start:end]):
                sentences.append(Sentence(tokens[start:end], sorted(own, key=lambda mention: mention.start)))
            start = end
    return sentences


def is_listed(domain: str, slot: str, value: str, ontology: Ontology) -> bool:
    """Whether the value would be spotted. One that would not has no other spelling, and no other role."""
    mentions = (mention for sentence in split(value, ontology) for mention in sentence.mentions)
    return ontology.slot(domain, slot).kind == "boolean" or any((domain, slot) in m.readings for m in mentions)


def _in_groups(tokens: list[str], ontology: Ontology) -> Iterator[Mention]:
    """Phone numbers and codes, which people write with gaps: "01223 323737", "CB4 1DA"."""
    numeric = [token.isalnum() and not token.isalpha() for token in tokens]
    if not any(numeric):
        return
    shapes = {
        (domain, name): slot.pattern or _SHAPES[slot.kind]
        for domain, definition in ontology.domains.items()
        for name, slot in definition.slots.items()
        if slot.kind in _SHAPES
    }
    for start in range(len(tokens)):
        for end in range(start + 1, min(start + _MOST_GROUPS, len(tokens)) + 1):
            if not numeric[end - 1]:
                break
            joined = "".join(tokens[start:end])
            readings = {slot: joined for slot, shape in shapes.items() if re.fullmatch(shape, joined)}
            if _REFERENCE.search(" ".join(tokens[max(start - 3, 0) : start])):
                readings = {key: code for key, code in readings.items() if ontology.slot(*key).kind != "phone"}
            if readings:
                yield Mention(start, end, readings)
