"""Training examples for the reader, and those that the labelled replies give."""

import random
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Indel
from ruamel.yaml import YAML

from usergraph.reading.local.encoding import ANSWER, Query, task_text
from usergraph.reading.local.labels import ROLES
from usergraph.reading.plain_text import plain_lines, plain_text
from usergraph.training.reader.labelled import LabelledReply, LabelledTask, Span

_AS_ANOTHER_TASK, _WITHOUT_TASK, _SLOT_LEFT_OUT, _CUSTOMER_LEFT_OUT = 0.55, 0.15, 0.15, 0.15
_AFTER_A_GO_AHEAD, _WITH_OPENER, _WITH_CLOSER, _SMALL_TALK_A_TASK = 0.4, 0.15, 0.15, 0.3
_STOCK_A_TASK, _STRAYS_A_TASK, _QUESTION_AGAIN = 0.8, 0.3, 0.3
_STOCK_OUTCOMES = (
    "nothing put_off",
    "nothing other",
    "put_off",
    "done* done",
    "named other",
    "named put_off",
    "named done",
)
_ENDINGS = ("done", "done*", "other", "put_off", "broke", "refused", "refused*")
_ASIDES: dict[str, list[str]] = YAML(typ="safe").load(Path(__file__).with_name("asides.yaml"))


class Example(NamedTuple):
    """A query with its labels. Any of `outcomes` is right, and `spans` lie in the plain text, or are not known."""

    query: Query
    outcomes: tuple[str, ...]
    spans: Sequence[Span] | None = None
    is_fully_marked: bool = False
    """Whether the spans hold the evidence and the questions, beside the values."""


def labelled_examples(tasks: Sequence[LabelledTask], rng: random.Random) -> Iterator[Example]:
    """Each reply for its own task, under names drawn at random; and some confirmations for a task that they are not."""
    idle = [reply for task in tasks for reply in task.replies if reply.outcome == "nothing"]
    for _, grouped in groupby(tasks, key=lambda task: id(task.domains)):
        siblings = list(grouped)
        for task, reply in ((each, reply) for each in siblings for reply in each.replies):
            reply = _with_asides(reply, rng)
            yield _example(task, reply, rng)
            if "?" in reply.customer and reply.outcome == "nothing" and rng.random() < _QUESTION_AGAIN:
                yield _example(task, reply, rng)
            others = [other for other in siblings if other is not task and other.intents != ["-"]]
            if reply.outcome == "done" and others and rng.random() < _AS_ANOTHER_TASK:
                yield _as_another(rng.choice(others), reply, rng)
        yield from (_small_talk(task, rng) for task in siblings if rng.random() < _SMALL_TALK_A_TASK)
        for task in (task for task in siblings if task.intents != ["-"]):
            if rng.random() < _STOCK_A_TASK:
                yield _stock_reply(task, rng)
            if rng.random() < _STRAYS_A_TASK:
                yield _after_a_go_ahead(task, rng.choice(idle).reply, ("nothing",), rng)


def _aside(kind: str, rng: random.Random, values: str = "", task: str = "") -> str:
    name, brand = rng.choice(_ASIDES["names"]), rng.choice(_ASIDES["brands"])
    return rng.choice(_ASIDES[kind]).format(name=name, brand=brand, values=values, task=task)


def _with_asides(reply: LabelledReply, rng: random.Random) -> LabelledReply:
    """The reply, now and then between the customer's name and small print, which are no values and no outcome."""
    gap = " " if reply.reply[0].isalpha() else "\n\n"
    opener = _aside("openers", rng) + gap if rng.random() < _WITH_OPENER else ""
    closer = "\n\n" + _aside("closers", rng) if rng.random() < _WITH_CLOSER else ""
    spans = [span._replace(start=span.start + len(opener), end=span.end + len(opener)) for span in reply.spans]
    return reply._replace(reply=opener + reply.reply + closer, spans=spans)


