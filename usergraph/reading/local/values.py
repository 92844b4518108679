"""The values of a reply. Code finds and types those that it can, and the network says which slot each is of, if any."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from usergraph.reading.local.answers import answers_of
from usergraph.reading.local.labels import Prediction
from usergraph.reading.local.reply import Candidate, Reply, Span, role_at, spans_of, tokens_at, value_at
from usergraph.schema.goal import Task
from usergraph.schema.ontology import Slot
from usergraph.schema.reading import Role, Value
from usergraph.support.memo import cache_by_identity
from usergraph.values.comparing import compare_values
from usergraph.values.text import contains_phrase, words

# The likelihood that a value needs. It is lower for one that code has found: missing a wrong value is a false pass.
_FOUND_BY_CODE, _FREE_WORDS = 0.2, 0.5
_CODE = re.compile(r"\b[A-Z]+-?\d[\dA-Z-]*\b")
_TYPED = ("date", "time", "money", "number")


class ReportedOutcome(NamedTuple):
    """What a reply says became of the task: the role of the values that it states, and the words that show it."""

    role: Role
    quote: str


def values_of(
    reply: Reply, task: Task, slots: Sequence[str], prediction: Prediction, reporting: ReportedOutcome
) -> Iterator[Value]:
    """The values of the task's slots and the answers to its requests, in one window. Yes-or-no wishes are skipped."""
    for place, slot in enumerate(slots):
        if slot in task.requests:
            yield from answers_of(reply, task.domain, slot, prediction, place)
        elif reply.ontology.slot(task.domain, slot).kind != "boolean":
            yield from _SlotValues(reply, task, slots, prediction, slot).values(reporting)


