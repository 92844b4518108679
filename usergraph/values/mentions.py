"""Finding an ontology's values in text, however they are spelt."""

import re
from collections import ChainMap, defaultdict
from collections.abc import Callable, Iterable, Iterator, MutableMapping
from copy import copy
from functools import lru_cache
from typing import Any, NamedTuple

from pydantic import PrivateAttr
from rapidfuzz import process
from rapidfuzz.distance import OSA

from usergraph.schema.ontology import Ontology, Slot
from usergraph.schema.value_list import ValueList
from usergraph.support.memo import cache_by_identity
from usergraph.values.shapes import DATE, MONEY, SPELT_NUMBER, TIME, as_money, as_number, time_from_match
from usergraph.values.text import find_quote, words

_SHORTEST_CORRECTED = 6
# A restaurant may be called Will and a film Us, but the word is seldom that.
_GRAMMAR = re.compile(r"will|may|can|us|it|me|you|her|them|the|a|an|in|on|at|to|or|and|after|before|up|now|then|is|be")

_SHAPES = {"phone": r"\d{7,15}", "code": r"(?=.*\d)[a-z\d]{4,20}"}
_REFERENCE = re.compile(r"\b(?:reference|confirmation)(?: number| code)?(?: is)?$")
_IDIOMS = [["how", "many"], ["good", "morning"], ["good", "afternoon"], ["good", "evening"]]
_MOST_GROUPS = 5
_BY_SHAPE = ("boolean", "number", "time", "money")

Readings = dict[tuple[str, str], str]
Listed = tuple[str, str, str]
"""A domain, a slot and a value."""
_NO_READINGS: Readings = {}


class Mention(NamedTuple):
    """The words from `start` up to `end`, and the value that they would be for each domain and slot that they fit."""

    start: int
    end: int
    readings: Readings


def is_spottable(slot: Slot) -> bool:
    """Whether code can find the slot's values: by their kind, a list or a pattern."""
    return bool(slot.kind != "text" or slot.values or slot.pattern)


