"""Finding a reply in what a bot answered."""

import json
import re
from typing import Any

from usergraph.systems.bot import BotError, BotReply, as_reply
from usergraph.systems.http.calls import CallLog, pieces_in
from usergraph.systems.http.connector import Connector
from usergraph.systems.http.history import without_earlier_turns
from usergraph.systems.http.paths import is_given, search
from usergraph.systems.http.streams import Event, NotJson, Stream, documents_of, excerpt
from usergraph.systems.http.suggestions import suggest_reply

_CONTROL_EVENTS = ("ping", "done", "end")
_FLAGS = ("ended", "handover")
_USUAL_ERROR = "error || (type == 'error' && @)"
_ADVICE = "Say where the reply is with --set system.reply=PATH. `usergraph ping` shows the answer, and suggests a path."


class ReplyPathError(BotError):
    """The answer has no reply where the connector says, so another path may find one."""


def reply_from_answer(answer: Any, connector: Connector, calls: CallLog, message: str | None) -> BotReply:
    """The reply to `message` in a parsed answer, with the tool calls that are new to `calls`. None gives an empty one.

    Raises `BotError` if the answer reports a failure, or has no part of a reply.
    """
    if answer is None:
        return BotReply(reply="")
    if isinstance(answer, NotJson) and connector.reply != "@":
        raise ReplyPathError(f"The bot's answer is not JSON: {excerpt(answer)} (for plain text, see `usergraph ping`)")
    if not connector.reply and not isinstance(answer, dict | Stream):
        return _as_reply_at_path(answer)
    parts = (_fields_of_stream if isinstance(answer, Stream) else _fields_of_document)(answer, connector, message)
    if "tool_calls" in parts or connector.tool_calls:
        pieces = pieces_in(parts.get("tool_calls"), is_reshaped="{" in (connector.tool_calls or ""))
        parts["tool_calls"] = calls.new_calls(pieces)
    return as_reply(parts | {"reply": _as_reply_at_path({"reply": parts.get("reply", "")}).reply})


def first_value_at(path: str, answer: Any) -> Any:
    """The value at `path`, in a stream from the first event that has one.

    It is None if that is missing, null or `false`. 0 and "" count as values.
    """
    return next(filter(is_given, (search(path, document) for document in documents_of(answer))), None)


def is_true(condition: str, answer: Any) -> bool:
    """Whether `condition` is true of the answer: in a stream, of any event."""
    return any(search(condition, document) for document in documents_of(answer))


def is_last_event(event: Event, connector: Connector) -> bool:
    """Whether the reply ends with this event: `until` is true of it, or it reports an error."""
    return bool(connector.until and search(connector.until, event.value)) or bool(_error_in(event, connector))


def has_text(event: Event, connector: Connector) -> bool:
    """Whether the event holds some of the reply's text, where the connector says."""
    return bool(_event_text(event, connector, None))


def check_errors(answer: Any, connector: Connector) -> None:
    """Raise `BotError` if an event of a stream reports a failure, or the connector's `error` finds one.

    An answer that is not a stream is checked only if the connector has an `error`.
    """
    if isinstance(answer, Stream):
        if error := next(filter(None, (_error_in(event, connector) for event in answer)), None):
            raise BotError(f"The bot's stream reported an error: {excerpt(error)}")
    elif connector.error:
        _check_error(answer, connector.error)


def check_pending(answer: Any, connector: Connector) -> None:
    """Raise `BotError` if an answer that is not yet the reply reports a failure.

    That is found by the connector's `error`, or else by an `error` key or type.
    """
    _check_error(answer, connector.error or _USUAL_ERROR)


def check_path(answer: Any, connector: Connector, message: str | None) -> None:
    """Raise `ReplyPathError` if the answer lacks the reply path's last key, and has a sentence elsewhere.

    It is called for an empty reply, to tell a misspelt path from a silent bot.
    """
    last_key = re.search(r"(\w+)\W*$", connector.reply or "reply")
    if last_key and f'"{last_key[1]}":' not in json.dumps(documents_of(answer)):
        suggestion = suggest_reply(answer, message)
        is_state = suggestion and suggestion.options["reply"].startswith(f"{connector.state or 'state'}.")
        if suggestion and not is_state and len(suggestion.text.split()) > 1:
            raise ReplyPathError(f"The bot's answer has nothing at `{connector.reply or 'reply'}`. {_ADVICE}")


