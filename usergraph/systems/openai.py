"""`--system openai:NAME`: a chat model at an OpenAI-compatible endpoint, with a prompt and an environment's tools."""

import asyncio
import json
import math
from functools import partial
from pathlib import Path
from typing import Any

import aiohttp
from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    HumanMessage,
    SystemMessage,
    ToolMessage,
    convert_to_messages,
)
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat

from usergraph.environments.instance import EnvironmentInstance
from usergraph.files.documents import read_text
from usergraph.language.actions import is_handover_tool
from usergraph.models.chat_client import LeanChatOpenAI
from usergraph.models.endpoint import endpoint
from usergraph.models.failures import failure_of
from usergraph.models.options import without_none
from usergraph.models.retries import RetryLimiter
from usergraph.schema.errors import InputError, SetupError, SimulatorError
from usergraph.support.callbacks import outside_our_graph
from usergraph.support.threads import run_in_thread
from usergraph.systems.bot import Bot, BotError, BotReply, Session, as_reply
from usergraph.systems.messages import usage_of
from usergraph.transcripts.tool_calls import has_failed

MOST_STEPS = 25
# With these, the server says that it has not acted. After any other it may have, since it may be an agent itself.
_RETRYABLE_STATUSES = (429, 503, 529)


class OpenAIBot(Bot):
    """A chat model as the bot. It is called until it answers without a tool call.

    A failure of its provider is a `SetupError`, so it does not count against the bot.
    """

    may_be_copied = takes_history = takes_tools = True
    acts_by_tools = False

    def __init__(
        self,
        name: str,
        /,
        prompt: str | None = None,
        prompt_file: str | None = None,
        base_url: str | None = None,
        api_key_env: str = "OPENAI_API_KEY",
        temperature: NonNegativeFloat | None = None,
        extra_body: dict[str, Any] | None = None,
        opens: bool = False,
        timeout: PositiveFloat = 120,
        retries: NonNegativeInt = 5,
    ) -> None:
        """Set up the client. Raises `InputError` for two prompts, a bad URL or a missing API key."""
        if prompt and prompt_file:
            raise InputError("Give system.prompt or system.prompt_file, not both.")
        if prompt_file:
            prompt, self.files = read_text(Path(prompt_file).expanduser()), (prompt_file,)
        base_url, key, _ = endpoint(base_url, api_key_env, "system")
        options: dict[str, Any] = {"model": name, "base_url": base_url, "api_key": key or "none"}
        self._llm = LeanChatOpenAI(**options, use_responses_api=False)
        self._body = without_none(temperature=temperature) | (extra_body or {})
        self._system_messages = [SystemMessage(prompt)] if prompt else []
        self._timeout, self.opens, self._limiter = timeout, opens, RetryLimiter(math.inf, retries)
        self._limiter.part = "system"
        self._histories: dict[str, list[BaseMessage]] = {}

    async def reply(self, message: str | None, session: Session) -> BotReply:
        """The model's reply to `message`, after running the environment's tools that it calls.

        It has the text of all the model's answers, but only the tool calls that were not run: the environment logs the
        others. The session's history is extended. Raises `BotError` if it still calls tools after `MOST_STEPS` answers.
        """
        history = self._histories.setdefault(
            session.id, [*self._system_messages, *convert_to_messages(session.history)]
        )
        history += [] if message is None else [HumanMessage(message)]
        instance = session.environment if session.environment and session.environment.toolkit.tools_of_bot else None
        answers = [await self._complete(history, instance)]
        while instance and (calls := _tool_calls_of(answers[-1])):
            if len(answers) == MOST_STEPS:
                raise BotError(f"The bot called its tools {MOST_STEPS} times over, and gave no reply.")
            history += [answers[-1], *[await run_in_thread(partial(_run_tool_call, call, instance)) for call in calls]]
            answers.append(await self._complete(history, instance))
        history.append(AIMessage(_text_of(answers[-1])))
        unrun = [{**call, **({} if _text_of(answers[-1]) else {"ran": False})} for call in _tool_calls_of(answers[-1])]
        made = instance.calls_of_turn() if instance else []
        is_handover = any(is_handover_tool(call["name"]) and not has_failed(call) for call in made)
        said = list(filter(None, map(_text_of, answers)))
        return as_reply({"reply": said, "tool_calls": unrun, "usage": usage_of(answers), "handover": is_handover})

    async def close(self, session: Session) -> None:
        """Drop the session's message history."""
        self._histories.pop(session.id, None)

    async def _complete(self, history: list[BaseMessage], instance: EnvironmentInstance | None) -> AIMessage:
        """The model's next message, with the environment's tools on offer. `SetupError` if the provider fails."""
        tools = instance.toolkit.tools_of_bot.values() if instance else ()
        declared = [{"type": "function", "function": tool.declaration()} for tool in tools]
        try:
            answer = await self._limiter.call(
                partial(self._attempt, history, self._body | without_none(tools=declared or None))
            )
        except SimulatorError as error:
            answer = str(error)
        if isinstance(answer, str):
            raise SetupError(f"The bot's provider failed. {answer}")
        return answer

    async def _attempt(self, history: list[BaseMessage], body: dict[str, Any]) -> AIMessage | str:
        """The model's message from one request, or a string that says why there is none.

        Only a failure to connect, or HTTP 429, 503 or 529, is raised, so that it is retried.
        """
        try:
            with outside_our_graph():
                return await asyncio.wait_for(self._llm.ainvoke(history, extra_body=body), self._timeout)
        except TimeoutError:
            return f"No reply within {self._timeout:g} s (system.timeout)."
        except Exception as error:
            if (
                isinstance(error, aiohttp.ClientConnectorError)
                or getattr(error, "status_code", 0) in _RETRYABLE_STATUSES
            ):
                raise
            return failure_of(error, "system").message


def _text_of(answer: AIMessage) -> str:
    """The message's text, or else its refusal, or else ""."""
    return str(answer.text) or answer.additional_kwargs.get("refusal") or ""


def _tool_calls_of(answer: AIMessage) -> list[dict[str, Any]]:
    """The message's tool calls as `{id, name, args}`, including those with invalid JSON, which the tool refuses."""
    calls: list[Any] = [*answer.tool_calls, *answer.invalid_tool_calls]
    return [{"id": call["id"] or "", "name": call["name"] or "", "args": call["args"]} for call in calls]


def _run_tool_call(call: dict[str, Any], instance: EnvironmentInstance) -> ToolMessage:
    """Run the call on the environment, and return its result or error as a tool message."""
    outcome = instance.call("system", call["name"], call["args"])
    result = f"Error: {outcome['error']}" if "error" in outcome else outcome["result"]
    text = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
    return ToolMessage(text, tool_call_id=call["id"])
