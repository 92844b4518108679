"""The bot and the evaluator as LangChain tools, so that a trace shows each use of them as a tool call."""

from typing import Any

from langchain_core.tools import BaseTool
from langgraph.runtime import get_runtime

from usergraph.graph.state import Cast
from usergraph.schema.dialogue import Dialogue
from usergraph.systems.bot import Reply


class _Tool(BaseTool):
    """With a plain JSON schema, LangChain does not inspect a function's types anew on each call."""

    default: Any

    def _run(self) -> Any:
        raise NotImplementedError("A dialogue's graph is run with `ainvoke`.")


class BotTool(_Tool):
    name: str = "send_to_bot"
    description: str = "Send the customer's message to the bot under test, and return its reply."
    args_schema: Any = {"type": "object", "properties": {"message": {}, "session_id": {}}}

    async def _arun(self, message: str | None, session_id: str) -> Reply:
        cast = current_cast(self.default)
        return (await cast.bot.reply(message, cast.sessions[session_id])).without_secrets()


class EvaluatorTool(_Tool):
    name: str = "score_dialogue"
    description: str = "Read the acts of a finished dialogue from its text, and score it."
    args_schema: Any = {"type": "object", "properties": {"dialogue": {}, "session_id": {}}}

    async def _arun(self, dialogue: Dialogue, session_id: str) -> Dialogue:
        cast = current_cast(self.default)
        return await cast.scoring(dialogue, cast.sessions[session_id].given())


def current_cast(default: Cast) -> Cast:
    """The runtime context, or `default` for a caller that passed none, such as LangGraph Studio."""
    context: Any = get_runtime().context
    return context if isinstance(context, Cast) else default
