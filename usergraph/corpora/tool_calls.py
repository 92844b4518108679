"""Tool calls in one shape, `{name, arguments}`, whoever's they are."""

import json
from contextlib import suppress
from typing import Any

_SPELLINGS = ("arguments", "args", "kwargs", "input", "parameters")
_LONGEST_ERROR = 300


def plain_calls(calls: Any) -> Any:
    """OpenAI's, LangChain's and Anthropic's, or bare names. What is none of these is left for validation to refuse."""
    if isinstance(calls, dict):
        calls = [calls]
    return [_plain(call) for call in calls] if isinstance(calls, list | tuple) else calls


def _plain(call: Any) -> Any:
    if not isinstance(call, dict):
        return {"name": call, "arguments": {}} if isinstance(call, str) else call
    inner = call["function"] if isinstance(call.get("function"), dict) else call
    if not isinstance(inner.get("name"), str):
        raise ValueError("a tool call needs a `name`")
    arguments: Any = next((inner[key] for key in _SPELLINGS if inner.get(key)), {})
    if isinstance(arguments, str):
        with suppress(ValueError, RecursionError):
            arguments = json.loads(arguments)
    rest = {key: value for key, value in call.items() if key not in ("function", "type", "id", *_SPELLINGS)}
    return {**rest, "name": inner["name"], "arguments": arguments}


def error_in(result: str, *, failed: bool = False) -> dict[str, str]:
    """What to add to a call whose result shows that it had no effect."""
    return {"error": result[:_LONGEST_ERROR]} if failed or result.lstrip().lower().startswith("error") else {}
