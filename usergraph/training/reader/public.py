"""Training examples from public dialogues: SGD (Rastogi et al. 2020) and tau-bench's airline runs (Yao et al. 2024)."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any

from usergraph.corpora.sgd import name_in_words, sgd_domain
from usergraph.corpora.tau import READ_ONLY
from usergraph.reading.local.encoding import Query, task_text, what_was_asked
from usergraph.reading.local.labels import OUTCOMES
from usergraph.reading.plain_text import plain_lines, plain_text
from usergraph.schema.dialogue import Turn
from usergraph.training.reader.examples import Example
from usergraph.training.reader.labelled import Span
from usergraph.transcripts.tool_calls import has_failed
from usergraph.transcripts.transcript import Transcript

_DONE = ("done", "done*")
_NOT_DONE = tuple(outcome for outcome in OUTCOMES if outcome not in _DONE)
# The first act that a turn has gives its outcome.
_BY_ACT = {
    "NOTIFY_SUCCESS": _DONE,
    "NOTIFY_FAILURE": ("refused*", "refused", "unavailable", "broke"),
    "CONFIRM": ("awaiting",),
    "OFFER_INTENT": ("nothing", "awaiting"),
}
_SGD_SHARES = {"NOTIFY_SUCCESS": 0.35, "NOTIFY_FAILURE": 0.1, "CONFIRM": 0.12, "INFORM": 0.2, "OFFER": 0.1, "": 0.13}


def is_set_aside(task_id: str) -> bool:
    """Whether an airline task is kept for measuring, and never trained on: those with odd numbers."""
    return int(task_id) % 2 == 1


def has_changed_something(turn: Turn) -> bool:
    """Whether a tool call of the turn changed the airline's database: one that is not read-only and did not fail."""
    calls = [call["name"] for call in turn.tool_calls or [] if not has_failed(call)]
    return any(not any(fnmatchcase(name, pattern) for pattern in READ_ONLY) for name in calls)


def airline_examples(runs: Sequence[Transcript], negatives: int, rng: random.Random) -> Iterator[Example]:
    """Yield an example of "done" for each reply that changed the database, then `negatives` random ones of the rest.

    For those, any outcome but "done" is right. Tasks that are set aside are skipped. The examples have no spans.
    """
    replies: dict[bool, list[Query]] = {True: [], False: []}
    for run in (run for run in runs if not is_set_aside(run.goal.id)):
        for number, turn in enumerate(run.turns):
            if turn.speaker == "system" and turn.text and number:
                asked = what_was_asked([said.text for said in run.turns[:number] if said.speaker == "user"], turn.text)
                query = Query(asked, (), run.turns[number - 1].text, plain_lines(turn.text))
                replies[has_changed_something(turn)].append(query)
    yield from (Example(query, _DONE) for query in replies[True])
    yield from (Example(query, _NOT_DONE) for query in rng.sample(replies[False], negatives))


def sgd_examples(dialogues: Sequence[Mapping[str, Any]], count: int, rng: random.Random) -> Iterator[Example]:
    """Yield about `count` examples from random system turns of SGD, in fixed shares by their act.

    More of them have an outcome than in the corpus.
    """
    places = defaultdict(list)
    for dialogue in dialogues:
        for number, turn in enumerate(dialogue["turns"]):
            acts = {action["act"] for action in turn["frames"][0]["actions"]}
            if turn["speaker"] == "SYSTEM":
                places[next((act for act in _SGD_SHARES if act in acts), "")].append((dialogue["turns"], number))
    for act, share in _SGD_SHARES.items():
        yield from (_sgd_example(*place, rng) for place in rng.sample(places[act], round(count * share)))


def _sgd_example(turns: Sequence[Mapping[str, Any]], number: int, rng: random.Random) -> Example:
    """The example for system turn `number` of an SGD dialogue, with outcomes from its acts, and its values' spans."""
    text, frame, state = plain_text(turns[number]["utterance"]), turns[number]["frames"][0], turns[number - 1]
    intent, known = (state["frames"][0]["state"][key] for key in ("active_intent", "slot_values"))
    actions = [action for action in frame["actions"] if action["slot"] not in ("", "intent", "count")]
    found = {action["slot"]: _action_spans(action, text) for action in actions}
    # A value that is not there in so many words, as a yes or no, cannot be marked, so its slot is not named.
    slots = [
        slot for slot in dict.fromkeys([*found, *rng.sample(list(known), min(len(known), 2))]) if found.get(slot, 1)
    ]
    acts = {action["act"] for action in frame["actions"]}
    outcomes = next((outcomes for act, outcomes in _BY_ACT.items() if act in acts), ("nothing",))
    task = task_text(sgd_domain(frame["service"]), None if intent == "NONE" else name_in_words(intent))
    query = Query(task, tuple(map(name_in_words, rng.sample(slots, len(slots)))), state["utterance"], plain_lines(text))
    return Example(query, outcomes, [span for spans in found.values() for span in spans])


def _action_spans(action: Mapping[str, Any], text: str) -> list[Span]:
    """The spans of those of an SGD action's values that occur in `text`: options for a request, or else stated.

    A request also gets an empty `open` span, which marks its slot as asked for.
    """
    slot, is_request = (name_in_words(action["slot"]),), action["act"] == "REQUEST"
    found = [re.search(rf"(?<![\w:]){re.escape(value)}(?![\w:])", text, re.IGNORECASE) for value in action["values"]]
    spans = [Span(*match.span(), "option" if is_request else "stated", slot) for match in found if match]
    return [*spans, *([Span(0, 0, "open", slot)] if is_request else [])]
