"""The values of a reply. Code finds and types those that it can, and the network says which slot each is of, if any."""

import re
from collections.abc import Iterator, Mapping, Sequence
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
_SENTENCE_END = re.compile(r"[.?!](?:\s|$)|\n")
_CODE = re.compile(r"\b[A-Z]+-?\d[\dA-Z-]*\b")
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

    def __init__(self, lines: Sequence[Line], ontology: Ontology, facts: Mapping[str, str]) -> None:
        self.text, self._lines, self.ontology = "\n".join(line.text for line in lines), lines, ontology
        self.facts = {name: set(words(fact)) for name, fact in facts.items()}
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
        return any(set(words(self.text[span.start : span.end])) < fact for fact in self.facts.values())

    def is_of_a_fact(self, span: Candidate | Span) -> bool:
        """Whether the words are some or all of a fact's."""
        return any(set(words(self.text[span.start : span.end])) <= fact for fact in self.facts.values())

    def is_small_print(self, place: int) -> bool:
        return self._lines[int(np.searchsorted(self._starts, place, side="right")) - 1].kind == "small_print"


class Reporting(NamedTuple):
    """What a reply says became of the task: the role of the values that it states, and the words that show it."""

    role: Role
    quote: str


def values_of(
    reply: Reply, task: Task, slots: Sequence[str], prediction: Prediction, reporting: Reporting
) -> Iterator[Value]:
    """The values in one window."""
    for place, slot in enumerate(slots):
        if slot in task.requests:
            yield from _answers(reply, task.domain, slot, _spans(reply, prediction, place, _POSSIBLE_ANSWER))
        elif reply.ontology.slot(task.domain, slot).kind != "boolean":
            yield from _SlotValues(reply, task, slots, prediction, slot).values(reporting)


class _SlotValues:
    """The values of one slot that the customer gives, as the bot says them back."""

    def __init__(self, reply: Reply, task: Task, slots: Sequence[str], prediction: Prediction, slot: str) -> None:
        self._reply, self._task, self._slots, self._prediction, self._slot = reply, task, slots, prediction, slot
        self._place, self._tied = slots.index(slot), 1 - prediction.role[: len(slots), :, 0]
        self._definition = reply.ontology.slot(task.domain, slot)

    def values(self, reporting: Reporting) -> list[Value]:
        reply, domain, slot = self._reply, self._task.domain, self._slot
        spans, found = _spans(reply, self._prediction, self._place, _FREE_WORDS), []
        for candidate in reply.candidates:
            tokens = _tokens(self._prediction, candidate.start, candidate.end)
            if not tokens or (value := candidate.readings.get((domain, slot))) is None:
                continue
            around = [span for span in spans if span.start < candidate.end and span.end > candidate.start]
            if any(_is_another_name(reply, span, domain, slot, value) for span in around):
                continue
            spans = [span for span in spans if span not in around]
            if role := self._role_of(candidate, tokens):
                found.append(_value(reply, domain, slot, candidate, value, role.replace("stated", reporting.role)))
        found += _free_values(reply, domain, slot, [s for s in spans if not self._is_a_rivals(s)], reporting.role)
        # One of the slot's own names, in the very sentence that reports the task, is no aside if there is no other.
        if self._definition.kind == "text" and all(value.role == "aside" for value in found):
            for named in (each for each in found if each.quote in reporting.quote):
                named.role = reporting.role
        stated = [value for value in found if value.role == reporting.role]
        if reporting.role == "result" and any(value.quote in reporting.quote for value in stated):
            # "You asked for the 9th. It is booked for the 10th": the sentence that reports the task has its value.
            for other in (value for value in stated if self._is_outweighed(value, stated, reporting.quote)):
                other.role = "aside"
        return found if stated else [*found, *self._look_alikes(reporting)]

    def _is_outweighed(self, value: Value, stated: Sequence[Value], evidence: str) -> bool:
        """Whether it stands before the evidence, which names another value."""
        is_earlier = self._reply.text.rfind(value.quote) < self._reply.text.find(evidence)
        return is_earlier and all(other.value != value.value for other in stated if other.quote in evidence)

    def _look_alikes(self, reporting: Reporting) -> Iterator[Value]:
        """Codes in the evidence that are shaped as the slot's own are, as B-71 is as B-17, and are no other slot's."""
        reply, domain, at = self._reply, self._task.domain, self._reply.text.find(reporting.quote)
        shapes = {_shape(value) for value in self._definition.values}
        for code in _CODE.finditer(reply.text, at, at + len(reporting.quote)):
            span = Span(*code.span(), "stated", 1.0)
            is_known = any(code[0] in slot.values for slot in reply.ontology.slots(domain).values())
            if _shape(code[0]) in shapes and not is_known and not reply.is_of_a_fact(span):
                yield _value(reply, domain, self._slot, span, code[0], reporting.role)

    def _role_of(self, candidate: Candidate, tokens: list[int]) -> str | None:
        """Its role for this slot, `aside` if it is of no slot, or None if it is of another."""
        likelihoods = self._tied[:, tokens].max(axis=1)
        if any(self._takes_just(at, candidate) for at in range(len(self._slots))):
            return "stated"
        own, highest = likelihoods[self._place], likelihoods[self._contenders(candidate)].max()
        if own > max(_FOUND_BY_CODE, min(highest * 0.99, _FREE_WORDS)):
            return _role(self._prediction, self._place, tokens)
        return "aside" if highest <= _FOUND_BY_CODE else None

    def _takes_just(self, place: int, candidate: Candidate) -> bool:
        """Whether a neighbour that the goal lacks is tied to one of this slot's names, and is not known to have it."""
        told = {*self._reply.facts, *self._task.requests, *(slot for slot, _ in self._task.values())}
        slot = self._slots[place]
        if slot in told or self._definition.kind != "text" or (self._task.domain, slot) in candidate.readings:
            return False
        spans = _spans(self._reply, self._prediction, place, _FREE_WORDS)
        return any((span.start, span.end, span.role) == (candidate.start, candidate.end, "stated") for span in spans)

    def _contenders(self, span: Candidate | Span) -> list[int]:
        """The slots that the words may be of. A fact of the customer's takes no value from the task but its own."""
        barred = self._reply.facts.keys() - {self._slot, *(slot for slot, _ in self._task.values())}
        return [at for at, slot in enumerate(self._slots) if slot not in barred or self._reply.is_of_a_fact(span)]

    def _is_a_rivals(self, span: Span) -> bool:
        """Whether free words are mostly a value that code knows for another slot, or are tied more firmly to one."""
        rivals = {self._slots[at]: at for at in self._contenders(span) if at != self._place}
        slots = self._reply.ontology.slots(self._task.domain)
        listed = [name for name, slot in slots.items() if slot.kind == "text" and slot.values and name != self._slot]
        given = [(self._task.domain, slot) for slot in {*listed, *(rivals.keys() - self._task.requests)}]
        known = (c for c in self._reply.candidates if any(slot in c.readings for slot in given))
        if any(2 * (min(c.end, span.end) - max(c.start, span.start)) > span.end - span.start for c in known):
            return True
        tied = self._tied[:, _tokens(self._prediction, span.start, span.end)].max(axis=1)
        return any(tied[at] > span.likelihood for at in rivals.values())