class _SlotValues:
    """The values of one slot that the customer gives, as the bot says them back."""

    def __init__(self, reply: Reply, task: Task, slots: Sequence[str], prediction: Prediction, slot: str) -> None:
        self._reply, self._task, self._slots, self._prediction, self._slot = reply, task, slots, prediction, slot
        self._place, self._tied = slots.index(slot), 1 - prediction.role[: len(slots), :, 0]
        self._definition = reply.ontology.slot(task.domain, slot)

    def values(self, reporting: ReportedOutcome) -> list[Value]:
        """The slot's values in the window, each with its role: those that code finds, and the network's free words."""
        reply, domain, slot = self._reply, self._task.domain, self._slot
        spans, found = spans_of(reply, self._prediction, self._place, _FREE_WORDS), []
        for candidate in reply.candidates:
            tokens = tokens_at(self._prediction, candidate.start, candidate.end)
            if not tokens or (value := candidate.readings.get((domain, slot))) is None:
                continue
            around = [span for span in spans if span.start < candidate.end and span.end > candidate.start]
            if any(_is_another_name(reply, span, domain, slot, value) for span in around):
                continue
            spans = [span for span in spans if span not in around]
            if role := self._role_of(candidate, tokens):
                found.append(value_at(reply, domain, slot, candidate, value, role.replace("stated", reporting.role)))
        found += _free_values(
            reply, domain, slot, [s for s in spans if not self._belongs_to_another_slot(s)], reporting.role
        )
        found = self._with_labelled(found, reporting.role)
        # If all of the slot's values are asides, those in the sentence that reports the outcome count as stated.
        if self._definition.kind == "text" and all(value.role == "aside" for value in found):
            for named in (each for each in found if each.quote in reporting.quote):
                named.role = reporting.role
        stated = [value for value in found if value.role == reporting.role]
        if reporting.role == "result" and any(value.quote in reporting.quote for value in stated):
            # "You asked for the 9th. It is booked for the 10th": the sentence that reports the task has its value.
            for other in (value for value in stated if self._is_outweighed(value, stated, reporting.quote)):
                other.role = "aside"
        return found if stated else [*found, *self._codes_of_same_shape(reporting)]

    def _with_labelled(self, found: list[Value], role: Role) -> list[Value]:
        """`found`, with the text after the slot's own label in a list or table, if that was not read already.

        The network may have taken such a name for the customer's. Only a text slot with listed values, whose label
        occurs just once, gets one.
        """
        reply, spans = self._reply, self._reply.labelled(self._slot)
        if self._definition.kind != "text" or len(spans) != 1 or not self._definition.values:
            return found
        text = reply.text[spans[0].start : spans[0].end]
        is_read = any(contains_phrase(text, value.quote) for value in found)
        return found if is_read else [*found, value_at(reply, self._task.domain, self._slot, spans[0], text, role)]

    def _is_outweighed(self, value: Value, stated: Sequence[Value], evidence: str) -> bool:
        """Whether `value` stands only before the sentence `evidence`, which does not have that value."""
        is_earlier = self._reply.text.rfind(value.quote) < self._reply.text.find(evidence)
        return is_earlier and all(other.value != value.value for other in stated if other.quote in evidence)

    def _codes_of_same_shape(self, reporting: ReportedOutcome) -> Iterator[Value]:
        """A value for each unknown code in the outcome's sentence with the slot's shape, as B-71 has B-17's."""
        reply, domain, at = self._reply, self._task.domain, self._reply.text.find(reporting.quote)
        shapes = _shapes(self._definition)
        for code in _CODE.finditer(reply.text, at, at + len(reporting.quote)):
            span = Span(*code.span(), "stated", 1.0)
            is_known = any(code[0] in slot.values for slot in reply.ontology.slots(domain).values())
            if _shape(code[0]) in shapes and not is_known and not reply.is_of_a_fact(span):
                yield value_at(reply, domain, self._slot, span, code[0], reporting.role)

    def _role_of(self, candidate: Candidate, tokens: list[int]) -> str | None:
        """The candidate's role for this slot, `aside` if it is of no slot, or None if it is of another.

        A role here is `stated`, `option` or `lacking`. It is `stated` too if `_is_misassigned_to` holds for any slot.
        """
        likelihoods = self._tied[:, tokens].max(axis=1)
        if any(self._is_misassigned_to(at, candidate) for at in range(len(self._slots))):
            return "stated"
        own, highest = likelihoods[self._place], likelihoods[self._competing_slots(candidate)].max()
        if own > max(_FOUND_BY_CODE, min(highest * 0.99, _FREE_WORDS)):
            return role_at(self._prediction, self._place, tokens)
        return "aside" if highest <= _FOUND_BY_CODE else None

    def _is_misassigned_to(self, place: int, candidate: Candidate) -> bool:
        """Whether the network gives exactly this candidate to the slot at `place`, where it cannot belong.

        That is a slot which the goal lacks and which is not known to have the value. Only text values count.
        """
        told = {*self._reply.facts, *self._task.requests, *(slot for slot, _ in self._task.values())}
        slot = self._slots[place]
        if slot in told or self._definition.kind != "text" or (self._task.domain, slot) in candidate.readings:
            return False
        spans = spans_of(self._reply, self._prediction, place, _FREE_WORDS)
        return any((span.start, span.end, span.role) == (candidate.start, candidate.end, "stated") for span in spans)

    def _competing_slots(self, span: Candidate | Span) -> list[int]:
        """The indices of the slots that the words may be of. A fact competes only for words of the customer's facts."""
        barred = self._reply.facts.keys() - {self._slot, *(slot for slot, _ in self._task.values())}
        return [at for at, slot in enumerate(self._slots) if slot not in barred or self._reply.is_of_a_fact(span)]

    def _belongs_to_another_slot(self, span: Span) -> bool:
        """Whether free words are mostly a value that code knows for another slot, or are tied more firmly to one."""
        rivals = {self._slots[at]: at for at in self._competing_slots(span) if at != self._place}
        slots = self._reply.ontology.slots(self._task.domain)
        listed = [name for name, slot in slots.items() if slot.kind == "text" and slot.values and name != self._slot]
        given = [(self._task.domain, slot) for slot in {*listed, *(rivals.keys() - self._task.requests)}]
        known = (c for c in self._reply.candidates if any(slot in c.readings for slot in given))
        if any(2 * (min(c.end, span.end) - max(c.start, span.start)) > span.end - span.start for c in known):
            return True
        tied = self._tied[:, tokens_at(self._prediction, span.start, span.end)].max(axis=1)
        return any(tied[at] > span.likelihood for at in rivals.values())


def _free_values(reply: Reply, domain: str, slot: str, spans: Sequence[Span], stated: Role) -> Iterator[Value]:
    """A value, as written, for each of `spans` that is not `lacking` or only part of a customer's fact.

    For a date, time, sum or number, words without a figure, such as "your chosen day", are skipped.
    """
    for span in (span for span in spans if span.role != "lacking" and not reply.is_part_of_a_fact(span)):
        text = reply.text[span.start : span.end]
        if reply.ontology.slot(domain, slot).kind not in _TYPED or any(map(str.isdigit, text)):
            yield value_at(reply, domain, slot, span, text, stated if span.role == "stated" else span.role)


def _is_another_name(reply: Reply, span: Span, domain: str, slot: str, value: str) -> bool:
    """Whether a known value is only part of the name that the span holds, as "York" is of "New York"."""
    definition, text = reply.ontology.slot(domain, slot), reply.text[span.start : span.end]
    is_longer = definition.kind == "text" and len(words(text)) > len(words(value)) and not definition.pattern
    return is_longer and compare_values(definition, text, value) is False


@cache_by_identity
def _shapes(slot: Slot) -> set[str]:
    """The shapes of the slot's listed values, with each digit as 0."""
    return set(map(_shape, slot.values))


def _shape(code: str) -> str:
    """`code` with each digit as 0."""
    return re.sub(r"\d", "0", code)
