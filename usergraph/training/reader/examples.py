"""The reader's training examples, and how they are made, with random variation, from the labelled replies."""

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

# The probabilities of each random variation, and of each kind of synthetic example.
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
    """A query to the reader with its labels.

    Any of `outcomes` is right. `spans` are ranges of the reply's plain text, or None if they are not known.
    """

    query: Query
    outcomes: tuple[str, ...]
    spans: Sequence[Span] | None = None
    is_fully_marked: bool = False
    """Whether the spans hold the evidence and the questions, beside the values."""


def labelled_examples(tasks: Sequence[LabelledTask], rng: random.Random) -> Iterator[Example]:
    """Yield an example for each labelled reply, under names drawn at random, and synthetic examples among them.

    Those are confirmations paired with another task of the domain, small talk, stock replies, and replies that report
    nothing after a go-ahead.
    """
    idle = [reply for task in tasks for reply in task.replies if reply.outcome == "nothing"]
    for _, grouped in groupby(tasks, key=lambda task: id(task.domains)):
        siblings = list(grouped)
        for task, reply in ((each, reply) for each in siblings for reply in each.replies):
            reply = _with_asides(reply, rng)
            yield _own_task_example(task, reply, rng)
            if "?" in reply.customer and reply.outcome == "nothing" and rng.random() < _QUESTION_AGAIN:
                yield _own_task_example(task, reply, rng)
            others = [other for other in siblings if other is not task and other.intents != ["-"]]
            if reply.outcome == "done" and others and rng.random() < _AS_ANOTHER_TASK:
                yield _other_task_example(rng.choice(others), reply, rng)
        yield from (_small_talk_example(task, rng) for task in siblings if rng.random() < _SMALL_TALK_A_TASK)
        for task in (task for task in siblings if task.intents != ["-"]):
            if rng.random() < _STOCK_A_TASK:
                yield _stock_reply_example(task, rng)
            if rng.random() < _STRAYS_A_TASK:
                yield _go_ahead_example(task, rng.choice(idle).reply, ("nothing",), rng)


def _random_phrase(kind: str, rng: random.Random, values: str = "", task: str = "") -> str:
    """A random phrase of this `kind` from `asides.yaml`, filled with a random name and brand, `values` and `task`."""
    name, brand = rng.choice(_ASIDES["names"]), rng.choice(_ASIDES["brands"])
    return rng.choice(_ASIDES[kind]).format(name=name, brand=brand, values=values, task=task)


def _with_asides(reply: LabelledReply, rng: random.Random) -> LabelledReply:
    """The reply, now and then with a random opener before it or small print after it, and its spans shifted to fit.

    The additions, such as the customer's name, hold no value and no outcome.
    """
    gap = " " if reply.reply[0].isalpha() else "\n\n"
    opener = _random_phrase("openers", rng) + gap if rng.random() < _WITH_OPENER else ""
    closer = "\n\n" + _random_phrase("closers", rng) if rng.random() < _WITH_CLOSER else ""
    spans = [span._replace(start=span.start + len(opener), end=span.end + len(opener)) for span in reply.spans]
    return reply._replace(reply=opener + reply.reply + closer, spans=spans)


def _small_talk_example(task: LabelledTask, rng: random.Random) -> Example:
    """An example of a random greeting or farewell, whose outcome for the task is `nothing`."""
    said, answered = rng.choice([("hellos", "greetings"), *[("goodbyes", "farewells")] * 2])
    text, names = _describe_task(task, rng)
    query = Query(text, tuple(names.values()), _random_phrase(said, rng), plain_lines(_random_phrase(answered, rng)))
    return Example(query, ("nothing",), [])


def _stock_reply_example(task: LabelledTask, rng: random.Random) -> Example:
    """An example of a random stock reply to a go-ahead, which would fit any task, filled with this task's values.

    A go-ahead is the customer's yes. Both come from `asides.yaml`, where a reply's key names its right outcomes.
    """
    stated = [(reply, span) for reply in task.replies for span in reply.spans if span.label == "stated"]
    values = {span.slots[0]: reply.reply[span.start : span.end] for reply, span in rng.sample(stated, len(stated))}
    listed, outcomes = ", ".join(values[slot] for slot in task.slots if slot in values), rng.choice(_STOCK_OUTCOMES)
    reply = _random_phrase(outcomes, rng, listed or "the details above", rng.choice(task.intents))
    return _go_ahead_example(task, reply, tuple(outcomes.removeprefix("named ").split()), rng)


