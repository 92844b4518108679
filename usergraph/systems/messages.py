"""Extracting text, tool calls and token usage from the LangChain messages of a bot's turn."""

from collections.abc import Collection, Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolCall, ToolMessage

from usergraph.transcripts.tool_calls import result_fields


def usage_of(messages: Sequence[BaseMessage]) -> dict[str, int]:
    """The `input_tokens`, `output_tokens` and `calls` summed over the AI messages. Empty, if none reports usage."""
    counted: list[Any] = [m.usage_metadata for m in messages if isinstance(m, AIMessage) and m.usage_metadata]
    tokens = {key: sum(each[key] for each in counted) for key in ("input_tokens", "output_tokens")}
    return tokens | {"calls": len(counted)} if counted else {}


def texts_of(messages: Sequence[BaseMessage]) -> list[str]:
    """The non-empty texts of the assistant's messages, in order."""
    return [str(message.text) for message in messages if isinstance(message, AIMessage) and message.text]


def calls_in(messages: Sequence[BaseMessage]) -> list[ToolCall]:
    """Every tool call that the assistant asked for, whether or not it was run."""
    return [call for message in messages if isinstance(message, AIMessage) for call in message.tool_calls]


def unanswered_calls(messages: Sequence[BaseMessage]) -> list[ToolCall]:
    """The calls of the assistant's last message that no tool has answered."""
    last = max((place for place, message in enumerate(messages) if isinstance(message, AIMessage)), default=0)
    answered = {message.tool_call_id for message in messages[last:] if isinstance(message, ToolMessage)}
    return [call for call in calls_in(messages[last:]) if call["id"] not in answered]


def with_results(
    calls: Sequence[ToolCall], messages: Sequence[BaseMessage], declined: Collection[str | None] = ()
) -> list[dict[str, Any]]:
    """Each call as a dict, with the result or error from its tool's message, if there is one.

    A call whose id is in `declined` never ran: it gets `approved: False` and an error.
    """
    answers = (message for message in messages if isinstance(message, ToolMessage))
    results = {answer.tool_call_id: result_fields(answer.text, failed=answer.status == "error") for answer in answers}
    refusal = {"approved": False, "error": "The call was not approved."}
    return [{**call, **(refusal if call["id"] in declined else results.get(call["id"] or "", {}))} for call in calls]
