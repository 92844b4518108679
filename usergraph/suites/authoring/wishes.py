"""The values that a customer gave in a transcript, from several readings of it that each see a part."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from usergraph.reading.personal import without_contacts
from usergraph.schema.dialogue import DONT_CARE, Turn
from usergraph.schema.ontology import Slot
from usergraph.schema.reading import Reading, Value
from usergraph.values.comparing import same
from usergraph.values.phrases import stems
from usergraph.values.shapes import as_date, as_time
from usergraph.values.text import contains_phrase, find_quote, proper_names

# What each sign counts for that some words are the value of a slot. It takes `_ENOUGH` in all.
_READ, _STATED, _MENTIONED, _ECHOED, _KNOWN, _CUED, _ASKED = 1.2, 1.1, 0.5, 1.5, 1.1, 1.0, 1.0
_PART, _ENOUGH = 0.9, 1.0

Sign = tuple[str, str, str, float]
"""Its name, the slot, the words and its weight."""
Lexicon = Mapping[str, Counter[str]]
"""By slot, the values that were read for it, and in how many transcripts."""


class Wish(NamedTuple):
    turn: int
    slot: str
    value: str


@dataclass
class ReadTranscript:
    """One domain's part of a transcript. `restated` has the customer's turns by number, read as if the bot's."""

    domain: str
    turns: Sequence[Turn]
    restated: Mapping[int, Reading]
    slots: Mapping[str, Slot]

    def names(self) -> set[tuple[str, str]]:
        """Each slot of free text, with each value that either side was read to state for it."""
        readings = [*(turn.reading for turn in self.turns if turn.reading), *self.restated.values()]
        values = (value for reading in readings for value in self._own(reading) if value.role != "aside")
        return {(v.slot, v.quote) for v in values if self.slots[v.slot].kind == "text" and len(v.quote) > 2}

    def wishes(self, lexicon: Lexicon) -> Iterator[Wish]:
        """In their order. Within a turn, a slot has one value, and the same words are of one slot."""
        for number, turn in enumerate(self.turns):
            is_last = number > 1 and number >= len(self.turns) - 2 and turn.reading and turn.reading.has("thanks", "no")
            if turn.speaker == "system" or is_last or (turn.reading and turn.reading.has("leaving")):
                continue
            taken: dict[str, str] = {}
            for (slot, words), score in self._scores(number, lexicon):
                is_taken = slot in taken or any(_overlap(turn.text, words, other) for other in taken.values())
                if score >= _ENOUGH and not is_taken and not self._was_offered(number, slot, words):
                    taken[slot] = words
            yield from (Wish(number, slot, self._spelt(number, slot, words)) for slot, words in taken.items())

    def _scores(self, number: int, lexicon: Lexicon) -> list[tuple[tuple[str, str], float]]:
        """How much speaks for each pair of a slot and some words of the turn, the likeliest first."""
        text, signs = self.turns[number].text, defaultdict[tuple[str, str], dict[str, float]](dict)
        found = [*self._by_readers(number), *self._by_names(number, lexicon)]
        for sign, slot, quote, weight in found:
            if self._may_be(slot, quote, sign, text) and (words := find_quote(text, quote)):
                words, is_free = words.rstrip(".,?!"), self.slots[slot].kind == "text" and not self.slots[slot].values
                own = signs[slot, _whole_name(words, text, (each[2] for each in found)) if is_free else words]
                own[sign] = max(weight, own.get(sign, weight))
        asked, names = self._asked_before(number), proper_names(text)
        scores = {}
        for (slot, words), each in signs.items():
            # "New York" is no city in "the Hilton New York".
            is_part = any(
                contains_phrase(other, words) and words != other for other in [*names, *(each for _, each in signs)]
            )
            is_part &= self.slots[slot].kind == "text"
            scores[slot, words] = sum(each.values()) + _ASKED * (slot in asked) - _PART * is_part
        return sorted(scores.items(), key=lambda pair: -pair[1])

    def _may_be(self, slot: str, quote: str, sign: str, text: str) -> bool:
        """A figure in a phone number is no amount, and a listed value of one slot is no name for another."""
        kind = self.slots[slot].kind
        if kind in ("number", "money", "time", "date"):
            return not contains_phrase(text, quote) or contains_phrase(without_contacts(text)[0], quote)
        listed = (value for other in self.slots.values() if other.kind == "text" for value in other.values)
        is_anothers = (
            not self.slots[slot].values and quote[1:].islower() and any(contains_phrase(quote, v) for v in listed)
        )
        return (
            sign == "read" and bool(stems(slot) & stems(text) - stems("has is"))
            if kind == "boolean"
            else not is_anothers
        )

    def _by_readers(self, number: int) -> Iterator[Sign]:
        text = self.turns[number].text
        own = [*self._own(self.turns[number].reading), *self._own(self.restated.get(number))]
        for value in own:
            sign, weight = ("read", _READ) if value.role == "wish" else ("stated", _STATED)
            weight = {"aside": _MENTIONED, "rejected": -_ECHOED}.get(value.role, weight)
            yield sign, value.slot, self._words_of(value, text), weight
        later = (turn.reading for turn in self.turns[number + 1 :] if turn.speaker == "system")
        for value in (each for reading in later for each in self._own(reading) if each.role in ("recap", "result")):
            slot = self.slots[value.slot]
            alike = [self._words_of(each, text) for each in own if same(slot, each.value, value.value)]
            yield from (("echoed", value.slot, q, _ECHOED) for q in alike or [value.quote] * (slot.kind == "text"))

    def _by_names(self, number: int, lexicon: Lexicon) -> Iterator[Sign]:
        """What needs no reader: a name from another transcript, one after a slot's own cue, one that was asked for."""
        text, asked = self.turns[number].text, self._asked_before(number)
        for slot, values in lexicon.items():
            for known in (known for known, count in values.items() if count > 1 and contains_phrase(text, known)):
                yield "known", slot, known, _KNOWN * values[known] / max(other[known] for other in lexicon.values())
        free = {name: slot for name, slot in self.slots.items() if slot.kind == "text" and not slot.values}
        for name in proper_names(text):
            if as_date(name) or as_time(name):
                continue
            cued = [
                key
                for key, slot in free.items()
                if slot.phrase and contains_phrase(text, slot.phrase.replace("{}", name))
            ]
            places = [key for key, slot in free.items() if "where" in slot.questions or "to" in slot.cues]
            cued = cued or places[:1] * contains_phrase(text, f"in {name}") * all(
                "from" not in each.cues for each in free.values()
            )
            yield from (("cued", slot, name, _CUED) for slot in cued)
            yield from (("named", slot, name, 0) for slot in asked if slot in free)

    def _words_of(self, value: Value, text: str) -> str:
        """The fewest of the words that give the value, where a reader has quoted more."""
        slot, tokens = self.slots[value.slot], value.quote.split()
        if slot.kind in ("text", "boolean") or len(tokens) < 2:
            return value.quote
        spans = (" ".join(tokens[at : at + n]) for n in range(1, len(tokens)) for at in range(len(tokens) - n + 1))
        is_sentence = value.quote.endswith((".", "?", "!")) or value.quote == text
        return next(
            (span for span in spans if is_sentence and same(slot, span.strip(".,?!"), value.value)), value.quote
        )

    def _own(self, reading: Reading | None) -> list[Value]:
        values = reading.values if reading else []
        own = (v for v in values if v.domain == self.domain and v.slot in self.slots and v.value not in ("", DONT_CARE))
        return [v for v in own if self.slots[v.slot].kind != "boolean" or v.value in ("yes", "no")]

    def _asked_before(self, number: int) -> list[str]:
        reading = self.turns[number - 1].reading if number else None
        return [slot for each in (reading.questions if reading else ()) for slot in each.slots if slot in self.slots]

    def _was_offered(self, number: int, slot: str, words: str) -> bool:
        """Whether it is a name that the bot brought up. Another day it may offer another."""
        first = next((turn for turn in self.turns[:number] if contains_phrase(turn.text, words)), None)
        is_free = self.slots[slot].kind == "text" and not self.slots[slot].values
        return is_free and first is not None and first.speaker == "system"

    def _spelt(self, number: int, slot: str, words: str) -> str:
        """A listed value as the list has it, a count in figures, and anything else as it was typed."""
        read = [*self._own(self.turns[number].reading), *self._own(self.restated.get(number))]
        value = next(
            (v.value for v in read if contains_phrase(v.quote, words) and (v.slot == slot or v.value.isdigit())), words
        )
        is_closed = self.slots[slot].kind in ("number", "boolean") or value in self.slots[slot].values
        if self.slots[slot].kind == "boolean":
            return next((each.value for each in read if each.slot == slot), value)
        return value if is_closed else words.removesuffix(f" {self.domain}")


def _whole_name(words: str, text: str, others: Iterable[str]) -> str:
    """The name that the words are of: "Oslo" for "In Oslo", and "Anaheim, CA" for either of its parts."""
    words = re.sub(r"^(?:In|At|To|From) ", "", words)
    for pair in re.finditer(r"((?:[A-Z][a-z]+ )?[A-Z]\w+), ([A-Z]\w+)(?=[.,?!]| [a-z]|$)", text):
        place = re.sub(r"^(?:In|At|To|From) ", "", pair[1])
        is_region = words == pair[2] and (words.isupper() or contains_phrase(" ".join(others), place))
        if is_region or (words == place and (pair[2].isupper() or not as_date(pair[2]))):
            return f"{place}, {pair[2]}"
    return words


def _overlap(text: str, one: str, other: str) -> bool:
    return not (one == other and text.count(one) > 1) and (contains_phrase(one, other) or contains_phrase(other, one))


def lexicon_of(transcripts: Sequence[ReadTranscript]) -> Lexicon:
    """What each transcript's readings teach of the names in the others."""
    lexicon = defaultdict[str, Counter[str]](Counter)
    for transcript in transcripts:
        for slot, value in sorted(transcript.names()):
            lexicon[slot][value] += 1
    return lexicon
