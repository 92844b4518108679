"""What `usergraph ping` prints."""

import json
import shlex
import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

from usergraph.schema.lenient import escape_controls

_MOST_LINES, _LONGEST_LINE = 60, 2000


def print_ping(report: Mapping[str, Any], cell: str) -> None:
    """Print a ping's report in sections, under the name of its `cell` unless that is empty.

    All that the bot sent is indented, so it cannot be mistaken for a heading.
    """
    parts = [f"{heading}\n{textwrap.indent(text, '  ')}".rstrip() for heading, text in _sections(report)]
    print(escape_controls("\n\n".join([f"Cell {cell}", *parts] if cell else parts)))


def _sections(report: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """The heading and text of each section: the requests and answers, what was read, any error and flags to try."""
    exchanges = report["exchanges"]
    if not exchanges:
        yield "Message", report["message"]
    for exchange, following in zip(exchanges, [*exchanges[1:], None], strict=False):
        request, answer = exchange["request"], exchange["answer"]
        if following and following["request"] == request:
            continue  # Of a repeated poll, only the last answer is read, so only that is shown.
        lines = [f"{request['method']} {request['url']}", *map(": ".join, request["headers"].items())]
        yield "Request", _truncated_text([*lines, *([] if request["body"] is None else [_as_text(request["body"])])])
        if answer:
            status = f"HTTP {answer['status']} {answer['content_type'] or ''}".strip()
            yield "Answer", _truncated_text([status, *filter(None, answer["text"].split("\n"))])
    if read := report["read"]:
        parts = {"greeting": report["greeting"], **read}
        reported = {name: value for name, value in parts.items() if value not in (None, False) or name == "tool_calls"}
        yield "Read", "\n".join(f"{name}: {_field_text(value)}" for name, value in reported.items())
    if report["error"]:
        yield "Error", report["error"]
    if suggestion := report["suggestion"]:
        flags = " ".join(
            f"--set {_shell_quoted(f'system.{key}={path}')}" for key, path in suggestion["options"].items()
        )
        yield "Try", f"{flags}\nwhich reads: {suggestion['text'][:_LONGEST_LINE]}"


def _as_text(value: Any) -> str:
    """A string as it is, and any other value as JSON."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _field_text(value: Any) -> str:
    """A field's value as text, with its later lines indented: "not reported" for None, and "(empty)" for ""."""
    return "not reported" if value is None else _as_text(value).replace("\n", "\n  ") or "(empty)"


def _shell_quoted(argument: str) -> str:
    """`argument` quoted for a shell. One with single quotes gets double ones where that is safe, which read better."""
    return f'"{argument}"' if "'" in argument and not set(argument) & set('"$`\\!') else shlex.quote(argument)


def _truncated_text(lines: list[str]) -> str:
    """The lines joined, each cut to 2,000 characters. Of more than 60, only the first and last 30 are kept."""
    if (extra := len(lines) - _MOST_LINES) > 0:
        lines = [*lines[: _MOST_LINES // 2], f"... {extra} more lines, which --json shows", *lines[-_MOST_LINES // 2 :]]
    return "\n".join(line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]} ..." for line in lines)
