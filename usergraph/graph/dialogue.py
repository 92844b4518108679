"""The graph of one dialogue: START -> begin -> user <-> system (tool) -> evaluate (tool) -> END."""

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

from usergraph.environments.instance import EnvironmentInstance
from usergraph.evaluation.loops import is_looping
from usergraph.evaluation.metrics.belief import ChecklistItem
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
from usergraph.support.threads import run_in_thread
from usergraph.systems.bot import BotReply, Session


def build_dialogue_graph(default: DialogueContext, checkpointer: Any = None) -> Compiled:
    """The compiled graph that plays and scores one dialogue, from `{"goal": ..., "trial": ...}` to `{"dialogue": ...}`.

    `default` is its context when the caller passes none.
    """

    async def who_opens(state: DialogueState) -> Literal["user", "system", "evaluate"]:
        """The node after `begin`: `evaluate` if the set-up failed, `system` if the bot speaks first, or else `user`."""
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
    """The node functions begin, user, system and evaluate, in that order. They use `default` if given no context."""
    send_to_bot, score_dialogue = BotTool(default=default), EvaluatorTool(default=default)

    async def begin(state: DialogueState) -> DialogueState:
        """Open a session with the bot, with a new environment if there is one, and return the initial state.

        A failure to open either is put in `end_reason` and `error`, not raised.
        """
        goal, trial, context = (
            Goal.model_validate(state["goal"]),
            state.get("trial", 0),
            current_dialogue_context(default),
        )
        seed, real = derive_seed(context.seed, goal.id, trial), context.goal or goal
        # The id is random so that a dialogue run again does not find its earlier session in the bot's store.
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
        if "dialogue" in state:  # It is left from an earlier call on the same thread.
            fresh["dialogue"] = None
        context.sessions[session.id], context.originals[session.id] = session, Originals(real)
        try:
            if toolkit := context.scoring.toolkit:
                session.environment = await run_in_thread(lambda: EnvironmentInstance(toolkit, real))
            await context.bot.open(session)
        except Exception as error:
            fresh |= _failure_update(error)
        return {**fresh, "goal": without_secrets(goal), "trial": trial, "seed": seed, "session_id": session.id}

    # A node that names the next one itself costs a quarter less than one with a conditional edge.
    async def user(state: DialogueState) -> Command[Literal["system", "evaluate"]]:
        """Add the user's next turn and go to `system`. On an exception, go to `evaluate` with a `simulator_error`."""
        try:
            return Command(update=await next_turn(state, current_dialogue_context(default)), goto="system")
        except Exception as error:
            failure = {"end_reason": "simulator_error", "error": describe_error(error) + _user_code_location(error)}
            return Command(update=failure, goto="evaluate")

    async def system(state: DialogueState) -> Command[Literal["user", "evaluate"]]:
        """Send the bot the last message, add its reply and go to `user`, or to `evaluate` on an ending or an error."""
        message, started = state["turns"][-1].text if state["turns"] else None, time.perf_counter()
        session, details = (
            current_dialogue_context(default).sessions[state["session_id"]],
            message and state["turns"][-1].details,
        )
        session.move = str(details["move"]) if details and "move" in details else None
        try:
            reply: BotReply = await send_to_bot.call(message=message, session_id=session.id, turn=len(state["turns"]))
        except GraphBubbleUp:
            raise
        except Exception as error:
            return Command(update=_failure_update(error), goto="evaluate")
        said = Turn(
            speaker="system", text=reply.reply, tool_calls=reply.tool_calls, state=reply.state, tokens=reply.usage
        )
        turns, seconds = [*state["turns"], said], [*state["turn_seconds"], round(time.perf_counter() - started, 4)]
        ending = _end_reason_after(reply, turns, state["end_reason"], current_dialogue_context(default))
        update = {"turns": turns, "turn_seconds": seconds, "end_reason": ending}
        return Command(update=update, goto="evaluate" if ending else "user")

    async def evaluate(state: DialogueState) -> DialogueState:
        """Score the finished dialogue, close the bot's session and return `{"dialogue": ...}`.

        A `SetupError` on the way is not raised: the dialogue comes back unscored.
        """
        context, session_id = current_dialogue_context(default), state["session_id"]
        dialogue = Dialogue.model_validate(
            {**state, "id": state["goal"].id, "seconds": round(time.time() - state["started"], 3)}
        )
        has_tools = bool(context.scoring.toolkit and context.scoring.toolkit.tools_of_bot)
        dialogue.acts_by_tools = has_tools or (context.bot.acts_by_tools and reports_calls(dialogue))
        try:
            if context.on_hang_up and not (dialogue.error or context.scoring.may_look_at_bot(dialogue.goal)):
                await context.bot.close(context.sessions.pop(session_id))
                context.on_hang_up()
            scored = await score_dialogue.call(dialogue=dialogue, session_id=session_id)
            if session := context.sessions.pop(session_id, None):
                await context.bot.close(session)
        except SetupError as error:
            scored = (
                dialogue if dialogue.end_reason in UNFINISHED else dialogue.model_copy(update=_failure_update(error))
            )
            scored = redacted(scored)
        del context.originals[session_id]
        return {"dialogue": scored}

    return [begin, user, system, evaluate]


def _user_code_location(error: Exception) -> str:
    """The text " (file, line N, in function)" if `error` was raised in the user's own code, or else "".

    That is judged by the innermost frame's path: none of its last four folders is usergraph's or a library's.
    """
    frame = traceback.extract_tb(error.__traceback__)[-1]
    is_theirs = not any(
        part.startswith(("usergraph", "site-packages", "python3")) for part in Path(frame.filename).parts[-5:-1]
    )
    return f" ({Path(frame.filename).name}, line {frame.lineno}, in {frame.name})" if is_theirs else ""


def _failure_update(error: Exception) -> DialogueState:
    """The state's update for `error`: its text, and the end reason `setup_error` or else `system_error`."""
    return {
        "end_reason": "setup_error" if isinstance(error, SetupError) else "system_error",
        "error": describe_error(error),
    }


def _end_reason_after(
    reply: BotReply, turns: list[Turn], leaving: EndReason | None, context: DialogueContext
) -> EndReason | None:
    """Why the dialogue ends after this reply, or None if it goes on.

    In order of priority: a handover, the user's reason for `leaving`, the bot's ending it, a loop, the turn limit.
    """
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
    """An in-memory checkpointer, which a graph needs to be interrupted. It restores our own types and no others."""
    types = [Act, UtteranceSpec, Dialogue, Draft, Notebook, Goal, Move, Reading, Situation, ChecklistItem, Turn]
    return InMemorySaver(serde=JsonPlusSerializer(allowed_msgpack_modules=[(t.__module__, t.__name__) for t in types]))