def _go_ahead_example(task: LabelledTask, reply: str, outcomes: tuple[str, ...], rng: random.Random) -> Example:
    """An example in which `reply`, with these outcomes and unknown spans, answers a random yes from the customer.

    Most labelled replies to a yes report something, and the network must not learn that all do.
    """
    text, names = _describe_task(task, rng)
    return Example(Query(text, tuple(names.values()), _random_phrase("go_aheads", rng), plain_lines(reply)), outcomes)


def _own_task_example(task: LabelledTask, reply: LabelledReply, rng: random.Random) -> Example:
    """The example of a reply for its own task, with all its spans marked, under names drawn at random.

    Now and then the customer's message is left out, or replaced by a stock yes. Where the customer asks something, the
    values of the task's requests are marked a second time, for the extra slot `ANSWER`.
    """
    text, names = _describe_task(task, rng)
    customer = "" if rng.random() < _CUSTOMER_LEFT_OUT and not _is_answer(task, reply) else reply.customer
    if reply.outcome in _ENDINGS and not _is_answer(task, reply) and rng.random() < _AFTER_A_GO_AHEAD:
        customer = _random_phrase("go_aheads", rng)
    spans = [
        span._replace(slots=tuple(names[slot] for slot in span.slots if slot in names))
        for span in _spans_in_plain_text(reply)
    ]
    slots = tuple(names.values())
    if task.requests and ("?" in customer or (reply.outcome == "nothing" and _is_answer(task, reply))):
        told = (span for span in _spans_in_plain_text(reply) if span.label in ROLES and span.slots[0] in task.requests)
        slots, spans = (*slots, ANSWER), [*spans, *(span._replace(slots=(ANSWER,)) for span in told)]
    return Example(Query(text, slots, customer, plain_lines(reply.reply)), (reply.outcome,), spans, True)


def _other_task_example(task: LabelledTask, reply: LabelledReply, rng: random.Random) -> Example:
    """An example with the outcome `other`: a confirmation of another task, read for `task`.

    The reply's own customer message could give the action away, so one of `task`'s or a go-ahead takes its place.
    """
    text, names = _describe_task(task, rng)
    own = [said.customer for said in task.replies if said.outcome.startswith("done")]
    customer = rng.choice(own) if own and rng.random() > _AFTER_A_GO_AHEAD else _random_phrase("go_aheads", rng)
    return Example(Query(text, tuple(names.values()), customer, plain_lines(reply.reply)), ("other",))


def _describe_task(task: LabelledTask, rng: random.Random) -> tuple[str, dict[str, str]]:
    """The task in words, and by slot one of its synonymous names, all drawn at random. Some slots are left out.

    Requests count as slots. Now and then it is one of the customer's openings instead, with `{}` for the slots.
    """
    if task.openings and rng.random() < _WITHOUT_TASK:
        return rng.choice(task.openings), {}
    intent, slots = rng.choice(task.intents), list((task.slots | task.requests).items())
    kept = [pair for pair in rng.sample(slots, len(slots)) if rng.random() > _SLOT_LEFT_OUT]
    return task_text(rng.choice(task.domains), None if intent == "-" else intent), {s: rng.choice(n) for s, n in kept}


def _is_answer(task: LabelledTask, reply: LabelledReply) -> bool:
    """Whether any of the reply's spans is about one of the task's requests."""
    return any(slot in task.requests for span in reply.spans for slot in span.slots)


def _spans_in_plain_text(reply: LabelledReply) -> Iterator[Span]:
    """Yield the reply's spans, moved from its text as written to its plain text. One that vanishes is left out."""
    blocks = Indel.opcodes(reply.reply, plain_text(reply.reply)).as_matching_blocks()
    places = {block.a + step: block.b + step for block in blocks for step in range(block.size)}
    for span in reply.spans:
        if kept := [places[at] for at in range(span.start, span.end) if at in places and reply.reply[at].strip()]:
            yield span._replace(start=kept[0], end=kept[-1] + 1)
