"""Getting a bot's reply in an environment, whose log of tool calls overrides what the bot reports."""

from typing import Any

from usergraph.environments.instance import current_instance
from usergraph.systems.bot import Bot, BotReply, Session


async def reply_of(bot: Bot, message: str | None, session: Session, turn: int) -> BotReply:
    """The bot's reply to `message`, with its reported tool calls merged with those that the environment logged.

    The calls are logged under the number `turn`. Without an environment that has tools for the bot, the reply is
    unchanged.
    """
    instance = session.environment
    if instance is None or not instance.toolkit.tools_of_bot:
        return await bot.reply(message, session)
    instance.turn, token = turn, current_instance.set(instance)
    try:
        reply = await bot.reply(message, session)
    finally:
        current_instance.reset(token)
    return reply.model_copy(update={"tool_calls": _merge_calls(reply.tool_calls or [], instance.calls_of_turn())})


def _merge_calls(reported: list[dict[str, Any]], logged: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The reported calls, each replaced by the next logged one of its name, if any, and then the other logged ones.

    A call with `approved: False` never ran, and is not replaced.
    """
    calls, left = [], list(logged)
    for call in reported:
        own = next((each for each in left if each["name"] == call["name"] and call.get("approved") is not False), None)
        calls.append(left.pop(left.index(own)) if own else call)
    return [*calls, *left]
