"""The bot and the evaluator as LangChain tools, so that a trace shows each use of them as a tool call."""

from typing import Any

from langchain_core.tools import BaseTool, StructuredTool
from langgraph.runtime import get_runtime
from pydantic import JsonValue, TypeAdapter

from usergraph.evaluation.judging import judged
from usergraph.graph.state import Cast
from usergraph.schema.dialogue import UNFINISHED, Dialogue
from usergraph.support.secrets import describe_error
from usergraph.systems.bot import Reply, Session

_SCORES = TypeAdapter(dict[str, JsonValue])


def bot_tool(default: Cast) -> BaseTool:
    async def send_to_bot(message: str | None, session: Session) -> Reply:
        """Send the customer's message to the bot under test, and return its reply."""
        return await current_cast(default).bot.reply(message, session)

    return StructuredTool.from_function(coroutine=send_to_bot)


def evaluator_tool(default: Cast) -> BaseTool:
    async def score_dialogue(dialogue: Dialogue) -> Dialogue:
        """Read the acts of a finished dialogue from its text, and score it."""
        return scored(dialogue, current_cast(default))

    return StructuredTool.from_function(coroutine=score_dialogue)


def current_cast(default: Cast) -> Cast:
    """The runtime context, or `default` for a caller that passed none, such as LangGraph Studio."""
    context: Any = get_runtime().context
    return context if isinstance(context, Cast) else default


def scored(dialogue: Dialogue, cast: Cast) -> Dialogue:
    """A scorer that fails leaves the dialogue unscored, with the reason. It never costs the transcript."""
    if dialogue.end_reason in UNFINISHED:
        return dialogue
    step = "The verdict"
    try:
        dialogue = judged(dialogue, cast.ontology, cast.database)
        step = "Reading the acts"
        if read := cast.read_acts and cast.read_acts(dialogue.turns):
            pairs = zip(dialogue.turns, read, strict=True)
            dialogue.turns = [turn.model_copy(update={"acts": acts}) for turn, acts in pairs]
        for name, scorer in cast.scorers.items():
            step = f"The scorer `{name}`"
            dialogue.scores[name] = dict(_SCORES.validate_python(scorer(dialogue)))
    except Exception as error:
        dialogue.success = dialogue.blame = None
        dialogue.unscored_reason = f"{step} failed: {describe_error(error)}"
    return dialogue
