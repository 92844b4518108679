"""Reading the history that a caller gives."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from langchain_core.messages import BaseMessage, convert_to_openai_messages
from pydantic import ValidationError

from usergraph.schema.dialogue import Turn
from usergraph.schema.errors import InputError
from usergraph.support.validation import explain_validation_error
from usergraph.systems.bot import BotError, BotReply, as_reply
from usergraph.transcripts.own import read_turns

HistoryEntry = str | BotReply
"""A message of the user's, or a reply of the bot's."""


def read_history(history: Sequence[Any], *, bot_opens: bool) -> list[HistoryEntry]:
    """The history as the user's messages (strings) and the bot's replies, alternating.

    A bare string is of whoever speaks next. Turns of one speaker in a row are joined. Raises InputError for a history
    that is no list, or a malformed item.
    """
    if isinstance(history, str) or not isinstance(history, Sequence):
        raise InputError(f"history should be a list of turns, not a {type(history).__name__}.")
    read: list[HistoryEntry] = []
    for place, item in _located_items(history):
        is_users_turn = isinstance(read[-1], BotReply) if read else not bot_opens
        said = _parse_item(item, place, is_users_turn=is_users_turn)
        if read and isinstance(said, str) and isinstance(read[-1], str):
            read[-1] += f"\n{said}"
        elif read and isinstance(said, BotReply) and isinstance(read[-1], BotReply):
            read[-1] = _join_replies(read[-1], said)
        else:
            read.append(said)
    return read


def parse_given_reply(answer: object, place: str) -> BotReply:
    """A bot's `answer` as a `BotReply`. Raises InputError, naming `place`, if it is malformed.

    That is the caller's mistake, and not a fault of the bot's.
    """
    try:
        return as_reply(answer)
    except BotError as error:
        raise InputError(f"{place}: {error}") from error


def _located_items(history: Sequence[Any]) -> Iterator[tuple[str, Any]]:
    """Yield each item's place, for error messages, and the item. Chat messages with a `role` come as turns.

    Those in a row are read together, since a tool's result follows its call.
    """
    plain = (convert_to_openai_messages(item) if isinstance(item, BaseMessage) else item for item in history)
    for is_message, group in groupby(enumerate(plain), lambda pair: isinstance(pair[1], Mapping) and "role" in pair[1]):
        items = [(f"history[{number}]", item) for number, item in group]
        if is_message:
            place = f"The messages from {items[0][0]} on"
            items = [(place, turn) for turn in read_turns([dict(item) for _, item in items], place)]
        yield from items


def _parse_item(item: Any, place: str, *, is_users_turn: bool) -> HistoryEntry:
    """One item of a history as a user's message (a string) or a bot's `BotReply`. Raises InputError if it is malformed.

    A bare string is the user's if `is_users_turn`.
    """
    if isinstance(item, Mapping) and "speaker" in item:
        try:
            item = Turn.model_validate(item)
        except ValidationError as error:
            raise InputError(f"{place}: {explain_validation_error(error, Turn.model_fields)}") from error
    if isinstance(item, Turn) and item.speaker == "system":
        usage = item.tokens and item.tokens.model_dump()
        return parse_given_reply(
            {"reply": item.text, "tool_calls": item.tool_calls, "state": item.state, "usage": usage}, place
        )
    if isinstance(item, Turn) or (isinstance(item, str) and is_users_turn):
        return (item if isinstance(item, str) else item.text).encode(errors="replace").decode()
    if is_users_turn and not isinstance(item, Mapping):
        raise InputError(f"{place}: a turn is a string, a Turn or {{role, content}}, not a {type(item).__name__}.")
    return parse_given_reply(item, place)


def _join_replies(first: BotReply, second: BotReply) -> BotReply:
    """Two replies in a row as one: texts and tool calls joined, the later state if any, and the rest from `second`."""
    calls = (
        None if first.tool_calls is second.tool_calls is None else (first.tool_calls or []) + (second.tool_calls or [])
    )
    text = "\n".join(filter(None, [first.reply, second.reply]))
    return second.model_copy(update={"reply": text, "tool_calls": calls, "state": second.state or first.state})
