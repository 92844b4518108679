"""A LangChain runnable or a LangGraph agent as the bot."""

from typing import Any

from langchain_core.language_models import BaseLanguageModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage, convert_to_messages
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.runnables.history import RunnableWithMessageHistory
from langgraph.pregel import Pregel
from langgraph.types import Command
from pydantic import PositiveFloat

from usergraph.corpora.tool_calls import returned
from usergraph.schema.errors import InputError
from usergraph.support.callbacks import apart
from usergraph.systems.bot import Bot, Reply, Session, as_reply, within

_TEXT_KEYS = ("input", "message", "question", "query", "text")
_HISTORY_KEYS = ("history", "chat_history")


class RunnableBot(Bot):
    """Each session is a thread. A graph without a checkpointer is handed its own last state again."""

    def __init__(self, runnable: Runnable[Any, Any], /, opens: bool = False, timeout: PositiveFloat = 120) -> None:
        self._runnable, self._timeout, self.opens = runnable, timeout, opens
        self._is_graph = isinstance(runnable, Pregel)
        self._remembers = isinstance(runnable, RunnableWithMessageHistory) or bool(getattr(runnable, "checkpointer", 0))
        self._keys = _input_keys(runnable)
        self._text_key = next((key for key in _TEXT_KEYS if key in self._keys), next(iter(self._keys), None))
        if (
            "messages" not in self._keys
            and len({*self._keys} - {*_HISTORY_KEYS}) > 1
            and self._text_key not in _TEXT_KEYS
        ):
            raise InputError(
                f"system: which of its inputs ({', '.join(self._keys)}) takes the message? "
                "Call it `messages` or `input`, or wrap the runnable in a function of (message, session_id)."
            )
        has_place = "messages" in self._keys or isinstance(runnable, BaseLanguageModel)
        self.takes_history = has_place or (
            not (self._is_graph or self._remembers) and bool({*self._keys} & {*_HISTORY_KEYS})
        )
        self._histories: dict[str, list[BaseMessage]] = {}
        self._outputs: dict[str, Any] = {}

    async def reply(self, message: str | None, session: Session) -> Reply:
        history = self._histories.setdefault(session.id, convert_to_messages(session.history))
        config: RunnableConfig = {
            "configurable": session.variables | dict.fromkeys(("thread_id", "session_id"), session.id)
        }
        with apart():
            async with within(self._timeout):
                output = await self._runnable.ainvoke(self._input(message, history, session), config)
        self._outputs[session.id] = output
        if isinstance(output, dict) and "messages" in output:
            messages = convert_to_messages(output["messages"])
            reply = _reply(_unseen(messages, history), output)
            history[:] = messages
            return reply
        if isinstance(output, dict):
            output = output | {"reply": next((output[k] for k in ("reply", "output", "answer") if k in output), None)}
            output = output if output["reply"] is not None else self._outputs[session.id]
        reply = _reply([output], {}) if isinstance(output, BaseMessage) else as_reply(output)
        history += [*_said(message), AIMessage(reply.reply)]
        return reply

    async def close(self, session: Session) -> None:
        self._histories.pop(session.id, None)
        self._outputs.pop(session.id, None)

    def _input(self, message: str | None, history: list[BaseMessage], session: Session) -> Any:
        last = self._outputs.get(session.id)
        if self._remembers and isinstance(last, dict) and last.get("__interrupt__"):
            return Command(resume=message)
        messages = [*([] if self._remembers and session.id in self._outputs else history), *_said(message)]
        if isinstance(self._runnable, BaseLanguageModel):
            return messages
        if not self._keys:
            return message
        given = dict(last) if self._is_graph and not self._remembers and isinstance(last, dict) else {}
        given |= {key: value for key, value in session.variables.items() if key in self._keys and key not in given}
        if "messages" in self._keys:
            return given | {"messages": messages}
        earlier = {key: list(history) for key in _HISTORY_KEYS if key in self._keys and not self._is_graph}
        return given | ({} if self._remembers else earlier) | {self._text_key: message}


def _input_keys(runnable: Runnable[Any, Any]) -> list[str]:
    if isinstance(runnable, Pregel):
        channels = runnable.stream_channels_list
        return [channel for channel in channels if not channel.startswith("__")]
    return [key for key in runnable.get_input_jsonschema().get("properties", {}) if key != "root"]


def _said(message: str | None) -> list[BaseMessage]:
    return [] if message is None else [HumanMessage(message)]


def _unseen(messages: list[BaseMessage], history: list[BaseMessage]) -> list[BaseMessage]:
    """Those after the customer's last, less any that an interrupted run has shown already."""
    start = max((place + 1 for place, message in enumerate(messages) if message.type == "human"), default=0)
    seen = {message.id for message in history} - {None}
    return [message for message in messages[start:] if message.id not in seen]


def _reply(messages: list[BaseMessage], output: dict[str, Any]) -> Reply:
    said = [message for message in messages if isinstance(message, AIMessage)]
    results = {
        m.tool_call_id: returned(m.text, failed=m.status == "error") for m in messages if isinstance(m, ToolMessage)
    }
    calls = [{**call, **results.get(call["id"] or "", {})} for message in said for call in message.tool_calls]
    questions = [str(interrupt.value) for interrupt in output.get("__interrupt__", ())]
    flags = {key: output[key] for key in ("ended", "handover") if isinstance(output.get(key), bool)}
    texts = [*(str(message.text) for message in said if message.text), *questions]
    counted: list[Any] = [message.usage_metadata for message in said if message.usage_metadata]
    usage = {key: sum(each[key] for each in counted) for key in ("input_tokens", "output_tokens")}
    usage = usage | {"calls": len(counted)} if counted else {}
    return as_reply({"reply": texts, "tool_calls": calls, "usage": usage, **flags})
