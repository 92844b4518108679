"""Tool calls in one shape, `{name, arguments}`, whoever's they are."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

_SPELLINGS = ("arguments", "args", "kwargs", "input", "parameters")
_LONGEST_ERROR, _LONGEST_RESULT = 300, 20_000
_FAILURES = ("error", "failed", "failure", "exception", "traceback")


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
    return {
        **rest,
        "name": inner["name"],
        "arguments": arguments,
        **(returned(rest["result"]) if "result" in rest else {}),
    }


def returned(result: Any, *, failed: bool = False) -> dict[str, Any]:
    """What to add to a call that gave `result`: that, cut short if it is long, and an `error` if it holds one."""
    text = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False, default=str)
    kept = {"result": result if len(text) <= _LONGEST_RESULT else text[:_LONGEST_RESULT]}
    return kept | ({"error": text[:_LONGEST_ERROR] or "failed"} if failed or holds_error(result) else {})


def has_failed(call: Mapping[str, Any]) -> bool:
    """Whether a call had no effect."""
    return bool(call.get("error")) or holds_error(call.get("result"))


def holds_error(result: Any) -> bool:
    """Whether a tool's result reports a failure: as text that starts with one, or by the usual keys of an object."""
    if isinstance(result, str) and result.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            result = json.loads(result)
    if isinstance(result, list) and len(result) == 1 and isinstance(result[0], dict):
        result = result[0].get("text", result[0]) if result[0].get("type") == "text" else result[0]
        return not isinstance(result, list) and holds_error(result)
    if not isinstance(result, dict):
        first = re.match(r"\W*([a-z]+)\b(?! ?(?:rate|count|code|log)s?\b)", str(result)[:100].lower())
        return isinstance(result, str) and first is not None and first[1].endswith(_FAILURES)
    fields = {str(key).lower().replace("_", ""): value for key, value in result.items()}
    code = fields.get("statuscode", fields.get("status"))
    return (
        any(fields.get(key) for key in ("error", "errors", "iserror", "errormessage", "exception"))
        or any(fields.get(key) is False for key in ("ok", "success"))
        or str(code).lower() in _FAILURES
        or (isinstance(code, int) and 400 <= code < 600)
    )
