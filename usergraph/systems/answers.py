"""Finding a reply in what an HTTP bot answered."""

import re
from typing import Any

import jmespath

from usergraph.support.secrets import hide_in_text
from usergraph.systems.bot import BotError, Reply, as_reply
from usergraph.systems.connector import Connector
from usergraph.systems.transport import NotJson, Stream, parsed


def reply_in(answer: Any, connector: Connector) -> Reply:
    if isinstance(answer, Stream):
        return _streamed(answer, connector)
    if isinstance(answer, NotJson) and connector.reply != "@":
        raise BotError(f"The bot's answer is not JSON: {hide_in_text(answer)[:200]}")
    if answer is None:
        return Reply(reply="")
    if not connector.reply and not isinstance(answer, dict):
        return as_reply(answer)
    parts = _parts(answer, connector)
    first_key = re.match(r"\w+(?=$|[.\[])", connector.reply or "reply")
    if not parts.keys() - {"usage"} and not (isinstance(answer, dict) and first_key and first_key[0] in answer):
        shape = f"the keys {', '.join(answer)[:200]}" if isinstance(answer, dict) else f"a {type(answer).__name__}"
        raise BotError(
            f"The bot's answer has nothing at `{connector.reply or 'reply'}`; it has {shape}. "
            "Say where the reply is with --set system.reply=PATH."
        )
    return as_reply({"reply": "", **parts})


def found(path: str, answer: Any) -> Any:
    """What is at `path`: in a stream, in the first event that has it."""
    documents = (parsed(event.data) for event in answer) if isinstance(answer, Stream) else [answer]
    return next((value for document in documents if (value := jmespath.search(path, document)) is not None), None)


def _parts(answer: Any, connector: Connector) -> dict[str, Any]:
    """A part without a path is looked for under its own name, as long as the reply is too."""
    paths = {name: getattr(connector, name) or (None if connector.reply else name) for name in Reply.model_fields}
    parts = {name: value for name, path in paths.items() if path and (value := found(path, answer)) is not None}
    parts = {"tool_calls": []} | parts if connector.tool_calls and parts else parts
    return parts | {name: bool(parts[name]) for name in ("ended", "handover") if name in parts and connector.reply}


def _streamed(stream: Stream, connector: Connector) -> Reply:
    """The pieces of text are joined as they are. Of the other parts the last counts, but tool calls add up."""
    pieces: list[str] = []
    rest: dict[str, Any] = {}
    for event in stream:
        if event.name == "error":
            raise BotError(f"The bot's stream reported an error: {hide_in_text(event.data)[:200]}")
        data = parsed(event.data)
        parts = _parts(data, connector) if isinstance(data, dict | list) else {}
        if not isinstance(data, dict | list) and connector.reply in (None, "@") and event.name not in _SIGNALS:
            parts["reply"] = event.data
        reply = as_reply({"reply": "", **parts})
        pieces += [reply.reply] if "reply" in parts and event.name in (connector.events or [event.name]) else []
        calls = [*rest.get("tool_calls", []), *(reply.tool_calls or [])]
        rest |= parts | ({"tool_calls": calls} if calls or reply.tool_calls is not None else {})
    if not (pieces or rest.keys() - {"reply"}) and (
        sample := next((e for e in stream if e.name not in _SIGNALS), None)
    ):
        raise BotError(
            f"No event of the bot's stream has a reply where system.reply and system.events say. "
            f"One is `{sample.name}`, with {hide_in_text(sample.data)[:200]}"
        )
    return as_reply(rest | {"reply": "".join(pieces)})


_SIGNALS = ("ping", "done", "end")
