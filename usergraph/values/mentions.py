"""Finding an ontology's values in text, however they are spelt."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from usergraph.schema.ontology import Ontology, Slot
from usergraph.support.memo import once_each
from usergraph.values.shapes import DATE, MONEY, SPELT_NUMBER, TIME, as_money, as_number, clock
from usergraph.values.text import find_quote, words

_SHORTEST_CORRECTED = 6
# A restaurant may be called Will and a film Us, but the word is seldom that.
_GRAMMAR = re.compile(r"will|may|can|us|it|me|you|her|them|the|a|an|in|on|at|to|or|and|after|before|up|now|then|is|be")

_SHAPES = {"phone": r"\d{7,15}", "code": r"(?=.*\d)[a-z\d]{4,20}"}
_REFERENCE = re.compile(r"\b(?:reference|confirmation)(?: number| code)?(?: is)?$")
_IDIOMS = [["how", "many"], ["good", "morning"], ["good", "afternoon"], ["good", "evening"]]
_MOST_GROUPS = 5

Readings = dict[tuple[str, str], str]


class Mention(NamedTuple):
    """The words from `start` up to `end`, and the value that they would be for each domain and slot that they fit."""

    start: int
    end: int
    readings: Readings


def is_spottable(slot: Slot) -> bool:
    """Whether code can find the slot's values: by their kind, a list or a pattern."""
    return bool(slot.kind != "text" or slot.values or slot.pattern)


def _spellings(phrase: str) -> Iterator[tuple[str, ...]]:
    tokens = words(phrase)
    if not any(token.isalnum() for token in tokens) or _GRAMMAR.fullmatch(" ".join(tokens)):
        return
    yield tuple(tokens)
    bare = [token for token in tokens if token != ","]
    yield tuple(bare)
    if bare[0] == "the" and len(bare) > 2:
        bare = bare[1:]
        yield tuple(bare)
    yield tuple("st" if token == "saint" else token for token in bare)
    if bare[-1].isalpha() and len(bare[-1]) > 3:
        yield (*bare[:-1], bare[-1] + ("es" if bare[-1].endswith(("ch", "sh", "x")) else "s"))


