"""`usergraph ping`: sending one message to a bot, and reporting what was sent, answered and read."""

from typing import Any

from usergraph.schema.errors import SetupError
from usergraph.schema.storable import well_formed
from usergraph.support.secrets import describe_error, hide_in_data, hide_in_options
from usergraph.systems.bot import Bot, BotReply, Session
from usergraph.systems.http.answers import ReplyPathError
from usergraph.systems.http.exchanges import HttpExchange, recording
from usergraph.systems.http.suggestions import Suggestion, suggest_reply
from usergraph.systems.tool_use import reply_of


async def ping_bot(bot: Bot, session: Session, message: str) -> dict[str, Any]:
    """Open a session, send one message, close it, and return a report without secrets. Failures are not raised.

    The report has the `message`, the raw `exchanges`, any `greeting`, the reply as it was `read`, any `error` and any
    `suggestion` of a path.
    """
    greeting: BotReply | None = None
    reply: BotReply | None = None
    failure: Exception | None = None
    hide_in_options(session.variables)  # Learns the secrets among them.
    with recording() as exchanges:
        try:
            await bot.open(session)
            greeting = await reply_of(bot, None, session, 0) if bot.opens else None
            reply = await reply_of(bot, message, session, 2 if bot.opens else 1)
        except Exception as error:
            failure = error
        suggestion = _suggest_path(exchanges, reply, message) if isinstance(failure, ReplyPathError | None) else None
        try:
            await bot.close(session)
        except SetupError as error:
            failure = failure or error
    report = {
        "message": well_formed(message),
        "exchanges": [exchange.to_redacted_dict() for exchange in exchanges],
        "greeting": greeting.reply if greeting else None,
        "read": {**reply.model_dump(mode="json"), "session_id": session.given()["session_id"]} if reply else None,
        "error": describe_error(failure) if failure else None,
        "suggestion": suggestion._asdict() if suggestion else None,
    }
    return hide_in_data(report)


def _suggest_path(exchanges: list[HttpExchange], reply: BotReply | None, message: str) -> Suggestion | None:
    """A likely path to the reply in the last answer, if the connector read no text or only the user's own words.

    None if a reply or tool calls were read, or if the answer has no likely text.
    """
    if not exchanges or (reply and (reply.reply not in ("", message) or reply.tool_calls)):
        return None
    suggestion = suggest_reply(exchanges[-1].answer, message)
    return None if reply and suggestion and len(suggestion.text.split()) < 2 else suggestion
