"""Dialogues as OpenAI's chat fine-tuning examples."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from usergraph.schema.dialogue import Dialogue, Speaker

Message = dict[str, Any]
_LONGEST_NAME = 64


def chat_example(
    dialogue: Dialogue, assistant: Speaker, prompt: str | None, tools: Sequence[Mapping[str, Any]]
) -> dict[str, Any] | None:
    """The dialogue's `messages`, up to the assistant's last, and its `tools`. None if the assistant did nothing.

    The other side's calls are left out, since the assistant never saw them. A goal's `history` has weight 0.
    """
    earlier: list[Message] = [{"role": "system", "content": prompt}] if prompt else []
    for turn in dialogue.goal.history:
        is_own = (turn.role == "user") == (assistant == "user")
        earlier.append(
            {"role": "assistant" if is_own else "user", "content": turn.content} | ({"weight": 0} if is_own else {})
        )
    messages = list(_messages(dialogue, assistant))
    while messages and messages[-1]["role"] != "assistant":
        messages.pop()
    declared = [{"type": "function", "function": {**tool, "name": _name(tool["name"])}} for tool in tools]
    return {"messages": [*earlier, *messages], **({"tools": declared} if declared else {})} if messages else None


def _messages(dialogue: Dialogue, assistant: Speaker) -> Iterator[Message]:
    """Each call has a message of its own, since a later one may rest on an earlier one's result."""
    for number, turn in enumerate(dialogue.turns):
        for place, call in enumerate(turn.tool_calls or [] if turn.speaker == assistant else []):
            call_id = f"call_{number}_{place}"
            function = {"name": _name(call.get("name")), "arguments": _text(call.get("arguments") or {})}
            yield {"role": "assistant", "tool_calls": [{"id": call_id, "type": "function", "function": function}]}
            yield {"role": "tool", "tool_call_id": call_id, "content": _result(call)}
        if turn.text.strip():
            yield {"role": "assistant" if turn.speaker == assistant else "user", "content": turn.text}


def _result(call: Mapping[str, Any]) -> str:
    """What the caller got back. It is empty if the bot did not report that, because OpenAI needs an answer to each."""
    if "result" in call:
        return _text(call["result"])
    return f"Error: {_text(call['error'])}" if call.get("error") else ""


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _name(name: Any) -> str:
    """A tool's name in the characters that OpenAI allows."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", str(name))[:_LONGEST_NAME] or "_"
