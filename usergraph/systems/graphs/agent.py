"""A LangGraph agent as the bot. Each session is a thread."""

from dataclasses import dataclass, field
from typing import Any, Literal

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolCall, ToolMessage, convert_to_messages
from langgraph.prebuilt import ToolNode
from langgraph.pregel import Pregel
from langgraph.pregel.remote import RemoteGraph
from langgraph.types import Command, Interrupt
from pydantic import PositiveFloat

from usergraph.language.actions import is_action_tool
from usergraph.support.callbacks import Callback
from usergraph.systems.bot import Bot, BotReply, Session, as_reply, reply_timeout
from usergraph.systems.graphs import interrupts
from usergraph.systems.graphs.drivers import Driver, GraphResult, LocalDriver, RemoteDriver
from usergraph.systems.messages import calls_in, texts_of, unanswered_calls, usage_of, with_results
from usergraph.systems.runnable import reply_from_output, text_key_of


@dataclass
class Thread:
    """One dialogue with a graph: its `messages`, the calls that are `waiting`, and the ids of those `declined`."""

    messages: list[BaseMessage]
    step: GraphResult | None = None
    waiting: list[ToolCall] = field(default_factory=list)
    declined: set[str | None] = field(default_factory=set)

    @property
    def approvals(self) -> list[dict[str, Any]]:
        """The calls that await approval: those that the interrupts name or, at a breakpoint, all waiting."""
        if not (self.step and self.step.is_paused):
            return []
        named = [request for each in self.step.interrupts for request in interrupts.approval_requests_in(each.value)]
        return named if self.step.interrupts else [dict(call) for call in self.waiting]


