"""Guessing where in an answer the reply is."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from usergraph.systems.http.history import without_earlier_turns
from usergraph.systems.http.streams import Stream

_REPLY_KEY = re.compile(r"reply|answer|text|content|message|msg|response|output|delta|token|chunk|result|speech", re.I)
_NOT_REPLY = re.compile(r"reason|think|thought|tool|function|arg(?:ument)?s|error|debug|prompt|quer|source|input", re.I)
_LABEL_KEY = re.compile(r"(?:^|_)(?:id|type|role|status|event|model|object|kind|at|url|state)$|[a-z](?:Id|Type|At)$")
_KIND_KEYS = ("type", "event", "kind")
_MAX_DEPTH = 12


class Suggestion(NamedTuple):
    """A guess at where an answer holds the reply."""

    options: dict[str, str]
    """The connector's keys to set: `reply`, and for some streams `events`."""
    text: str
    """What they would read."""


class _Place(NamedTuple):
    """Where a text stands in an answer: its path, its event's name, and the condition for that kind of event."""

    path: str
    event: str
    condition: str


def suggest_reply(answer: Any, message: str | None) -> Suggestion | None:
    """The connector's options for the text that most looks like the reply to `message`, or None if there is none."""
    events = [(e.name, e.value) for e in answer] if isinstance(answer, Stream) else [("", answer)]
    texts: defaultdict[_Place, list[str]] = defaultdict(list)
    for name, value in events:
        for path, text in _texts_with_paths(without_earlier_turns(value, message), "", _MAX_DEPTH):
            if text != message:
                texts[_Place(path or "@", name, _event_condition(value))].append(text)
    if not (places := [place for place, pieces in texts.items() if "".join(pieces).strip()]):
        return None
    best = max(places, key=lambda place: _reply_rank(place, texts[place]))
    rivals = [place for place in texts if place.path == best.path and place != best]
    is_conditional = best.condition and any(rival.condition != best.condition for rival in rivals)
    options = {"reply": f"{best.condition} && {best.path}" if is_conditional else best.path}
    if not is_conditional and any(rival.event != best.event for rival in rivals):
        options["events"] = best.event
    return Suggestion(options, ("" if isinstance(answer, Stream) else "\n").join(texts[best]))


def _texts_with_paths(value: Any, path: str, depth: int) -> Iterator[tuple[str, str]]:
    """Yield (JMESPath, text) for each string in `value` down to `depth` levels, except ids, types and such labels."""
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, list) and depth:
        for item in value:
            # `--set` would read a path that begins with a bracket as a list.
            yield from _texts_with_paths(item, f"{path or '@'}[]", depth - 1)
    elif isinstance(value, dict) and depth:
        for key, item in value.items():
            step = key if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", key) else json.dumps(key)
            if not (isinstance(item, str) and _LABEL_KEY.search(key)):
                yield from _texts_with_paths(item, f"{path}.{step}" if path else step, depth - 1)


def _event_condition(value: Any) -> str:
    """A JMESPath test like `type == 'delta'` for this kind of event, or "" if it has no key for its kind."""
    fields = value if isinstance(value, dict) else {}
    kinds = [(key, fields[key]) for key in _KIND_KEYS if isinstance(fields.get(key), str)]
    return next((f"{key} == '{kind}'" for key, kind in kinds if re.fullmatch(r"[\w.:-]+", kind)), "")


def _reply_rank(place: _Place, pieces: list[str]) -> tuple[bool, bool, bool, int, int]:
    """A sort key that is highest for the place that most looks like the reply.

    In order: it is no reasoning, tool call or the like; it has several words; its key is a reply's; it has more events;
    it is longer.
    """
    text = "".join(pieces)
    is_aside = bool(_NOT_REPLY.search(" ".join(place))) or text.lstrip().startswith("{")
    is_named = place.path == "@" or bool(_REPLY_KEY.search(place.path.rpartition(".")[2]))
    return not is_aside, len(text.split()) > 1, is_named, len(pieces) if place.event else 1, len(text)
