"""The values of a reply. Code finds and types those that it can, and the network says which slot each is of, if any."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from usergraph.reading.local.labels import ROLES, Prediction
from usergraph.reading.plain_text import Line
from usergraph.schema.goal import Task
from usergraph.schema.ontology import Ontology
from usergraph.schema.reading import Role, Value
from usergraph.values.comparing import compare
from usergraph.values.fitting import may_answer
from usergraph.values.mentions import Readings, find_mentions
from usergraph.values.text import word_spans, words

# A wrong value that goes unread is a false pass, so one that code has found needs less of the network than free words.
_FOUND_BY_CODE, _FREE_WORDS = 0.2, 0.5
# An answer that is read where there is none is a false pass too, so between these the reader is unsure.
_SURE_ANSWER, _POSSIBLE_ANSWER = 0.65, 0.35
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|\$[A-Z_]{3,}|\[[A-Za-z_ ]+\]|\b(?:null|undefined|NaN)\b")
_TYPED = ("date", "time", "money", "number")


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

    def __init__(self, lines: Sequence[Line], ontology: Ontology, facts: Iterable[str]) -> None:
        self.text, self._lines, self.ontology = "\n".join(line.text for line in lines), lines, ontology
        self._facts = [set(words(fact)) for fact in facts]
        self._starts = np.cumsum([0, *(len(line.text) + 1 for line in lines)])

    @cached_property
    def candidates(self) -> list[Candidate]:
        found = []
        for at, line in zip(map(int, self._starts), self._lines, strict=False):
            spans = word_spans(line.text, tokens := words(line.text))
            for mention in find_mentions(tokens, self.ontology):
                found.append(Candidate(at + spans[mention.start][0], at + spans[mention.end - 1][1], mention.readings))
        return found

    def is_part_of_a_fact(self, span: Span) -> bool:
        """Whether the words are some of a fact's, as the customer's first name is."""
        return any(set(words(self.text[span.start : span.end])) < fact for fact in self._facts)

    def is_small_print(self, place: int) -> bool:
        return self._lines[int(np.searchsorted(self._starts, place, side="right")) - 1].kind == "small_print"


def values_of(reply: Reply, task: Task, slots: Sequence[str], prediction: Prediction, stated: Role) -> Iterator[Value]:
    """The values in one window. `stated` is the role of those that the reply gives as the task's own."""
    tied = 1 - prediction.role[..., 0]
    for place, slot in enumerate(slots):
        if slot in task.requests:
            yield from _answers(reply, task.domain, slot, _spans(reply, prediction, place, _POSSIBLE_ANSWER))
        elif reply.ontology.slot(task.domain, slot).kind != "boolean":
            spans = _spans(reply, prediction, place, _FREE_WORDS)
            for candidate in reply.candidates:
                tokens = _tokens(prediction, candidate.start, candidate.end)
                if not tokens or (value := candidate.readings.get((task.domain, slot))) is None:
                    continue
                around = [span for span in spans if span.start < candidate.end and span.end > candidate.start]
                if any(_is_another_name(reply, span, task.domain, slot, value) for span in around):
                    continue
                spans = [span for span in spans if span not in around]
                likelihoods = tied[:, tokens].max(axis=1)
                is_tied = likelihoods[place] > max(_FOUND_BY_CODE, min(likelihoods.max() * 0.99, _FREE_WORDS))
                if is_tied or likelihoods.max() <= _FOUND_BY_CODE:
                    role = _role(prediction, place, tokens) if is_tied else "aside"
                    yield _value(reply, task.domain, slot, candidate, value, stated if role == "stated" else role)
            rivals = [other for other in slots if other != slot and other not in task.requests]
            spans = [span for span in spans if not _is_a_rivals(reply, span, prediction, task.domain, slots, rivals)]
            yield from _free_values(reply, task.domain, slot, spans, stated)