def loose_answer(reply: Reply, prediction: Prediction, told: Sequence[str]) -> str | None:
    """The words that surely answer the customer's question, unless they are among those `told` of a request."""
    spans = [span for span in _spans(reply, prediction, -1, _SURE_ANSWER) if not _is_placeholder(reply, span)]
    span = max(spans, key=lambda span: span.likelihood, default=None)
    if not span or span.role == "lacking" or reply.is_small_print(span.start):
        return None
    text = reply.text[span.start : span.end]
    return None if any(set(words(text)) & set(words(quote)) for quote in told) else text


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
    definition, is_sure = reply.ontology.slot(domain, slot), span.likelihood >= _SURE_ANSWER
    if is_sure and not may_answer(reply.text[span.start : span.end], definition):
        # The network may mark only the start of an answer that has a condition: "Nothing, unless ..., when it is $5".
        end = _SENTENCE_END.search(reply.text, span.end)
        span = span._replace(end=end.start() if end else len(reply.text))
    inside = [c for c in reply.candidates if c.start < span.end and c.end > span.start and (domain, slot) in c.readings]
    if inside:
        span = span._replace(start=min(span.start, inside[0].start), end=max(span.end, inside[-1].end))
    text = reply.text[span.start : span.end]
    fits = may_answer(text, definition) and not reply.is_small_print(span.start)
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


def _shape(code: str) -> str:
    return re.sub(r"\d", "0", code)


def _is_placeholder(reply: Reply, span: Span) -> bool:
    return bool(_PLACEHOLDER.search(reply.text[max(span.start - 2, 0) : span.end + 2]))


def _value(reply: Reply, domain: str, slot: str, span: Candidate | Span, value: str, role: str) -> Value:
    quote = reply.text[span.start : span.end]
    return Value.model_validate({"domain": domain, "slot": slot, "value": value, "role": role, "quote": quote})
