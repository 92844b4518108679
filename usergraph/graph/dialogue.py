"""START -> begin -> user <-> system (tool) -> evaluate (tool) -> END"""

import time
import traceback
import uuid
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, Literal

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.errors import GraphBubbleUp
from langgraph.graph import END, START, StateGraph
from langgraph.types import Command

from usergraph.environments.instance import Instance
from usergraph.evaluation.loops import is_looping
from usergraph.evaluation.metrics.belief import Step
from usergraph.graph.state import DialogueContext, DialogueInput, DialogueOutput, DialogueState, Originals
from usergraph.graph.strategy import Compiled
from usergraph.graph.tools import BotTool, EvaluatorTool, current_dialogue_context
from usergraph.graph.user import next_turn
from usergraph.nodes.grounded.by_model.forms import Draft, Notebook
from usergraph.reading.situation import Situation
from usergraph.reading.verifier import UtteranceSpec
from usergraph.schema.act import Act
from usergraph.schema.dialogue import UNFINISHED, Dialogue, EndReason, Turn, reports_calls
from usergraph.schema.errors import SetupError
from usergraph.schema.goal import Goal
from usergraph.schema.move import Move
from usergraph.schema.reading import Reading
from usergraph.support.secrets import describe_error, redacted, without_secrets
from usergraph.support.seeds import derive_seed
from usergraph.support.threads import in_own_thread
from usergraph.systems.bot import Reply, Session


def build_dialogue_graph(default: DialogueContext, checkpointer: Any = None) -> Compiled:
    """A graph from `{"goal": ..., "trial": ...}` to `{"dialogue": ...}`."""

    async def who_opens(state: DialogueState) -> Literal["user", "system", "evaluate"]:
        return (
            "evaluate" if state["end_reason"] else "system" if current_dialogue_context(default).bot.opens else "user"
        )

    graph = StateGraph(DialogueState, input_schema=DialogueInput, output_schema=DialogueOutput)
    for node in dialogue_nodes(default):
        graph.add_node(node)
    graph.add_edge(START, "begin")
    graph.add_conditional_edges("begin", who_opens)
    graph.add_edge("evaluate", END)
    return graph.compile(checkpointer, name="dialogue").with_config(recursion_limit=2 * default.max_turns + 50)