class GraphBot(Bot):
    """A LangGraph graph, local or remote, as the bot.

    `approvals` says who decides on a call that awaits approval, and `resume` what any other interrupt is given.
    """

    def __init__(
        self,
        graph: Pregel[Any, Any, Any, Any] | RemoteGraph,
        /,
        opens: bool = False,
        timeout: PositiveFloat = 120,
        approvals: Literal["ask", "approve", "reject"] = "ask",
        resume: Any = "text",
    ) -> None:
        """Inspect the graph. Raises `InputError` if it is unclear which of its inputs takes the message."""
        self._driver: Driver = LocalDriver(graph) if isinstance(graph, Pregel) else RemoteDriver(graph)
        self._timeout, self.opens, self._approvals, self._is_yes_no = timeout, opens, approvals, resume == "yes_no"
        offered, is_own = ("message", "value", "agrees"), resume not in ("text", "yes_no")
        self._resume = Callback(resume, offered, "system.resume") if is_own else None
        self.takes_tools = isinstance(graph, Pregel)
        nodes = graph.nodes.values() if isinstance(graph, Pregel) else ()
        self.acts_by_tools = any(_has_action_tools(node.bound) for node in nodes)
        keys = list(graph.stream_channels_list) if isinstance(graph, Pregel) else ["messages"]
        text_key_of([key for key in keys if not key.startswith("__")])
        self.takes_history, self._threads = "messages" in keys, dict[str, Thread]()

    async def reply(self, message: str | None, session: Session) -> BotReply:
        """The graph's reply to `message`, which resumes it if it is paused and otherwise starts a new run.

        Unless `approvals` is "ask", calls that await approval are decided without the customer.
        """
        thread = self._threads.setdefault(session.id, Thread(convert_to_messages(session.history)))
        is_yes, waited, seen = interrupts.says_yes(message, session.move), thread.waiting, thread.messages
        async with reply_timeout(self._timeout):
            if thread.step and (thread.step.interrupts or thread.approvals):
                await self._resume_graph(thread, message, session, is_yes=is_yes)
            else:
                await self._run_graph(thread, await self._build_input(thread, message, session), session)
            while thread.approvals and self._approvals != "ask":
                await self._resume_graph(thread, None, session, is_yes=self._approvals == "approve")
        return self._build_reply(thread, _new_ai_messages(thread.messages, seen), waited)

    async def close(self, session: Session) -> None:
        """Drop the session's thread."""
        self._threads.pop(session.id, None)
        await self._driver.forget(session)

    async def _run_graph(self, thread: Thread, given: Any, session: Session) -> None:
        """Run the graph on `given`, and store the result in `thread` and in `session.final_state`."""
        thread.step = step = await self._driver.run(given, session)
        session.final_state = step.state
        if isinstance(step.output, dict) and "messages" in step.output:
            thread.messages = convert_to_messages(step.output["messages"])
        thread.waiting = unanswered_calls(thread.messages) if step.is_paused else []

    async def _build_input(self, thread: Thread, message: str | None, session: Session) -> Any:
        """The graph's input for a new turn: the message and any matching variables, or bare text if it has no keys.

        A graph without a checkpointer is also handed its own last state.
        """
        if not (keys := await self._driver.input_keys()):
            return message
        last, remembers = thread.step.output if thread.step else None, self._driver.remembers
        given = dict(last) if isinstance(last, dict) and not remembers else {}
        given |= {key: value for key, value in session.variables.items() if key in keys and key not in given}
        if "messages" not in keys:
            return given | {text_key_of(keys): message}
        earlier = [] if remembers and thread.step else thread.messages
        return given | {"messages": [*earlier, *([] if message is None else [HumanMessage(message)])]}

    async def _resume_graph(self, thread: Thread, message: str | None, session: Session, *, is_yes: bool) -> None:
        """Resume the paused graph with the customer's answer. Unless `is_yes`, the calls in question are declined."""
        asked = [(request["name"], request["args"]) for request in thread.approvals]
        declined = [call for call in thread.waiting if not is_yes and (call["name"], call["args"]) in asked]
        thread.declined |= {call["id"] for call in declined}
        if pending := thread.step.interrupts if thread.step else []:
            given: Any = Command(
                resume={each.id: await self._resume_value(each, message, is_yes=is_yes) for each in pending}
            )
        else:
            text = f"The call was not approved. {message or ''}".strip()
            refusals = [ToolMessage(text, tool_call_id=call["id"], status="error") for call in declined]
            given = None if is_yes else {"messages": refusals}
        await self._run_graph(thread, given, session)

    async def _resume_value(self, interrupt: Interrupt, message: str | None, *, is_yes: bool) -> Any:
        """The value that resumes `interrupt`: an approval decision, `resume`'s result, a boolean, or the message."""
        if interrupts.approval_requests_in(interrupt.value):
            return interrupts.approval_decision(interrupt.value, message, is_approved=is_yes)
        if self._resume:
            return await self._resume({"message": message, "value": interrupt.value, "agrees": is_yes})
        return is_yes if self._is_yes_no or interrupts.wants_a_boolean(interrupt) else message

    def _build_reply(self, thread: Thread, new: list[BaseMessage], waited: list[ToolCall]) -> BotReply:
        """The reply after a run: the `new` messages' text, any interrupts as questions, and the calls not waiting.

        `waited` are the calls that were waiting before this turn.
        """
        output, pending = (thread.step.output, thread.step.interrupts) if thread.step else (None, [])
        asked = [
            interrupts.question_in(each.value) for each in pending if not interrupts.approval_requests_in(each.value)
        ]
        asked += [interrupts.approval_question(thread.approvals)] if thread.approvals else []
        if not (asked or (isinstance(output, dict) and "messages" in output)):
            return reply_from_output(output)
        made = [call for call in [*waited, *calls_in(new)] if call not in thread.waiting]
        calls = with_results(made, thread.messages, thread.declined)
        state = output if isinstance(output, dict) else {}
        flags = {key: state[key] for key in ("ended", "handover") if isinstance(state.get(key), bool)}
        return as_reply({"reply": [*texts_of(new), *asked], "tool_calls": calls, "usage": usage_of(new), **flags})


def _has_action_tools(node: object) -> bool:
    """Whether `node` is a `ToolNode` with a tool whose name says that it acts, and does not just look up."""
    return isinstance(node, ToolNode) and any(map(is_action_tool, node.tools_by_name))


def _new_ai_messages(messages: list[BaseMessage], seen: list[BaseMessage]) -> list[BaseMessage]:
    """The assistant's messages after the customer's last, without those in `seen`, which a paused run has shown."""
    start = max((place + 1 for place, message in enumerate(messages) if message.type == "human"), default=0)
    ids, objects = {message.id for message in seen} - {None}, set(map(id, seen))
    return [m for m in messages[start:] if isinstance(m, AIMessage) and m.id not in ids and id(m) not in objects]
