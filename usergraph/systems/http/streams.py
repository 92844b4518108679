"""Parsing a bot's answer: one JSON document, bare text, or a stream of server-sent events or of JSON lines."""

import codecs
import io
import json
from collections.abc import AsyncIterable, AsyncIterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from usergraph.schema.storable import parse_json_int
from usergraph.support.secrets import hide_in_text
from usergraph.systems.bot import BotError

MOST_BYTES = 10_000_000
TOO_LARGE = f"The bot's answer is larger than the limit of {MOST_BYTES // 1_000_000} MB."
DONE = "[DONE]"
_LATIN_1 = "iso8859-1"


class NotJson(str):
    """An answer that is bare text."""


@dataclass(frozen=True)
class Event:
    """A server-sent event, a line of JSON or a WebSocket's frame."""

    name: str
    data: str

    @cached_property
    def value(self) -> Any:
        """The data parsed, if it is a JSON object or list. Anything else stays text, even `42`."""
        return value if isinstance(value := parse_json_or_text(self.data), dict | list) else self.data


class Stream(list[Event]):
    """An answer that came in events."""


def parse_json_or_text(text: str) -> Any:
    """The JSON value in `text`, or the text as `NotJson` if it is not valid JSON."""
    try:
        return json.loads(text, parse_int=parse_json_int)
    except (ValueError, RecursionError):
        return NotJson(text)


def documents_of(answer: Any) -> list[Any]:
    """The value of each event if `answer` is a stream, or else a list of just `answer`."""
    return [event.value for event in answer] if isinstance(answer, Stream) else [answer]


def excerpt(value: Any) -> str:
    """The first 200 characters of a text or of a value's JSON, with secrets hidden, for an error message."""
    return hide_in_text(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))[:200]


async def decode_lines(chunks: AsyncIterable[bytes], charset: str) -> AsyncIterator[str]:
    """Yield each decoded line as soon as it is whole, without its line ending or a byte order mark.

    Raises `BotError` after more than `MOST_BYTES`.
    """
    encoding = _codec_name(charset)
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("replace"), translate=True)
    pending: list[str] = []
    size = 0
    async for chunk in chunks:
        if (size := size + len(chunk)) > MOST_BYTES:
            raise BotError(TOO_LARGE)
        *whole, rest = decoder.decode(chunk).split("\n")
        for end in whole:
            yield _repair_line("".join([*pending, end]), encoding)
            pending = []
        pending.append(rest)
    for line in "".join([*pending, decoder.decode(b"", final=True)]).split("\n"):
        yield _repair_line(line, encoding)


def _codec_name(charset: str) -> str:
    """Python's name for the character set, or UTF-8 for one that it does not know, such as MySQL's `utf8mb4`.

    ASCII and Windows-1252 give Latin-1, whose lines `_repair_line` decodes again.
    """
    try:
        b" ".decode(charset, "replace")
    except (LookupError, ValueError):
        return "utf-8"
    return _LATIN_1 if (name := codecs.lookup(charset).name) in ("ascii", "cp1252") else name


def _repair_line(line: str, encoding: str) -> str:
    """The line without a byte order mark. One read as Latin-1 is decoded again, as UTF-8 or else Windows-1252.

    Servers put Latin-1's label on both of those.
    """
    if encoding == _LATIN_1:
        try:
            line = line.encode(_LATIN_1).decode()
        except UnicodeDecodeError:
            line = line.encode(_LATIN_1).decode("cp1252", "replace")
    return line.removeprefix("\ufeff")


async def parse_events(lines: AsyncIterable[str]) -> AsyncIterator[Event]:
    """Yield the server-sent events or JSON lines, up to the end, `[DONE]`, or an event named `done` or `end`.

    A server may keep the stream open after those. A line that is a JSON object or list is an event by itself, since
    servers label JSON lines as server-sent events too. A broken one raises `BotError`.
    """
    name = "message"
    data: list[str] = []
    async for line in lines:
        field, _, value = line.partition(":")
        if line.lstrip().startswith(("{", "[")) and not data:
            if line.strip() == DONE:
                return
            if isinstance((event := Event(name, line)).value, str):
                raise BotError(f"A line of the bot's stream is not JSON: {excerpt(line)}")
            yield event
        elif field == "event":
            name = value.strip()
        elif field == "data":
            data.append(value.removeprefix(" "))
        elif not line:
            if data == [DONE]:
                return
            if data or name == "error":
                yield Event(name, "\n".join(data))
            if name in ("done", "end"):
                return
            name, data = "message", []
    if data and data != [DONE]:
        yield Event(name, "\n".join(data))


async def parse_body(text: str) -> Any:
    """A response's body as JSON, None if it is empty, a `Stream` if it holds events, or else `NotJson`."""
    if not isinstance(answer := parse_json_or_text(text.strip()), NotJson):
        return answer
    first = answer.partition("\n")[0]
    if not (first.startswith(("data:", "event:")) or isinstance(parse_json_or_text(first), dict)):
        return answer or None

    async def each_line() -> AsyncIterator[str]:
        """Yield the lines of `text`."""
        for line in text.split("\n"):
            yield line

    return Stream([event async for event in parse_events(each_line())])
