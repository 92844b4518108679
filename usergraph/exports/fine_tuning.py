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
    """The dialogue as a fine-tuning example, with `messages` and any `tools`. None if the assistant did nothing.

    `assistant` is the speaker to train, and the messages end at its last. The other side's calls are left out, since
    the assistant never saw them. A goal's `history` has weight 0.
    """
    earlier: list[Message] = [{"role": "system", "content": prompt}] if prompt else []
    for turn in dialogue.goal.history:
        is_own = (turn.role == "user") == (assistant == "user")
        earlier.append(
            {"role": "assistant" if is_own else "user", "content": turn.content} | ({"weight": 0} if is_own else {})
        )
    messages = list(_chat_messages(dialogue, assistant))
    while messages and messages[-1]["role"] != "assistant":
        messages.pop()
    declared = [{"type": "function", "function": {**tool, "name": _openai_tool_name(tool["name"])}} for tool in tools]
    return {"messages": [*earlier, *messages], **({"tools": declared} if declared else {})} if messages else None


def _chat_messages(dialogue: Dialogue, assistant: Speaker) -> Iterator[Message]:
    """Yield the turns as OpenAI messages, with each of the assistant's calls and its result before the turn's text.

    Each call has a message of its own, since a later one may rest on an earlier one's result.
    """
    for number, turn in enumerate(dialogue.turns):
        for place, call in enumerate(turn.tool_calls or [] if turn.speaker == assistant else []):
            call_id = f"call_{number}_{place}"
            function = {"name": _openai_tool_name(call.get("name")), "arguments": _as_text(call.get("arguments") or {})}
            yield {"role": "assistant", "tool_calls": [{"id": call_id, "type": "function", "function": function}]}
            yield {"role": "tool", "tool_call_id": call_id, "content": _result_text(call)}
        if turn.text.strip():
            yield {"role": "assistant" if turn.speaker == assistant else "user", "content": turn.text}


def _result_text(call: Mapping[str, Any]) -> str:
    """The call's result as text, or else `Error: ...`, or else an empty string if the bot reported neither.

    OpenAI needs an answer to every call.
    """
    if "result" in call:
        return _as_text(call["result"])
    return f"Error: {_as_text(call['error'])}" if call.get("error") else ""


def _as_text(value: Any) -> str:
    """`value` itself if it is a string, or else its JSON."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _openai_tool_name(name: Any) -> str:
    """The tool's name as OpenAI allows it: other characters become underscores, and it is cut to 64."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", str(name))[:_LONGEST_NAME] or "_"
