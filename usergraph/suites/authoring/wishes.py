"""Finding the slot values that a customer gave in a transcript, by weighing several kinds of evidence."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from usergraph.reading.personal import without_contacts
from usergraph.schema.dialogue import DONT_CARE, Turn
from usergraph.schema.ontology import Slot
from usergraph.schema.reading import Reading, Value
from usergraph.values.comparing import same_value
from usergraph.values.phrases import stems
from usergraph.values.shapes import as_date, as_time
from usergraph.values.text import capitalised_names, contains_phrase, find_quote

# The weight of each kind of evidence that some words are a slot's value. The sum must reach `_MIN_SCORE`.
_READ, _STATED, _MENTIONED, _ECHOED, _KNOWN, _CUED, _ASKED = 1.2, 1.1, 0.5, 1.5, 1.1, 1.0, 1.0
_PART_PENALTY, _MIN_SCORE = 0.9, 1.0

Sign = tuple[str, str, str, float]
"""A piece of evidence that some words are a slot's value: its kind, the slot, the words and its weight."""
Lexicon = Mapping[str, Counter[str]]
"""By slot, the values that were read for it, and in how many transcripts."""


class Wish(NamedTuple):
    """A value that the customer gave for a slot, and the number of the turn in which it did."""

    turn: int
    slot: str
    value: str


@dataclass
class ReadTranscript:
    """One domain's part of a transcript, with its readings.

    `restated` has readings of the customer's turns, by their numbers, made as if the bot had said them.
    """

    domain: str
    turns: Sequence[Turn]
    restated: Mapping[int, Reading]
    slots: Mapping[str, Slot]

    def names(self) -> set[tuple[str, str]]:
        """The (text slot, quoted value) pairs that either side was read to state, less asides and very short ones."""
        readings = [*(turn.reading for turn in self.turns if turn.reading), *self.restated.values()]
        values = (value for reading in readings for value in self._domain_values(reading) if value.role != "aside")
        return {(v.slot, v.quote) for v in values if self.slots[v.slot].kind == "text" and len(v.quote) > 2}

    def wishes(self, lexicon: Lexicon) -> Iterator[Wish]:
        """Yield the values that the customer gave, in turn order: those with enough evidence.

        Within a turn, a slot has one value, and the same words belong to one slot. Closing turns are skipped, and so
        are names that the bot brought up.
        """
        for number, turn in enumerate(self.turns):
            is_last = number > 1 and number >= len(self.turns) - 2 and turn.reading and turn.reading.has("thanks", "no")
            if turn.speaker == "system" or is_last or (turn.reading and turn.reading.has("leaving")):
                continue
            taken: dict[str, str] = {}
            for (slot, words), score in self._scored_candidates(number, lexicon):
                is_taken = slot in taken or any(_overlap(turn.text, words, other) for other in taken.values())
                if score >= _MIN_SCORE and not is_taken and not self._was_offered(number, slot, words):
                    taken[slot] = words
            yield from (
                Wish(number, slot, self._normalised_value(number, slot, words)) for slot, words in taken.items()
            )

    def _scored_candidates(self, number: int, lexicon: Lexicon) -> list[tuple[tuple[str, str], float]]:
        """Each candidate (slot, words) of turn `number` with the total weight of its evidence, the highest first."""
        text, signs = self.turns[number].text, defaultdict[tuple[str, str], dict[str, float]](dict)
        found = [*self._signs_from_readings(number), *self._signs_from_names(number, lexicon)]
        for sign, slot, quote, weight in found:
            if self._is_plausible_value(slot, quote, sign, text) and (words := find_quote(text, quote)):
                words, is_free = words.rstrip(".,?!"), self.slots[slot].kind == "text" and not self.slots[slot].values
                own = signs[slot, _whole_name(words, text, (each[2] for each in found)) if is_free else words]
                own[sign] = max(weight, own.get(sign, weight))
        asked, names = self._slots_asked_before(number), capitalised_names(text)
        scores = {}
        for (slot, words), each in signs.items():
            # "New York" is no city in "the Hilton New York".
            is_part = any(
                contains_phrase(other, words) and words != other for other in [*names, *(each for _, each in signs)]
            )
            is_part &= self.slots[slot].kind == "text"
            scores[slot, words] = sum(each.values()) + _ASKED * (slot in asked) - _PART_PENALTY * is_part
        return sorted(scores.items(), key=lambda pair: -pair[1])

    def _is_plausible_value(self, slot: str, quote: str, sign: str, text: str) -> bool:
        """Whether `quote`, found in `text` by the evidence named `sign`, is not ruled out as a value of the slot.

        Its form is not checked. A figure in a phone number is no amount, a listed value of one slot is no name for
        another, and a yes or no counts only if it was read as a wish and the text names its slot.
        """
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

    def _signs_from_readings(self, number: int) -> Iterator[Sign]:
        """Yield (kind, slot, words, weight) for the values read in turn `number`, and those that later replies repeat.

        The kinds are "read", "stated" and "echoed". A value that the customer rejected has a negative weight.
        """
        text = self.turns[number].text
        own = [*self._domain_values(self.turns[number].reading), *self._domain_values(self.restated.get(number))]
        for value in own:
            sign, weight = ("read", _READ) if value.role == "wish" else ("stated", _STATED)
            weight = {"aside": _MENTIONED, "rejected": -_ECHOED}.get(value.role, weight)
            yield sign, value.slot, self._shortest_quote(value, text), weight
        later = (turn.reading for turn in self.turns[number + 1 :] if turn.speaker == "system")
        for value in (
            each for reading in later for each in self._domain_values(reading) if each.role in ("recap", "result")
        ):
            slot = self.slots[value.slot]
            alike = [self._shortest_quote(each, text) for each in own if same_value(slot, each.value, value.value)]
            yield from (("echoed", value.slot, q, _ECHOED) for q in alike or [value.quote] * (slot.kind == "text"))

    def _signs_from_names(self, number: int, lexicon: Lexicon) -> Iterator[Sign]:
        """Yield (kind, slot, words, weight) for the names in turn `number` that are found without a reader.

        A name is "known" from two transcripts or more, "cued" by a slot's phrase or by "in", or just "named", with
        weight 0, in answer to a question about a free-text slot.
        """
        text, asked = self.turns[number].text, self._slots_asked_before(number)
        for slot, values in lexicon.items():
            for known in (known for known, count in values.items() if count > 1 and contains_phrase(text, known)):
                yield "known", slot, known, _KNOWN * values[known] / max(other[known] for other in lexicon.values())
        free = {name: slot for name, slot in self.slots.items() if slot.kind == "text" and not slot.values}
        for name in capitalised_names(text):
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

    def _shortest_quote(self, value: Value, text: str) -> str:
        """The value's quote or, if that is a whole sentence, the fewest of its words that give the same value.

        The quote of a text or yes-or-no slot is never shortened.
        """
        slot, tokens = self.slots[value.slot], value.quote.split()
        if slot.kind in ("text", "boolean") or len(tokens) < 2:
            return value.quote
        spans = (" ".join(tokens[at : at + n]) for n in range(1, len(tokens)) for at in range(len(tokens) - n + 1))
        is_sentence = value.quote.endswith((".", "?", "!")) or value.quote == text
        return next(
            (span for span in spans if is_sentence and same_value(slot, span.strip(".,?!"), value.value)), value.quote
        )

    def _domain_values(self, reading: Reading | None) -> list[Value]:
        """The reading's values for this domain's slots, less empty ones, "don't care" and unclear yes-or-no ones."""
        values = reading.values if reading else []
        own = (v for v in values if v.domain == self.domain and v.slot in self.slots and v.value not in ("", DONT_CARE))
        return [v for v in own if self.slots[v.slot].kind != "boolean" or v.value in ("yes", "no")]

    def _slots_asked_before(self, number: int) -> list[str]:
        """The slots of this domain that the turn just before turn `number` asked for."""
        reading = self.turns[number - 1].reading if number else None
        return [slot for each in (reading.questions if reading else ()) for slot in each.slots if slot in self.slots]

    def _was_offered(self, number: int, slot: str, words: str) -> bool:
        """Whether the slot is of free text and the bot, not the customer, said `words` first, before turn `number`.

        Such a name is no wish, since another day the bot may offer another.
        """
        first = next((turn for turn in self.turns[:number] if contains_phrase(turn.text, words)), None)
        is_free = self.slots[slot].kind == "text" and not self.slots[slot].values
        return is_free and first is not None and first.speaker == "system"

    def _normalised_value(self, number: int, slot: str, words: str) -> str:
        """The value to store for `words`: as its slot lists it, a count in figures, yes or no, or else as typed."""
        read = [*self._domain_values(self.turns[number].reading), *self._domain_values(self.restated.get(number))]
        value = next(
            (v.value for v in read if contains_phrase(v.quote, words) and (v.slot == slot or v.value.isdigit())), words
        )
        is_closed = self.slots[slot].kind in ("number", "boolean") or value in self.slots[slot].values
        if self.slots[slot].kind == "boolean":
            return next((each.value for each in read if each.slot == slot), value)
        return value if is_closed else words.removesuffix(f" {self.domain}")