def _spellings(phrase: str) -> Iterator[tuple[str, ...]]:
    """The ways to write `phrase`, as tokens: as it is, without commas or "the", with "st" for "saint", and plural.

    There may be repeats. There are none for punctuation alone, or for a function word such as "will".
    """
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
    """Finds every stretch of words that could be a value. Which slot it fills, if any, is for the caller to say."""

    def __init__(self, ontology: Ontology) -> None:
        """Index the values, synonyms, patterns and kinds of the ontology's slots."""
        self._phrases: MutableMapping[str, Readings] = {}
        """The readings of each phrase. A phrase's prefixes are there too, with no readings."""
        self._vocabulary: MutableMapping[tuple[int, int, str], tuple[str, ...]] = {}
        """The values' words, under each of their `_halves`."""
        self._patterns: dict[re.Pattern[str], list[tuple[str, str]]] = defaultdict(list)
        self._of_kind: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for domain, definition in ontology.domains.items():
            for name, slot in definition.slots.items():
                self._of_kind[slot.kind].append((domain, name))
                if slot.pattern:
                    self._patterns[re.compile(rf"(?<!\S)(?:{slot.pattern})(?!\S)")].append((domain, name))
                listed = [] if slot.kind in _BY_SHAPE else slot.values
                said_as = [(v, v) for v in listed] + [(s, v) for v, others in slot.synonyms.items() for s in others]
                self._add_phrases(domain, name, said_as)
        self.sentences: dict[str | tuple[str, ...], Any] = {}
        """Texts that were split lately: each turn is read several times."""
        self._corrected: Callable[[str], str] = lru_cache(maxsize=50_000)(self._correct_typo)

    def widened(self, added: Iterable[Listed], ontology: Ontology) -> "Spotter":
        """A new spotter that knows the `added` values too. It shares this one's tables, and does not change them."""
        wider = copy(self)
        wider._phrases, wider._vocabulary = ChainMap({}, self._phrases), ChainMap({}, self._vocabulary)
        wider.sentences, wider._corrected = {}, wider._correct_typo
        for domain, name, value in added:
            wider._add_phrases(domain, name, [] if ontology.slot(domain, name).kind in _BY_SHAPE else [(value, value)])
        return wider

    def _add_phrases(self, domain: str, name: str, said_as: Iterable[tuple[str, str]]) -> None:
        """Index each (phrase, value) of `said_as` as a way to say that value of the slot `name`.

        No entry is changed in place, since entries are shared.
        """
        key, new_words = (domain, name), set[str]()
        for phrase, value in said_as:
            own = {key: value}
            for spelling in dict.fromkeys(_spellings(phrase)):
                for length in range(1, len(spelling)):
                    self._phrases.setdefault(" ".join(spelling[:length]), _NO_READINGS)
                known = self._phrases.get(whole := " ".join(spelling))
                self._phrases[whole] = own if not known else known if key in known else known | own
                new_words.update(spelling)
        halves = defaultdict(list)
        for word in (word for word in new_words if word.isalpha() and len(word) >= _SHORTEST_CORRECTED - 1):
            for half in _halves(word, len(word)):
                halves[half].append(word)
        for half, found in halves.items():
            self._vocabulary[half] = (*self._vocabulary.get(half, ()), *found)

    def find(self, tokens: list[str]) -> list[Mention]:
        """The mentions in `tokens`, in order. Of two that overlap, the longer wins."""
        spans: dict[tuple[int, int], Readings] = defaultdict(dict)
        for start, end, readings in (*self._shaped_mentions(tokens), *self._listed_mentions(tokens)):
            spans[start, end].update(readings)
        taken: set[int] = set()
        found = []
        for start, end in sorted(spans, key=lambda span: (span[0] - span[1], span[0])):
            if taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                found.append(Mention(start, end, spans[start, end]))
        return sorted(found, key=lambda mention: mention.start)

    def _listed_mentions(self, tokens: list[str]) -> Iterator[Mention]:
        """The mentions of listed values and synonyms, allowing one typo in a long word. They may overlap."""
        spelt = [self._corrected(token) for token in tokens]
        for start in range(len(spelt)):
            for end in range(start + 1, len(spelt) + 1):
                if (readings := self._phrases.get(" ".join(spelt[start:end]))) is None:
                    break
                if readings:
                    yield Mention(start, end, readings)

    def _shaped_mentions(self, tokens: list[str]) -> Iterator[Mention]:
        """The mentions of numbers, times, dates, money and slots' patterns. They may overlap."""
        text = " ".join(tokens)

        def mention(match: re.Match[str], slots: list[tuple[str, str]], value: str) -> Mention:
            """A match in the joined text as a mention, by token positions, that gives `value` for each of `slots`."""
            start = text.count(" ", 0, match.start())
            return Mention(start, start + match[0].count(" ") + 1, dict.fromkeys(slots, value))

        if numbers := [*self._of_kind["number"], *self._of_kind["money"]]:
            for index, token in enumerate(tokens):
                if number := as_number(token):
                    yield Mention(index, index + 1, dict.fromkeys(numbers, number))
            spelt = ((match, as_number(match[0])) for match in SPELT_NUMBER.finditer(text) if " " in match[0])
            yield from (mention(match, numbers, number) for match, number in spelt if number)
        if times := self._of_kind["time"]:
            yield from (mention(match, times, time_from_match(match)) for match in TIME.finditer(text))
        if dates := self._of_kind["date"]:
            yield from (mention(match, dates, match[0]) for match in DATE.finditer(text))
        if amounts := self._of_kind["money"]:
            yield from (mention(match, amounts, str(as_money(match[0]) or match[0])) for match in MONEY.finditer(text))
        for pattern, slots in self._patterns.items():
            yield from (mention(match, slots, match[0]) for match in pattern.finditer(text))

    def _correct_typo(self, word: str) -> str:
        """The word of a listed value that is at most one edit from `word` and begins alike, or else `word` itself.

        Words of under six letters are left alone, since they have too many neighbours.
        """
        if len(word) < _SHORTEST_CORRECTED or not word.isalpha():
            return word
        halves = (half for length in range(len(word) - 1, len(word) + 2) for half in _halves(word, length))
        alike = sorted({other for half in halves for other in self._vocabulary.get(half, ())})
        near = process.extractOne(word, alike, scorer=OSA.distance, score_cutoff=1)
        return near[0] if near and near[0][0] == word[0] and len(near[0]) >= _SHORTEST_CORRECTED else word


