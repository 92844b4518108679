"""What the reader's network is given: a reply, what the customer had said, and the task by its names alone."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from usergraph.reading.plain_text import Line
from usergraph.values.phrases import stems

LONGEST_WINDOW = 200
# An extra slot for whatever answers the customer's question, so that no slot's name has to match the question.
ANSWER = "answer to it"
_LONGEST_CUSTOMER, _LONGEST_TASK, _LONGEST_NAME = 20, 56, 6
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+")
_BEFORE_LINE = {"item": "-", "row": "-", "small_print": "*"}


class Query(NamedTuple):
    """What the network is asked: a reply's `lines`, the customer's last message, a task and its slots' names.

    `task` is an intent with its domain or, for a goal without tasks, what the customer asked for.
    """

    task: str
    slots: tuple[str, ...]
    customer: str
    lines: tuple[Line, ...]


class Window(NamedTuple):
    """The token ids for one pass of the network.

    `offsets` are those in the plain text of the tokens from `first` on, None for a mark between lines. `slots` are the
    tokens that name each slot.
    """

    ids: list[int]
    first: int
    offsets: list[tuple[int, int] | None]
    slots: list[range]


def task_text(domain: str, intent: str | None) -> str:
    """The task as the network is told it: "pause membership", or "ask about membership".

    An intent of several words has the domain in brackets, and one that contains the domain stands alone.
    """
    verb, thing = (name.replace("_", " ").lower() for name in (intent or "ask about", domain))
    return verb if thing in verb else f"{verb} {thing}" if " " not in verb or not intent else f"{verb} ({thing})"


def what_was_asked(messages: Sequence[str], reply: str) -> str:
    """Text to stand in for a task: the customer's first sentence, and the one that shares most words with `reply`.

    Sentences of under four words count only if there are no others. Each is cut to 20 words.
    """
    said = [sentence for message in messages for sentence in _SENTENCE_END.split(message[:2000])]
    telling = [sentence for sentence in said if len(sentence.split()) > 3] or said
    shared = stems(reply)
    nearest = max(reversed(telling), key=lambda each: sum(len(stem) > 4 for stem in stems(each) & shared), default="")
    return " ".join(" ".join(sentence.split()[:20]) for sentence in dict.fromkeys([*telling[:1], nearest]))


class Encoder:
    """Tokenises queries into the network's windows."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._ids = lru_cache(maxsize=4096)(lambda text: tuple(tokenizer(text, add_special_tokens=False).input_ids))

    def windows(self, query: Query) -> list[Window]:
        """As many windows as the reply needs, cut at the end of a line or a sentence where there is one."""
        start, end = self._tokenizer.cls_token_id, self._tokenizer.sep_token_id
        lead = [start, *self._ids(query.customer[-300:])[-_LONGEST_CUSTOMER:], *self._ids("Agent:")]
        tail, slots = [end, *self._ids("Did"), *self._ids(query.task[:600])[:_LONGEST_TASK]], []
        for name in query.slots:
            tail += self._ids(";")
            spelt = self._ids(name.replace("_", " ")[:100])[:_LONGEST_NAME] or self._ids("?")
            slots.append((len(tail), len(tail) + len(spelt)))
            tail += spelt
        ids, offsets = self._tokenise_reply(query.lines)
        return [
            Window(
                [*lead, *ids[part], *tail, end],
                len(lead),
                offsets[part],
                [range(len(lead) + len(ids[part]) + a, len(lead) + len(ids[part]) + b) for a, b in slots],
            )
            for part in self._window_slices(ids, offsets)
        ]

    def _tokenise_reply(self, lines: Sequence[Line]) -> tuple[list[int], list[tuple[int, int] | None]]:
        """The token ids of the lines, and each token's offsets in the plain text, None for a mark before a line."""
        ids: list[int] = []
        offsets: list[tuple[int, int] | None] = []
        at = 0
        for line in lines:
            mark = self._ids(_BEFORE_LINE.get(line.kind, "|" if ids else ""))
            spelt = self._tokenizer(line.text, add_special_tokens=False, return_offsets_mapping=True)
            ids += [*mark, *spelt.input_ids]
            offsets += [*[None] * len(mark), *((at + a, at + b) for a, b in spelt.offset_mapping)]
            at += len(line.text) + 1
        return ids, offsets

    def _window_slices(self, ids: list[int], offsets: list[tuple[int, int] | None]) -> list[slice]:
        """Slices that cut `ids` into windows of at most `LONGEST_WINDOW`, at a line's or sentence's end if possible."""
        stops, parts, start = {self._ids(f"a{mark}")[-1] for mark in ".!?"}, [], 0
        while len(ids) - start > LONGEST_WINDOW:
            places = range(start + LONGEST_WINDOW, start + LONGEST_WINDOW // 2, -1)
            end = next((at for at in places if offsets[at] is None or ids[at - 1] in stops), places[0])
            parts.append(slice(start, end))
            start = end
        return [*parts, slice(start, len(ids))]
