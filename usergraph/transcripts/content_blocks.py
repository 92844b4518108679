"""Messages whose content is a list of blocks, as Anthropic's is, in the flat form that OpenAI's has."""

from collections.abc import Iterator
from typing import Any

from usergraph.schema.errors import InputError

_CALLS, _RESULTS = ("tool_use", "tool_call"), ("tool_result",)


def flat_messages(message: dict[str, Any], place: str) -> Iterator[dict[str, Any]]:
    """Yield the message in OpenAI's flat form, with `tool_calls`, and then a tool message for each result block.

    A message of results alone gives only those. Raises `InputError` for a tool block in an unknown form, since a call
    that is lost could pass a check.
    """
    blocks = message.get("content")
    if not isinstance(blocks, list) or not all(isinstance(block, dict) for block in blocks):
        yield message
        return
    calls, results = ([b for b in blocks if str(b.get("type")).endswith(kinds)] for kinds in (_CALLS, _RESULTS))
    others = [block for block in blocks if block not in calls and block not in results]
    for kind in (str(block.get("type") or next(iter(block), "")) for block in others):
        if "tool" in kind.lower() or "function" in kind.lower():
            raise InputError(f"{place}: a `{kind}` block is in neither Anthropic's form nor OpenAI's.")
    if calls or others or not results:
        texts = [block for block in others if "text" in block and block.get("type") != "reasoning"]
        listed = [{key: value for key, value in call.items() if key != "cache_control"} for call in calls]
        yield message | {"content": texts, "tool_calls": message.get("tool_calls") or listed}
    for result in results:
        content = result.get("content")
        yield {"role": "tool", "id": result.get("tool_use_id"), "content": content, "error": result.get("is_error")}