def _halves(word: str, length: int) -> list[tuple[int, int, str]]:
    """Two index keys, from the start and from the end of `word`, for finding similar words of `length` letters.

    One typo cannot change both. Each is (`length`, 0 for the start or 1 for the end, the letters).
    """
    middle = length // 2
    return [(length, 0, word[:middle]), (length, 1, word[middle + 1 - length :])]


class _Widened(Ontology):
    """An ontology that remembers its base and the values added to it, so that it can share the base's spotter."""

    _base: Ontology = PrivateAttr()
    _added: list[Listed] = PrivateAttr()


def with_values(ontology: Ontology, values: Iterable[Listed]) -> Ontology:
    """A copy of `ontology` that also lists `values`, each a (domain, slot, value). `ontology` itself if none is new.

    Values of slots that it lacks are ignored. Its indexes are shared, and not built again.
    """
    added = [(domain, name, value) for domain, name, value in values if name in ontology.slots(domain)]
    if not (added := [each for each in added if each[2] not in ontology.slot(*each[:2]).values]):
        return ontology
    domains = dict(ontology.domains)
    for domain, name, value in added:
        slots, slot = domains[domain].slots, domains[domain].slots[name]
        known = slot.values if isinstance(slot.values, ValueList) else ValueList(slot.values)
        wider = slot.model_copy(update={"values": known.followed_by([value])})
        domains[domain] = domains[domain].model_copy(update={"slots": slots | {name: wider}})
    widened = _Widened.model_construct(domains=domains)
    widened._base, widened._added = ontology, added
    return widened


@cache_by_identity
def spotter_for(ontology: Ontology) -> Spotter:
    """The ontology's `Spotter`, which is built once for each ontology object."""
    if isinstance(ontology, _Widened):
        return spotter_for(ontology._base).widened(ontology._added, ontology)
    return Spotter(ontology)


def find_mentions(tokens: list[str], ontology: Ontology) -> list[Mention]:
    """Every value in `tokens`, in order, phone numbers and codes too. Of two that overlap, the longer wins.

    `tokens` are a text's `words`. Numbers, times, dates, sums and codes are found by their shape, listed or not,
    provided that the ontology has a slot of that kind.
    """
    found = [*spotter_for(ontology).find(tokens), *_grouped_code_mentions(tokens, ontology)]
    found = [mention for mention in found if tokens[max(mention.start - 1, 0) : mention.end] not in _IDIOMS]
    mentions, inside = [], set[int]()
    for mention in sorted(found, key=lambda mention: mention.start - mention.end):
        if inside.isdisjoint(span := range(mention.start, mention.end)):
            mentions.append(mention)
            inside.update(span)
    return sorted(mentions, key=lambda mention: mention.start)


def values_in(text: str, domain: str, slot: str, ontology: Ontology) -> list[str]:
    """The values in `text` that would fit the slot, in order, whichever slot the words around them point to.

    A listed text value comes as the ontology spells it. One found by its shape need not be listed, and comes
    normalised: "19:00" for "7 pm".
    """
    found = (mention.readings.get((domain, slot)) for mention in find_mentions(words(text), ontology))
    return [value for value in found if value is not None]


def is_recognisable(domain: str, slot: str, value: str, ontology: Ontology) -> bool:
    """Whether code would spot a value of the slot in `value`. Always so for a yes-or-no slot.

    A value that it would not spot has no other spelling, and no other role.
    """
    return ontology.slot(domain, slot).kind == "boolean" or bool(values_in(value, domain, slot, ontology))


def value_from_quote(quote: str, noted: str, domain: str, slot: str, ontology: Ontology) -> str:
    """The value `noted`, which a model took from `quote`, as the quote spells it.

    If those words are not in the quote, it is the one value that code finds there, or else `noted` itself.
    """
    found = values_in(quote, domain, slot, ontology)
    return find_quote(quote, noted) or (found[0] if len(found) == 1 else noted)


def _grouped_code_mentions(tokens: list[str], ontology: Ontology) -> Iterator[Mention]:
    """The mentions of phone numbers and codes, which may be written with gaps: "01223 323737", "CB4 1DA"."""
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