def dialogue_nodes(default: DialogueContext) -> list[Callable[..., Awaitable[Any]]]:
    """The nodes begin, user, system and evaluate."""
    send_to_bot, score_dialogue = BotTool(default=default), EvaluatorTool(default=default)

    async def begin(state: DialogueState) -> DialogueState:
        goal, trial, context = (
            Goal.model_validate(state["goal"]),
            state.get("trial", 0),
            current_dialogue_context(default),
        )
        seed, real = derive_seed(context.seed, goal.id, trial), context.goal or goal
        # The id is random so that a dialogue run again never meets its earlier self in the bot's store.
        session = Session(id=uuid.uuid4().hex, seed=derive_seed(seed, "system"), variables=real.variables)
        session.history = [turn.model_dump() for turn in real.history]
        fresh: DialogueState = {
            "turns": [],
            "history": [],
            "turn_seconds": [],
            "memory": {},
            "end_reason": None,
            "error": None,
            "started": time.time(),
        }
        if "dialogue" in state:  # That of an earlier call on the same thread.
            fresh["dialogue"] = None
        context.sessions[session.id], context.originals[session.id] = session, Originals(real)
        try:
            if toolkit := context.scoring.toolkit:
                session.environment = await in_own_thread(lambda: Instance(toolkit, real))
            await context.bot.open(session)
        except Exception as error:
            fresh |= _failure(error)
        return {**fresh, "goal": without_secrets(goal), "trial": trial, "seed": seed, "session_id": session.id}

    # A node that names the next one itself costs a quarter less than one with a conditional edge.
    async def user(state: DialogueState) -> Command[Literal["system", "evaluate"]]:
        try:
            return Command(update=await next_turn(state, current_dialogue_context(default)), goto="system")
        except Exception as error:
            failure = {"end_reason": "simulator_error", "error": describe_error(error) + _own_line(error)}
            return Command(update=failure, goto="evaluate")

    async def system(state: DialogueState) -> Command[Literal["user", "evaluate"]]:
        message, started = state["turns"][-1].text if state["turns"] else None, time.perf_counter()
        session, details = (
            current_dialogue_context(default).sessions[state["session_id"]],
            message and state["turns"][-1].details,
        )
        session.move = str(details["move"]) if details and "move" in details else None
        try:
            reply: Reply = await send_to_bot.call(message=message, session_id=session.id, turn=len(state["turns"]))
        except GraphBubbleUp:
            raise
        except Exception as error:
            return Command(update=_failure(error), goto="evaluate")
        said = Turn(
            speaker="system", text=reply.reply, tool_calls=reply.tool_calls, state=reply.state, tokens=reply.usage
        )
        turns, seconds = [*state["turns"], said], [*state["turn_seconds"], round(time.perf_counter() - started, 4)]
        ending = _ending(reply, turns, state["end_reason"], current_dialogue_context(default))
        update = {"turns": turns, "turn_seconds": seconds, "end_reason": ending}
        return Command(update=update, goto="evaluate" if ending else "user")

    async def evaluate(state: DialogueState) -> DialogueState:
        context, session_id = current_dialogue_context(default), state["session_id"]
        dialogue = Dialogue.model_validate(
            {**state, "id": state["goal"].id, "seconds": round(time.time() - state["started"], 3)}
        )
        has_tools = bool(context.scoring.toolkit and context.scoring.toolkit.of_bot)
        dialogue.acts_by_tools = has_tools or (context.bot.acts_by_tools and reports_calls(dialogue))
        try:
            if context.on_hang_up and not (dialogue.error or context.scoring.may_look_at_bot(dialogue.goal)):
                await context.bot.close(context.sessions.pop(session_id))
                context.on_hang_up()
            scored = await score_dialogue.call(dialogue=dialogue, session_id=session_id)
            if session := context.sessions.pop(session_id, None):
                await context.bot.close(session)
        except SetupError as error:
            scored = dialogue if dialogue.end_reason in UNFINISHED else dialogue.model_copy(update=_failure(error))
            scored = redacted(scored)
        del context.originals[session_id]
        return {"dialogue": scored}

    return [begin, user, system, evaluate]


def _own_line(error: Exception) -> str:
    """Where it was raised, if that is in a strategy of the user's."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    is_theirs = not any(
        part.startswith(("usergraph", "site-packages", "python3")) for part in Path(frame.filename).parts[-5:-1]
    )
    return f" ({Path(frame.filename).name}, line {frame.lineno}, in {frame.name})" if is_theirs else ""


def _failure(error: Exception) -> DialogueState:
    return {
        "end_reason": "setup_error" if isinstance(error, SetupError) else "system_error",
        "error": describe_error(error),
    }


def _ending(reply: Reply, turns: list[Turn], leaving: EndReason | None, context: DialogueContext) -> EndReason | None:
    if reply.handover:
        return "handover"
    if leaving:
        return leaving
    if reply.ended:
        return "system_ended"
    if is_looping(turns):
        return "loop"
    return "max_turns" if sum(turn.speaker == "user" for turn in turns) >= context.max_turns else None


def memory_checkpointer() -> InMemorySaver:
    """What a graph needs to be interrupted. It restores our own types and no others."""
    types = [Act, UtteranceSpec, Dialogue, Draft, Notebook, Goal, Move, Reading, Situation, Step, Turn]
    return InMemorySaver(serde=JsonPlusSerializer(allowed_msgpack_modules=[(t.__module__, t.__name__) for t in types]))
