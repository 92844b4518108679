"""Building a model's `Call` from a list of chat messages."""

from collections.abc import Iterable
from typing import Any

from langchain_core.messages import convert_to_messages

from usergraph.models.model import Call, Message
from usergraph.schema.errors import SimulatorError

_ROLES = {"system": "system", "human": "user", "ai": "assistant"}
_FORMS_HINT = 'a string, or a list of LangChain messages, (role, text) pairs or {"role": ..., "content": ...}'


def call_of(messages: Iterable[Any]) -> Call:
    """The `Call` whose prompt is the user's last message, with the messages before it as `earlier`.

    An assistant's message after it becomes the `cue`, the start of the answer. Raises `SimulatorError` unless the
    messages are text, and end in one of those two ways.
    """
    try:
        converted = convert_to_messages(messages)
    except (ValueError, TypeError, KeyError, NotImplementedError) as error:
        raise SimulatorError(f"ask() takes {_FORMS_HINT}. {str(error).splitlines()[0][:200]}") from error
    for number, message in enumerate(converted, start=1):
        is_text = all(block["type"] == "text" for block in message.content_blocks)
        if message.type not in _ROLES or not is_text:
            raise SimulatorError(f"ask(): message {number} should be text, from the system, user or assistant.")
    said = [Message(_ROLES[message.type], str(message.text)) for message in converted]
    cue = said.pop().text if said and said[-1].role == "assistant" else ""
    if not said or said[-1].role != "user":
        raise SimulatorError("ask(): the messages should end with the user's, or with that and the answer's start.")
    return Call(said[-1].text, cue, earlier=tuple(said[:-1]))