def _small_talk(task: LabelledTask, rng: random.Random) -> Example:
    """A greeting or a farewell, which says nothing of the task."""
    said, answered = rng.choice([("hellos", "greetings"), *[("goodbyes", "farewells")] * 2])
    text, names = _described(task, rng)
    query = Query(text, tuple(names.values()), _aside(said, rng), plain_lines(_aside(answered, rng)))
    return Example(query, ("nothing",), [])


def _stock_reply(task: LabelledTask, rng: random.Random) -> Example:
    """Words that would fit any task, with this one's values in them."""
    stated = [(reply, span) for reply in task.replies for span in reply.spans if span.label == "stated"]
    values = {span.slots[0]: reply.reply[span.start : span.end] for reply, span in rng.sample(stated, len(stated))}
    listed, outcomes = ", ".join(values[slot] for slot in task.slots if slot in values), rng.choice(_STOCK_OUTCOMES)
    reply = _aside(outcomes, rng, listed or "the details above", rng.choice(task.intents))
    return _after_a_go_ahead(task, reply, tuple(outcomes.removeprefix("named ").split()), rng)


def _after_a_go_ahead(task: LabelledTask, reply: str, outcomes: tuple[str, ...], rng: random.Random) -> Example:
    """Most labelled replies to a yes report something, and the network must not learn that all do."""
    text, names = _described(task, rng)
    return Example(Query(text, tuple(names.values()), _aside("go_aheads", rng), plain_lines(reply)), outcomes)


def _example(task: LabelledTask, reply: LabelledReply, rng: random.Random) -> Example:
    text, names = _described(task, rng)
    customer = "" if rng.random() < _CUSTOMER_LEFT_OUT and not _is_answer(task, reply) else reply.customer
    if reply.outcome in _ENDINGS and not _is_answer(task, reply) and rng.random() < _AFTER_A_GO_AHEAD:
        customer = _aside("go_aheads", rng)
    spans = [
        span._replace(slots=tuple(names[slot] for slot in span.slots if slot in names)) for span in _in_plain(reply)
    ]
    slots = tuple(names.values())
    if task.requests and ("?" in customer or (reply.outcome == "nothing" and _is_answer(task, reply))):
        told = (span for span in _in_plain(reply) if span.label in ROLES and span.slots[0] in task.requests)
        slots, spans = (*slots, ANSWER), [*spans, *(span._replace(slots=(ANSWER,)) for span in told)]
    return Example(Query(text, slots, customer, plain_lines(reply.reply)), (reply.outcome,), spans, True)


def _as_another(task: LabelledTask, reply: LabelledReply, rng: random.Random) -> Example:
    """The customer's own line could give the action away, so one of the other task takes its place."""
    text, names = _described(task, rng)
    own = [said.customer for said in task.replies if said.outcome.startswith("done")]
    customer = rng.choice(own) if own and rng.random() > _AFTER_A_GO_AHEAD else _aside("go_aheads", rng)
    return Example(Query(text, tuple(names.values()), customer, plain_lines(reply.reply)), ("other",))


def _described(task: LabelledTask, rng: random.Random) -> tuple[str, dict[str, str]]:
    """The task in words, and the name that each of its slots goes by."""
    if task.openings and rng.random() < _WITHOUT_TASK:
        return rng.choice(task.openings), {}
    intent, slots = rng.choice(task.intents), list((task.slots | task.requests).items())
    kept = [pair for pair in rng.sample(slots, len(slots)) if rng.random() > _SLOT_LEFT_OUT]
    return task_text(rng.choice(task.domains), None if intent == "-" else intent), {s: rng.choice(n) for s, n in kept}


def _is_answer(task: LabelledTask, reply: LabelledReply) -> bool:
    return any(slot in task.requests for span in reply.spans for slot in span.slots)


def _in_plain(reply: LabelledReply) -> Iterator[Span]:
    """The spans, moved from the reply as it was written to its plain text."""
    blocks = Indel.opcodes(reply.reply, plain_text(reply.reply)).as_matching_blocks()
    places = {block.a + step: block.b + step for block in blocks for step in range(block.size)}
    for span in reply.spans:
        if kept := [places[at] for at in range(span.start, span.end) if at in places and reply.reply[at].strip()]:
            yield span._replace(start=kept[0], end=kept[-1] + 1)
