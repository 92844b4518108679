"""The bot and the evaluator as LangChain tools, so that a trace shows each use of them as a tool call."""

from typing import Any

from langchain_core.tools import BaseTool, StructuredTool
from langgraph.runtime import get_runtime

from usergraph.graph.state import Cast
from usergraph.schema.dialogue import Dialogue
from usergraph.support.secrets import hide_in_data, hide_in_text
from usergraph.systems.bot import Reply


def bot_tool(default: Cast) -> BaseTool:
    async def send_to_bot(message: str | None, session_id: str) -> Reply:
        """Send the customer's message to the bot under test, and return its reply."""
        cast = current_cast(default)
        reply = await cast.bot.reply(message, cast.sessions[session_id])
        calls, state = (hide_in_data(part) for part in (reply.tool_calls, reply.state))
        return reply.model_copy(update={"reply": hide_in_text(reply.reply), "tool_calls": calls, "state": state})

    return StructuredTool.from_function(coroutine=send_to_bot)


def evaluator_tool(default: Cast) -> BaseTool:
    async def score_dialogue(dialogue: Dialogue, session_id: str) -> Dialogue:
        """Read the acts of a finished dialogue from its text, and score it."""
        cast = current_cast(default)
        return await cast.scoring(dialogue, cast.sessions[session_id].given())

    return StructuredTool.from_function(coroutine=score_dialogue)


def current_cast(default: Cast) -> Cast:
    """The runtime context, or `default` for a caller that passed none, such as LangGraph Studio."""
    context: Any = get_runtime().context
    return context if isinstance(context, Cast) else default
