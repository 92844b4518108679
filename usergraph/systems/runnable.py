"""A LangChain runnable as the bot."""

from collections.abc import Sequence
from typing import Any

from langchain_core.language_models import BaseLanguageModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, convert_to_messages
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.runnables.history import RunnableWithMessageHistory
from pydantic import PositiveFloat

from usergraph.schema.errors import InputError
from usergraph.support.callbacks import outside_our_graph
from usergraph.systems.bot import Bot, BotReply, Session, as_reply, reply_timeout
from usergraph.systems.messages import calls_in, texts_of, usage_of, with_results

_TEXT_KEYS = ("input", "message", "question", "query", "text")
_HISTORY_KEYS = ("history", "chat_history")


class RunnableBot(Bot):
    """A runnable as the bot. One with no memory is handed the dialogue so far, if it has an input for that."""

    takes_tools, acts_by_tools = True, False

    def __init__(self, runnable: Runnable[Any, Any], /, opens: bool = False, timeout: PositiveFloat = 120) -> None:
        """Inspect the runnable's inputs. Raises `InputError` if it is unclear which one takes the message."""
        self._runnable, self._timeout, self.opens = runnable, timeout, opens
        self._remembers = isinstance(runnable, RunnableWithMessageHistory) or bool(getattr(runnable, "checkpointer", 0))
        self._keys = [key for key in runnable.get_input_jsonschema().get("properties", {}) if key != "root"]
        self._text_key = text_key_of(self._keys)
        has_place = "messages" in self._keys or isinstance(runnable, BaseLanguageModel)
        self.takes_history = has_place or (not self._remembers and bool({*self._keys} & {*_HISTORY_KEYS}))
        self._histories: dict[str, list[BaseMessage]] = {}

    async def reply(self, message: str | None, session: Session) -> BotReply:
        """The runnable's reply to `message`. The session's history is updated. `BotError` on a timeout."""
        is_known = self._remembers and session.id in self._histories
        history = self._histories.setdefault(session.id, convert_to_messages(session.history))
        said: list[BaseMessage] = [] if message is None else [HumanMessage(message)]
        given = self._build_input(message, [*([] if is_known else history), *said], history, session)
        config: RunnableConfig = {
            "configurable": session.variables | dict.fromkeys(("thread_id", "session_id"), session.id)
        }
        with outside_our_graph():
            async with reply_timeout(self._timeout):
                output = await self._runnable.ainvoke(given, config)
        reply = reply_from_output(output)
        has_all = isinstance(output, dict) and "messages" in output
        history[:] = convert_to_messages(output["messages"]) if has_all else [*history, *said, AIMessage(reply.reply)]
        return reply

    async def close(self, session: Session) -> None:
        """Drop the session's message history."""
        self._histories.pop(session.id, None)

    def _build_input(
        self, message: str | None, messages: list[BaseMessage], history: list[BaseMessage], session: Session
    ) -> Any:
        """The runnable's input: `messages` for a language model, the text if it has no keys, or else a dict.

        The dict has the goal's variables that are inputs, with `messages`, or with the text and any history.
        """
        if isinstance(self._runnable, BaseLanguageModel):
            return messages
        if not self._keys:
            return message
        given: dict[Any, Any] = {key: value for key, value in session.variables.items() if key in self._keys}
        if "messages" in self._keys:
            return given | {"messages": messages}
        earlier = {key: list(history) for key in _HISTORY_KEYS if key in self._keys and not self._remembers}
        return given | earlier | {self._text_key: message}


def text_key_of(keys: Sequence[str]) -> str | None:
    """The input key that takes the message's text: the first of `_TEXT_KEYS` in `keys`, or else the first key, or None.

    Raises `InputError` if there is neither such a key nor `messages`, and several keys besides the history's.
    """
    key = next((key for key in _TEXT_KEYS if key in keys), next(iter(keys), None))
    if "messages" not in keys and len({*keys} - {*_HISTORY_KEYS}) > 1 and key not in _TEXT_KEYS:
        raise InputError(
            f"system: which of its inputs ({', '.join(keys)}) takes the message? "
            "Call it `messages` or `input`, or wrap the runnable in a function of (message, session_id)."
        )
    return key


def reply_from_output(output: Any) -> BotReply:
    """The reply in a runnable's output: the assistant's messages after the customer's last, with their calls and usage.

    Output without messages goes to `as_reply`, with a dict's `reply`, `output` or `answer` as the text.
    """
    fields = output if isinstance(output, dict) else {}
    if not ("messages" in fields or isinstance(output, BaseMessage)):
        text = next((fields[key] for key in ("reply", "output", "answer") if key in fields), None)
        return as_reply(output if text is None else fields | {"reply": text})
    messages = convert_to_messages(fields.get("messages", [output]))
    new = messages[max((place + 1 for place, each in enumerate(messages) if each.type == "human"), default=0) :]
    flags = {key: fields[key] for key in ("ended", "handover") if isinstance(fields.get(key), bool)}
    calls = with_results(calls_in(new), new)
    return as_reply({"reply": texts_of(new), "tool_calls": calls, "usage": usage_of(new), **flags})
