"""The bot and the evaluator as LangChain tools, so that a trace shows each use of them as a tool call."""

from typing import Any

from langchain_core.tools import BaseTool
from langgraph.runtime import get_runtime

from usergraph.graph.state import DialogueContext
from usergraph.schema.dialogue import Dialogue, Turn
from usergraph.support.callbacks import is_unobserved
from usergraph.support.scheduling import yield_until_idle
from usergraph.systems.bot import BotReply
from usergraph.systems.tool_use import reply_of


class _Tool(BaseTool):
    """With a plain JSON schema, LangChain does not inspect a function's types anew on each call."""

    default: Any

    async def call(self, **arguments: Any) -> Any:
        """The tool's result. It goes through LangChain's callbacks only if a handler or a tracer would see them."""
        return await (self._arun(**arguments) if is_unobserved() else self.ainvoke(arguments))

    def _run(self) -> Any:
        """Raise `NotImplementedError`: these tools are asynchronous only."""
        raise NotImplementedError("A dialogue's graph is run with `ainvoke`.")


class BotTool(_Tool):
    name: str = "send_to_bot"
    description: str = "Send the customer's message to the bot under test, and return its reply."
    args_schema: Any = {"type": "object", "properties": {"message": {}, "session_id": {}, "turn": {}}}

    async def _arun(self, message: str | None, session_id: str, turn: int) -> BotReply:
        """The bot's reply to `message`, with its secrets hidden. The original is kept as turn number `turn`.

        `message` is None when the bot speaks first.
        """
        context = current_dialogue_context(self.default)
        reply = await reply_of(context.bot, message, context.sessions[session_id], turn)
        said = Turn(speaker="system", text=reply.reply, tool_calls=reply.tool_calls, state=reply.state)
        hidden = context.originals[session_id].hide(turn, said.model_copy(update={"tokens": reply.usage}))
        return reply.model_copy(update={"reply": hidden.text, "tool_calls": hidden.tool_calls, "state": hidden.state})


class EvaluatorTool(_Tool):
    name: str = "score_dialogue"
    description: str = "Read what has not been read of a finished dialogue, and score it."
    args_schema: Any = {"type": "object", "properties": {"dialogue": {}, "session_id": {}}}

    async def _arun(self, dialogue: Dialogue, session_id: str) -> Dialogue:
        """The dialogue, scored on its real goal and turns, and with the session's environment if that is still open."""
        context = current_dialogue_context(self.default)
        originals = context.originals[session_id]
        real = dialogue.model_copy(update={"goal": originals.goal, "turns": originals.restore(dialogue.turns)})
        if (session := context.sessions.get(session_id)) is None:
            await yield_until_idle()
            return await context.scoring(real, {})
        return await context.scoring(real, session.given(), session.environment)


def current_dialogue_context(default: DialogueContext) -> DialogueContext:
    """The runtime context, or `default` for a caller that passed none, such as LangGraph Studio."""
    context: Any = get_runtime().context
    return context if isinstance(context, DialogueContext) else default
