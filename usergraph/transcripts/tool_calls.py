"""Normalising any provider's tool calls to `{name, arguments}`, and telling whether they failed."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

_ARGUMENT_KEYS = ("arguments", "args", "kwargs", "input", "parameters")
_LONGEST_ERROR, _LONGEST_RESULT = 300, 20_000
_FAILURES = ("error", "failed", "failure", "exception", "traceback")
_ERROR_KEYS, _ENVELOPES = ("error", "errors", "ok", "success"), ("data", "result", "response", "body", "output")
_TIMED_OUT = re.compile(r"\W*(?:\w+ ){0,2}timed out\b", re.IGNORECASE)


def normalise_calls(calls: Any) -> Any:
    """A list of `{name, arguments}` for tool calls in OpenAI's, LangChain's or Anthropic's form, or a list of names.

    A dict is one call. Each loses its `id` and `type`, and keeps other keys, such as `result`. Anything else is
    returned unchanged, for validation to refuse. Raises `ValueError` if a call has no name.
    """
    if isinstance(calls, dict):
        calls = [calls]
    return [_normalise_call(call) for call in calls] if isinstance(calls, list | tuple) else calls


def _normalise_call(call: Any) -> Any:
    """One call as `{name, arguments}`, with its result and other extra keys. Raises `ValueError` if it has no name.

    Arguments in JSON text are parsed. What is neither a dict nor a string is unchanged.
    """
    if not isinstance(call, dict):
        return {"name": call, "arguments": {}} if isinstance(call, str) else call
    inner = call["function"] if isinstance(call.get("function"), dict) else call
    if not isinstance(inner.get("name"), str):
        raise ValueError("a tool call needs a `name`")
    arguments: Any = next((inner[key] for key in _ARGUMENT_KEYS if inner.get(key)), {})
    if isinstance(arguments, str):
        with suppress(ValueError, RecursionError):
            arguments = json.loads(arguments)
    rest = {key: value for key, value in call.items() if key not in ("function", "type", "id", *_ARGUMENT_KEYS)}
    return {
        **rest,
        "name": inner["name"],
        "arguments": arguments,
        **(result_fields(rest["result"]) if "result" in rest else {}),
    }


def result_fields(result: Any, *, failed: bool = False) -> dict[str, Any]:
    """`{result}` to add to a call, with an `error` too if it `failed` or `result_reports_error` finds that it did.

    A result of over 20,000 characters becomes the start of its text or JSON. The `error` is the first 300 of those.
    """
    text = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False, default=str)
    kept = {"result": result if len(text) <= _LONGEST_RESULT else text[:_LONGEST_RESULT]}
    return kept | ({"error": text[:_LONGEST_ERROR] or "failed"} if failed or result_reports_error(result) else {})


def has_failed(call: Mapping[str, Any]) -> bool:
    """Whether a tool call failed: it has an `error`, or its result reports one."""
    return bool(call.get("error")) or result_reports_error(call.get("result"), str(call.get("name")))


def result_reports_error(result: Any, tool: str = "") -> bool:
    """Whether a tool's result reports a failure: as text that starts with one, or by the usual keys of an object.

    `{"booked": false}` is one too, from a `tool` that is named for booking.
    """
    if isinstance(result, str) and result.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            result = json.loads(result)
    if isinstance(result, list) and len(result) == 1 and isinstance(result[0], dict):
        result = result[0].get("text", result[0]) if result[0].get("type") == "text" else result[0]
        return not isinstance(result, list) and result_reports_error(result, tool)
    if not isinstance(result, dict):
        first = re.match(r"\W*([a-z]+)\b(?! ?(?:rate|count|code|log)s?\b)", str(result)[:100].lower())
        is_error = (first is not None and first[1].endswith(_FAILURES)) or _TIMED_OUT.match(str(result)[:100])
        return isinstance(result, str) and bool(is_error)
    fields = {str(key).lower().replace("_", ""): value for key, value in result.items()}
    code = fields.get("statuscode", fields.get("status"))
    verb = re.split(r"[\W_]|(?<=[a-z])(?=[A-Z])", tool)[0].lower()
    verdicts = ("ok", "success", *(f"{verb}{ending}" for ending in ("d", "ed", f"{verb[-1:]}ed") if verb))
    inner = [fields[key] for key in _ENVELOPES if isinstance(fields.get(key), dict)]
    return (
        any(result_reports_error({k: v for k, v in each.items() if str(k).lower() in _ERROR_KEYS}) for each in inner)
        or any(fields.get(key) for key in ("error", "errors", "iserror", "errormessage", "exception"))
        or any(fields.get(key) is False for key in verdicts)
        or str(code).lower() in _FAILURES
        or (isinstance(code, int) and 400 <= code < 600)
    )
