"""A reply's plain text, and the stretches of it that code or the network marks."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from usergraph.reading.local.labels import ROLES, Prediction
from usergraph.reading.plain_text import Line
from usergraph.schema.ontology import Ontology
from usergraph.schema.reading import Value
from usergraph.values.mentions import Readings, find_mentions
from usergraph.values.text import word_spans, words


class Candidate(NamedTuple):
    """Characters of the reply that code takes for a value, and the value that they are for each slot that they fit."""

    start: int
    end: int
    readings: Readings


class Span(NamedTuple):
    """Characters of the reply that the network ties to a slot, with their role and its likelihood."""

    start: int
    end: int
    role: str
    likelihood: float


class Reply:
    """A reply's plain text, and what code finds in it."""

    def __init__(self, lines: Sequence[Line], ontology: Ontology, facts: Mapping[str, str]) -> None:
        """Join the lines into `text`, and keep each of the customer's facts as a set of words."""
        self.text, self._lines, self.ontology = "\n".join(line.text for line in lines), lines, ontology
        self.facts = {name: set(words(fact)) for name, fact in facts.items()}
        self._starts = np.cumsum([0, *(len(line.text) + 1 for line in lines)])

    @cached_property
    def candidates(self) -> list[Candidate]:
        """Each value that code finds in the reply, with its offsets in `text`."""
        found = []
        for at, line in zip(map(int, self._starts), self._lines, strict=False):
            spans = word_spans(line.text, tokens := words(line.text))
            for mention in find_mentions(tokens, self.ontology):
                found.append(Candidate(at + spans[mention.start][0], at + spans[mention.end - 1][1], mention.readings))
        return found

    def labelled(self, slot: str) -> list[Span]:
        """The spans after "<slot's name>: " in the rows of a table and the items of a list."""
        parts = (
            (at, line, *line.text.partition(": "))
            for at, line in zip(map(int, self._starts), self._lines, strict=False)
        )
        return [
            Span(at + len(label + mark), at + len(line.text), "stated", 1.0)
            for at, line, label, mark, value in parts
            if line.kind in ("item", "row") and value and words(label) == words(slot.replace("_", " "))
        ]

    def is_part_of_a_fact(self, span: Span) -> bool:
        """Whether the span has some but not all of the words of a customer's fact, as a first name does."""
        return any(set(words(self.text[span.start : span.end])) < fact for fact in self.facts.values())

    def is_of_a_fact(self, span: Candidate | Span) -> bool:
        """Whether the span's words are some or all of those of a customer's fact."""
        return any(set(words(self.text[span.start : span.end])) <= fact for fact in self.facts.values())

    def is_small_print(self, place: int) -> bool:
        """Whether the character at offset `place` is in a line of small print."""
        return self._lines[int(np.searchsorted(self._starts, place, side="right")) - 1].kind == "small_print"


def spans_of(reply: Reply, prediction: Prediction, place: int, least: float) -> list[Span]:
    """The spans tied to the slot at index `place` with a likelihood over `least`, each whole words within a line.

    A span's likelihood is that of its likeliest token, and it takes in neighbours that are over 0.6 of `least`.
    """
    tied, offsets, text, spans = 1 - prediction.role[place, :, 0], prediction.offsets, reply.text, []
    lines = np.cumsum([text[max(start - 1, 0) : start] == "\n" for start, _ in offsets])
    for (is_tied, _), run in groupby(range(len(offsets)), key=lambda at: (tied[at] > least * 0.6, lines[at])):
        tokens = list(run)
        start, end = offsets[tokens[0]][0], offsets[tokens[-1]][1]
        while start < end and text[start] in " ,.:;":
            start += 1
        while start < end and text[end - 1] in " ,.:;":
            end -= 1
        if is_tied and tied[tokens].max() > least and any(map(str.isalnum, text[start:end])):
            while start and text[start - 1 : start + 1].isalnum():
                start -= 1
            while end < len(text) and text[end - 1 : end + 1].isalnum():
                end += 1
            spans.append(Span(start, end, role_at(prediction, place, tokens), float(tied[tokens].max())))
    return spans


def tokens_at(prediction: Prediction, start: int, end: int) -> list[int]:
    """The indices of the tokens that overlap the characters from `start` to `end`."""
    return [at for at, (first, last) in enumerate(prediction.offsets) if first < end and last > start]


def role_at(prediction: Prediction, place: int, tokens: list[int]) -> str:
    """The likeliest role of `tokens` for the slot at index `place`: "stated", "option" or "lacking"."""
    return ROLES[1 + int(prediction.role[place, tokens, 1:].sum(axis=0).argmax())]


def value_at(reply: Reply, domain: str, slot: str, span: Candidate | Span, value: str, role: str) -> Value:
    """A `Value` that quotes the reply's text at `span`."""
    quote = reply.text[span.start : span.end]
    return Value.model_validate({"domain": domain, "slot": slot, "value": value, "role": role, "quote": quote})