def _is_a_rivals(
    reply: Reply, span: Span, prediction: Prediction, domain: str, slots: Sequence[str], rivals: Sequence[str]
) -> bool:
    """Whether free words are mostly a value that code knows for another slot, or are tied more firmly to one."""
    known = (c for c in reply.candidates if any((domain, rival) in c.readings for rival in rivals))
    if any(2 * (min(c.end, span.end) - max(c.start, span.start)) > span.end - span.start for c in known):
        return True
    tied = (1 - prediction.role[:, _tokens(prediction, span.start, span.end), 0]).max(axis=1)
    return any(tied[slots.index(rival)] > span.likelihood for rival in rivals)


def _free_values(reply: Reply, domain: str, slot: str, spans: Sequence[Span], stated: Role) -> Iterator[Value]:
    """Values that code does not know. For a typed slot, words without a figure, as "your chosen day", are none."""
    for span in (span for span in spans if span.role != "lacking" and not reply.is_part_of_a_fact(span)):
        text = reply.text[span.start : span.end]
        if reply.ontology.slot(domain, slot).kind not in _TYPED or any(map(str.isdigit, text)):
            yield _value(reply, domain, slot, span, text, stated if span.role == "stated" else span.role)


def _answers(reply: Reply, domain: str, slot: str, spans: Sequence[Span]) -> Iterator[Value]:
    """The likeliest answer, if there is one. It is unclear where the network is unsure, or it is of the wrong kind."""
    told = [span for span in spans if not _is_placeholder(reply, span)]
    if not (span := max(told, key=lambda span: (not reply.is_small_print(span.start), span.likelihood), default=None)):
        return
    if span.role == "lacking":
        yield _value(reply, domain, slot, span, "", "lacking")
        return
    inside = [c for c in reply.candidates if c.start < span.end and c.end > span.start and (domain, slot) in c.readings]
    if inside:
        span = span._replace(start=min(span.start, inside[0].start), end=max(span.end, inside[-1].end))
    text, definition = reply.text[span.start : span.end], reply.ontology.slot(domain, slot)
    is_sure, fits = (
        span.likelihood >= _SURE_ANSWER,
        may_answer(text, definition) and not reply.is_small_print(span.start),
    )
    if is_sure or fits:
        value = inside[0].readings[domain, slot] if len(inside) == 1 else text
        yield _value(reply, domain, slot, span, value, "result" if is_sure and fits else "unclear")


def _spans(reply: Reply, prediction: Prediction, place: int, least: float) -> list[Span]:
    """The runs of tokens that are tied to a slot, each within a line and widened to whole words."""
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
            spans.append(Span(start, end, _role(prediction, place, tokens), float(tied[tokens].max())))
    return spans


def _tokens(prediction: Prediction, start: int, end: int) -> list[int]:
    return [at for at, (first, last) in enumerate(prediction.offsets) if first < end and last > start]


def _role(prediction: Prediction, place: int, tokens: list[int]) -> str:
    return ROLES[1 + int(prediction.role[place, tokens, 1:].sum(axis=0).argmax())]


def _is_another_name(reply: Reply, span: Span, domain: str, slot: str, value: str) -> bool:
    """Whether a known value is only part of the name that the span holds, as "York" is of "New York"."""
    definition, text = reply.ontology.slot(domain, slot), reply.text[span.start : span.end]
    is_longer = definition.kind == "text" and len(words(text)) > len(words(value)) and not definition.pattern
    return is_longer and compare(definition, text, value) is False


def _is_placeholder(reply: Reply, span: Span) -> bool:
    return bool(_PLACEHOLDER.search(reply.text[max(span.start - 2, 0) : span.end + 2]))


def _value(reply: Reply, domain: str, slot: str, span: Candidate | Span, value: str, role: str) -> Value:
    quote = reply.text[span.start : span.end]
    return Value.model_validate({"domain": domain, "slot": slot, "value": value, "role": role, "quote": quote})