def _as_reply_at_path(value: Any) -> BotReply:
    """`as_reply(value)`, with its `BotError` raised as a `ReplyPathError`."""
    try:
        return as_reply(value)
    except BotError as error:
        raise ReplyPathError(str(error)) from error


def _check_error(answer: Any, condition: str) -> None:
    """Raise `BotError` if the JMESPath `condition` is true of the answer."""
    if error := search(condition, answer):
        raise BotError(f"The bot reported an error: {excerpt(answer if error is True else error)}")


def _error_in(event: Event, connector: Connector) -> Any:
    """The error that an event reports, or a false value if it reports none. By default a tool's error is none."""
    if event.name == "error":
        return event.data or event.name
    error = search(connector.error or _USUAL_ERROR, event.value)
    # A tool that fails is not the bot failing.
    if error and not connector.error and connector.tool_calls:
        pieces = pieces_in(search(connector.tool_calls, event.value), is_reshaped=True)
        error = None if any(isinstance(piece, dict) and "error" in piece for piece in pieces) else error
    return event.data if error is True else error


def _reply_fields(document: Any, connector: Connector, message: str | None) -> dict[str, Any]:
    """The fields of a reply that `document` has, by name, without the messages and calls of earlier turns.

    If the connector has no `reply` path, a field without a path is looked for under its own name.
    """
    paths = {name: getattr(connector, name) or (None if connector.reply else name) for name in BotReply.model_fields}
    parts = {name: search(path, document) for name, path in paths.items() if path}
    if repeatable := [name for name in ("reply", "tool_calls") if parts.get(name) and not isinstance(parts[name], str)]:
        recent = without_earlier_turns(document, message)
        parts |= {name: search(paths[name] or name, recent) or [] for name in repeatable}
    parts = {name: value for name, value in parts.items() if is_given(value) or (name in _FLAGS and value is False)}
    return parts | {name: bool(parts[name]) for name in _FLAGS if name in parts and connector.reply}


def _fields_of_document(answer: Any, connector: Connector, message: str | None) -> dict[str, Any]:
    """The fields of a reply in an answer that is not a stream, by name.

    If it has none, a reported error raises `BotError`, and the lack of the path's first key `ReplyPathError`.
    """
    parts = _reply_fields(answer, connector, message)
    if parts.keys() - {"usage"}:
        return parts
    _check_error(answer, _USUAL_ERROR)
    first_key = re.match(r"\w+(?=$|[.\[])", connector.reply or "reply")
    if not (isinstance(answer, dict) and first_key and first_key[0] in answer):
        shape = f"the keys {', '.join(answer)[:200]}" if isinstance(answer, dict) else f"a {type(answer).__name__}"
        raise ReplyPathError(
            f"The bot's answer has nothing at `{connector.reply or 'reply'}`; it has {shape}. {_ADVICE}"
        )
    return parts


def _event_text(event: Event, connector: Connector, message: str | None) -> str | None:
    """The event's share of the reply's text, or None if it has none. Bare text that `until` names is only a marker."""
    if event.name not in (connector.events or [event.name]):
        return None
    if isinstance(event.value, str):
        is_marker = event.name in _CONTROL_EVENTS or (connector.until != "@" and is_last_event(event, connector))
        return event.data if connector.reply in (None, "@") and not is_marker else None
    text = _reply_fields(event.value, connector, message).get("reply")
    return None if text is None else _as_reply_at_path({"reply": text}).reply


def _fields_of_stream(stream: Stream, connector: Connector, message: str | None) -> dict[str, Any]:
    """The fields of a reply over all events: text and tool calls add up, a flag stays set, and else the last counts.

    Raises `ReplyPathError` if there are events, but none has any part of a reply.
    """
    pieces = [piece for event in stream if (piece := _event_text(event, connector, message)) is not None]
    parts: dict[str, Any] = {}
    for event in stream:
        for name, value in (
            {} if isinstance(event.value, str) else _reply_fields(event.value, connector, message)
        ).items():
            if name == "tool_calls":
                parts.setdefault(name, []).append(value)
            elif name not in _FLAGS or not parts.get(name):
                parts[name] = value
    sample = next((event for event in stream if event.name not in _CONTROL_EVENTS), None)
    if sample and not (pieces or parts.keys() - {"reply", "usage"}):
        raise ReplyPathError(
            "No event of the bot's stream has a reply where system.reply and system.events say. "
            f"One is `{sample.name}`, with {excerpt(sample.data)}. `usergraph ping` shows them, and suggests a path."
        )
    return parts | {"reply": (connector.separator or "").join(filter(None, pieces)).strip("\n")}