def _whole_name(words: str, text: str, others: Iterable[str]) -> str:
    """The whole "Place, Region" in `text` of which `words` are one half, or else `words` less a leading preposition.

    "Oslo" for "In Oslo", and "Anaheim, CA" for either of its parts. It goes by capitals and the comma, with no list of
    places. `others` are the turn's other candidates.
    """
    words = re.sub(r"^(?:In|At|To|From) ", "", words)
    for pair in re.finditer(r"((?:[A-Z][a-z]+ )?[A-Z]\w+), ([A-Z]\w+)(?=[.,?!]| [a-z]|$)", text):
        place = re.sub(r"^(?:In|At|To|From) ", "", pair[1])
        is_region = words == pair[2] and (words.isupper() or contains_phrase(" ".join(others), place))
        if is_region or (words == place and (pair[2].isupper() or not as_date(pair[2]))):
            return f"{place}, {pair[2]}"
    return words


def _overlap(text: str, one: str, other: str) -> bool:
    """Whether one phrase contains the other. Equal phrases do not overlap if `text` has them more than once."""
    return not (one == other and text.count(one) > 1) and (contains_phrase(one, other) or contains_phrase(other, one))


def lexicon_of(transcripts: Sequence[ReadTranscript]) -> Lexicon:
    """By text slot, each value that was read for it, and in how many of the transcripts."""
    lexicon = defaultdict[str, Counter[str]](Counter)
    for transcript in transcripts:
        for slot, value in sorted(transcript.names()):
            lexicon[slot][value] += 1
    return lexicon
