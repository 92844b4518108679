"""What a reasoning model thinks before it answers, which counts against the limit on its tokens."""

import re
from collections.abc import Mapping
from typing import Any

from langchain_core.messages import AIMessage

from usergraph.models.complaints import nested_fields
from usergraph.schema.errors import InputError

_TAG = "(?:think|thinking|reasoning)"
# Some chat templates write the opening tag themselves, and an answer that is cut off lacks the closing one.
_THOUGHTS = re.compile(rf"\A(?:.*</{_TAG}>|\s*<{_TAG}>.*)", re.DOTALL | re.IGNORECASE)


def without_thoughts(text: str) -> str:
    """`text` without the reasoning at its start, up to the last `</think>` or similar tag.

    If such a tag opens the text and is never closed, nothing is left.
    """
    return _THOUGHTS.sub("", text)


def has_thought(message: AIMessage, *, may_hide_it: bool) -> bool:
    """Whether some of the message's tokens went on thinking. With `may_hide_it`, an empty text counts too."""
    if without_thoughts(text := str(message.text)) != text or (may_hide_it and not text.strip()):
        return True
    counts = message.usage_metadata.get("output_token_details", {}) if message.usage_metadata else {}
    return bool(counts.get("reasoning")) or any(block["type"] == "reasoning" for block in message.content_blocks)


def thinking_budget(settings: Mapping[str, Any], max_tokens: int | None = None) -> int:
    """Claude's `budget_tokens`, at any depth of `settings`, or 0. `InputError` if `max_tokens` is no higher."""
    budgets = (value for key, value in nested_fields(settings) if key == "budget_tokens" and isinstance(value, int))
    budget = max(budgets, default=0)
    if max_tokens and 0 < max_tokens <= budget:
        raise InputError(
            f"model.max_tokens: {max_tokens} includes the thinking, whose budget_tokens is {budget}. "
            "Raise it above that, or leave it out."
        )
    return budget
