"""A tool call laid out for reading, with each wrong argument beside the expected one."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from usergraph.transcripts.tool_calls import has_failed

_DEEPEST = 12
_json = json.JSONEncoder(ensure_ascii=False, default=str).encode
_STATES = {"canned": (True, "canned answer"), "ran": (False, "not run"), "approved": (False, "not approved")}


def call_view(call: Mapping[str, Any], expected: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """The call as a dict for the page: its `name`, `arguments`, `states` such as "failed", and other `parts`.

    An argument is `{"name", "given", "expected"}`, with `given` None if the call lacks it. A part is (key, text).
    `expected` has, for each check that the call failed, its wrong arguments' right values by name.
    """
    given = call.get("arguments") or {}
    named = given if isinstance(given, dict) else {"arguments": given}
    arguments = [
        {
            "name": name,
            "given": as_indented_text(named[name]) if name in named else None,
            "expected": list(dict.fromkeys(as_indented_text(each[name]) for each in expected if name in each)),
        }
        for name in dict.fromkeys([*named, *(name for each in expected for name in each)])
    ]
    states = [label for key, (value, label) in _STATES.items() if call.get(key) is value]
    states += ["approved"] if call.get("approved") is True else []
    states += ["failed"] if has_failed(call) and call.get("approved") is not False else []
    return {"name": str(call.get("name")), "arguments": arguments, "states": states, "parts": list(_other_fields(call))}


def _other_fields(call: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield (key, laid-out text) for the call's result, error, changes and whatever else it came with.

    Its name, arguments and states are left out, as are empty fields but the result, and a result equal to the error.
    """
    for key, value in call.items():
        is_empty = key != "result" and value in (None, "", {})
        is_repeat = key == "result" and value == call.get("error") and value
        if key not in ("name", "arguments", *_STATES) and not is_empty and not is_repeat:
            yield key, as_indented_text(_parse_if_json(value))


def _parse_if_json(value: Any) -> Any:
    """The object or list that `value` holds as JSON text, or else `value` itself."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def as_indented_text(value: Any) -> str:
    """The data as one text of indented lines, in the manner of YAML, with nothing cut."""
    return "\n".join(_indented_lines(value, 0))


def _indented_lines(value: Any, depth: int) -> list[str]:
    """The lines that lay `value` out in the manner of YAML. Beyond a `depth` of 12, nested data is one line of JSON."""
    if not _is_nested(value) or depth > _DEEPEST:
        return value.split("\n") if isinstance(value, str) and value else [_json(value)]
    lines = []
    for key, item in value.items() if isinstance(value, dict) else ((None, item) for item in value):
        first, *rest = inner = _indented_lines(item, depth + 1)
        if key is not None and _is_nested(item):
            lines += [f"{key}:", *(f"  {line}" for line in inner)]
        else:
            lines += [f"- {first}" if key is None else f"{key}: {first}", *(f"  {line}" for line in rest)]
    return lines


def _is_nested(value: Any) -> bool:
    """Whether the value is a dict or a list, and is not empty."""
    return isinstance(value, dict | list) and bool(value)
