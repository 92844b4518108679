"""Finding an ontology's values in text, however they are spelt."""

import re
import weakref
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from usergraph.values.shapes import DATE, MONEY, SPELT_NUMBER, TIME, as_amount, as_number, clock
from usergraph.values.text import words
from usergraph.schema.ontology import Ontology

_SHORTEST_CORRECTED = 6
# A restaurant may be called Will and a film Us, but the word is seldom that.
_GRAMMAR = re.compile(r"will|may|can|us|it|me|you|her|them|the|a|an|in|on|at|to|or|and|after|before|up|now|then|is|be")

Readings = dict[tuple[str, str], str]


class Mention(NamedTuple):
    """The words from `start` up to `end`, and the value that they would be for each domain and slot that they fit."""

    start: int
    end: int
    readings: Readings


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
            yield from (mention(match, amounts, as_amount(match[0]) or match[0]) for match in MONEY.finditer(text))
        for pattern, slots in self._patterns.items():
            yield from (mention(match, slots, match[0]) for match in pattern.finditer(text))

    def _correct(self, word: str) -> str:
        """The value's word that `word` is one slip away from. Short words have too many neighbours to be sure."""
        if len(word) < _SHORTEST_CORRECTED or not word.isalpha():
            return word
        near = process.extractOne(word, self._vocabulary, scorer=OSA.distance, score_cutoff=1)
        return near[0] if near and near[0][0] == word[0] and len(near[0]) >= _SHORTEST_CORRECTED else word


_spotters: dict[int, Spotter] = {}


def spotter_for(ontology: Ontology) -> Spotter:
    """One spotter for as long as `ontology` lives. An ontology holds dicts, so it cannot be a cache's key."""
    if id(ontology) not in _spotters:
        _spotters[id(ontology)] = Spotter(ontology)
        weakref.finalize(ontology, _spotters.pop, id(ontology))
    return _spotters[id(ontology)]