class Spotter:
    """Lists every stretch of words that could be a value. Which slot it fills, if any, is for the caller to say."""

    def __init__(self, ontology: Ontology) -> None:
        self._phrases: dict[tuple[str, ...], Readings] = defaultdict(dict)
        self._patterns: dict[re.Pattern[str], list[tuple[str, str]]] = defaultdict(list)
        self._of_kind: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for domain, definition in ontology.domains.items():
            for name, slot in definition.slots.items():
                self._of_kind[slot.kind].append((domain, name))
                if slot.pattern:
                    self._patterns[re.compile(rf"(?<!\S)(?:{slot.pattern})(?!\S)")].append((domain, name))
                listed = [] if slot.kind in ("boolean", "number", "time", "money") else slot.values
                said_as = [(v, v) for v in listed] + [(s, v) for v, others in slot.synonyms.items() for s in others]
                for phrase, value in said_as:
                    for spelling in _spellings(phrase):
                        self._phrases[spelling].setdefault((domain, name), value)
        self._phrases = dict(self._phrases)
        self._beginnings = {phrase[:length] for phrase in self._phrases for length in range(1, len(phrase) + 1)}
        self._vocabulary = sorted({word for phrase in self._phrases for word in phrase if word.isalpha()})
        self.sentences: dict[str, Any] = {}
        """Texts that were split lately: each turn is read several times."""
        self._corrected = lru_cache(maxsize=50_000)(self._correct)

    def find(self, tokens: list[str]) -> list[Mention]:
        """The mentions in `tokens`, in order. Of two that overlap, the longer wins."""
        spans: dict[tuple[int, int], Readings] = defaultdict(dict)
        for start, end, readings in (*self._shaped(tokens), *self._listed(tokens)):
            spans[start, end].update(readings)
        taken: set[int] = set()
        found = []
        for start, end in sorted(spans, key=lambda span: (span[0] - span[1], span[0])):
            if taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                found.append(Mention(start, end, spans[start, end]))
        return sorted(found, key=lambda mention: mention.start)

    def _listed(self, tokens: list[str]) -> Iterator[Mention]:
        spelt = [self._corrected(token) for token in tokens]
        for start in range(len(spelt)):
            for end in range(start + 1, len(spelt) + 1):
                phrase = tuple(spelt[start:end])
                if phrase not in self._beginnings:
                    break
                if phrase in self._phrases:
                    yield Mention(start, end, self._phrases[phrase])

    def _shaped(self, tokens: list[str]) -> Iterator[Mention]:
        text = " ".join(tokens)

        def mention(match: re.Match[str], slots: list[tuple[str, str]], value: str) -> Mention:
            start = text.count(" ", 0, match.start())
            return Mention(start, start + match[0].count(" ") + 1, dict.fromkeys(slots, value))

        if numbers := [*self._of_kind["number"], *self._of_kind["money"]]:
            for index, token in enumerate(tokens):
                if number := as_number(token):
                    yield Mention(index, index + 1, dict.fromkeys(numbers, number))
            spelt = ((match, as_number(match[0])) for match in SPELT_NUMBER.finditer(text) if " " in match[0])
            yield from (mention(match, numbers, number) for match, number in spelt if number)
        if times := self._of_kind["time"]:
            yield from (mention(match, times, clock(match)) for match in TIME.finditer(text))
        if dates := self._of_kind["date"]:
            yield from (mention(match, dates, match[0]) for match in DATE.finditer(text))
        if amounts := self._of_kind["money"]:
            yield from (mention(match, amounts, str(as_money(match[0]) or match[0])) for match in MONEY.finditer(text))
        for pattern, slots in self._patterns.items():
            yield from (mention(match, slots, match[0]) for match in pattern.finditer(text))

    def _correct(self, word: str) -> str:
        """The value's word that `word` is one slip away from. Short words have too many neighbours to be sure."""
        if len(word) < _SHORTEST_CORRECTED or not word.isalpha():
            return word
        near = process.extractOne(word, self._vocabulary, scorer=OSA.distance, score_cutoff=1)
        return near[0] if near and near[0][0] == word[0] and len(near[0]) >= _SHORTEST_CORRECTED else word


spotter_for = once_each(Spotter)


def find_mentions(tokens: list[str], ontology: Ontology) -> list[Mention]:
    """Every value in `tokens`, in order, phone numbers and codes too. Of two that overlap, the longer wins."""
    found = [*spotter_for(ontology).find(tokens), *_in_groups(tokens, ontology)]
    found = [mention for mention in found if tokens[max(mention.start - 1, 0) : mention.end] not in _IDIOMS]
    mentions, inside = [], set[int]()
    for mention in sorted(found, key=lambda mention: mention.start - mention.end):
        if inside.isdisjoint(span := range(mention.start, mention.end)):
            mentions.append(mention)
            inside.update(span)
    return sorted(mentions, key=lambda mention: mention.start)


def values_in(text: str, domain: str, slot: str, ontology: Ontology) -> list[str]:
    """The values in `text` that would fit the slot, as the ontology spells them."""
    found = (mention.readings.get((domain, slot)) for mention in find_mentions(words(text), ontology))
    return [value for value in found if value is not None]


def is_listed(domain: str, slot: str, value: str, ontology: Ontology) -> bool:
    """Whether the value would be spotted. One that would not has no other spelling, and no other role."""
    return ontology.slot(domain, slot).kind == "boolean" or bool(values_in(value, domain, slot, ontology))


def typed_value(quote: str, noted: str, domain: str, slot: str, ontology: Ontology) -> str:
    """The value that a model has `noted` for `quote`. If those words are not in the quote, the one that code finds."""
    found = values_in(quote, domain, slot, ontology)
    return find_quote(quote, noted) or (found[0] if len(found) == 1 else noted)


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
