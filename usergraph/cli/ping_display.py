"""What `usergraph ping` prints."""

import json
import shlex
import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

from usergraph.schema.lenient import printable

_MOST_LINES, _LONGEST_LINE = 60, 2000


def print_ping(report: Mapping[str, Any], cell: str) -> None:
    """Print each part under its heading. All that a bot sent is indented, so it cannot pass for a heading."""
    parts = [f"{heading}\n{textwrap.indent(text, '  ')}".rstrip() for heading, text in _parts(report)]
    print(printable("\n\n".join([f"Cell {cell}", *parts] if cell else parts)))


def _parts(report: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    exchanges = report["exchanges"]
    if not exchanges:
        yield "Message", report["message"]
    for exchange, following in zip(exchanges, [*exchanges[1:], None], strict=False):
        request, answer = exchange["request"], exchange["answer"]
        if following and following["request"] == request:
            continue  # Of a poll's answers, the last is read.
        lines = [f"{request['method']} {request['url']}", *map(": ".join, request["headers"].items())]
        yield "Request", _shortened([*lines, *([] if request["body"] is None else [_written(request["body"])])])
        if answer:
            status = f"HTTP {answer['status']} {answer['content_type'] or ''}".strip()
            yield "Answer", _shortened([status, *filter(None, answer["text"].split("\n"))])
    if read := report["read"]:
        parts = {"greeting": report["greeting"], **read}
        shown = {name: value for name, value in parts.items() if value not in (None, False) or name == "tool_calls"}
        yield "Read", "\n".join(f"{name}: {_described(value)}" for name, value in shown.items())
    if report["error"]:
        yield "Error", report["error"]
    if suggestion := report["suggestion"]:
        flags = " ".join(f"--set {_quoted(f'system.{key}={path}')}" for key, path in suggestion["options"].items())
        yield "Try", f"{flags}\nwhich reads: {suggestion['text'][:_LONGEST_LINE]}"


def _written(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _described(value: Any) -> str:
    return "not reported" if value is None else _written(value).replace("\n", "\n  ") or "(empty)"


def _quoted(argument: str) -> str:
    """For a shell. A path's own single quotes read better inside double ones."""
    return f'"{argument}"' if "'" in argument and not set(argument) & set('"$`\\!') else shlex.quote(argument)


def _shortened(lines: list[str]) -> str:
    if (extra := len(lines) - _MOST_LINES) > 0:
        lines = [*lines[: _MOST_LINES // 2], f"... {extra} more lines, which --json shows", *lines[-_MOST_LINES // 2 :]]
    return "\n".join(line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]} ..." for line in lines)
