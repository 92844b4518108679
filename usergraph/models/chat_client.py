"""`ChatOpenAI` over aiohttp. OpenAI's own client takes more of the processor than all the rest of a call."""

import asyncio
import json
import os
from contextlib import suppress
from typing import Any, cast
from urllib.request import getproxies
from weakref import WeakKeyDictionary

import aiohttp
from langchain_core.globals import get_llm_cache
from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatResult
from langchain_core.runnables import RunnableConfig
from langchain_openai import ChatOpenAI
from pydantic import Field, PrivateAttr, SecretStr

from usergraph.models.complaints import Complaint
from usergraph.models.endings import ending_of
from usergraph.models.endpoint import OPENAI_URL
from usergraph.models.failures import GarbledError, StatusError
from usergraph.support.callbacks import is_unobserved

_MOST_BYTES = 10_000_000
_OWNERS = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}
_NEW_LIMIT = {"max_tokens": "max_completion_tokens"}
_sessions: WeakKeyDictionary[asyncio.AbstractEventLoop, tuple[aiohttp.ClientSession, Any]] = WeakKeyDictionary()


class LeanChatOpenAI(ChatOpenAI):
    """A field of `extra_body` that is None is taken out of the request.

    An error inside an HTTP 200 is raised like any other, and so is an answer whose finish reason is an error.
    """

    # Given these, ChatOpenAI builds no clients, which takes a quarter of a second.
    client: Any = Field(default="unused", exclude=True)
    async_client: Any = Field(default="unused", exclude=True)
    # Copies of the model share this, so that each does not have to find out for itself.
    _new_names: dict[str, str] = PrivateAttr(default_factory=dict)

    async def ainvoke(
        self, input: LanguageModelInput, config: RunnableConfig | None = None, **kwargs: Any
    ) -> AIMessage:
        """The model's answer. With nobody listening and no cache, it skips LangChain's callbacks."""
        if config or get_llm_cache() or not is_unobserved():
            return await super().ainvoke(input, config, **kwargs)
        result = await self._agenerate(self._convert_input(input).to_messages(), **kwargs)
        generation = result.generations[0]
        generation.message.response_metadata |= (result.llm_output or {}) | (generation.generation_info or {})
        return cast(AIMessage, generation.message)

    async def _agenerate(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        payload = self._get_request_payload(messages, stop=stop, **kwargs)
        payload |= payload.pop("extra_body", None) or {}
        try:
            return await self._post(_renamed(payload, self._new_names))
        except StatusError as error:
            if payload.get("max_tokens") is None or not _wants_new_limit(error):
                raise
        result = await self._post(_renamed(payload, _NEW_LIMIT))
        self._new_names.update(_NEW_LIMIT)
        return result

    async def _post(self, payload: dict[str, Any]) -> ChatResult:
        url = f"{(self.openai_api_base or OPENAI_URL).rstrip('/')}/chat/completions"
        headers = {name: os.environ[variable] for name, variable in _OWNERS.items() if variable in os.environ}
        headers["Authorization"] = f"Bearer {cast(SecretStr, self.openai_api_key).get_secret_value()}"
        body, content = {key: value for key, value in payload.items() if value is not None}, bytearray()
        async with (await _session()).post(url, json=body, headers=headers, allow_redirects=False) as response:
            async for chunk in response.content.iter_any():
                content += chunk
                if len(content) > _MOST_BYTES:
                    raise GarbledError(f"The answer is larger than {_MOST_BYTES // 1_000_000} MB.")
        answer = None
        with suppress(ValueError, RecursionError):
            answer = json.loads(content)
        if (fault := _error_in(answer)) or response.status >= 300:
            raise StatusError(response.status, response.headers, _described(fault, content), fault or answer)
        try:
            result = self._create_chat_result(cast(dict[str, Any], answer))
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
            raise GarbledError(f"The answer is no chat completion: {_described(None, content)[:200]}") from error
        if not result.generations:
            raise GarbledError("The answer has no choices.")
        ending_of(result.generations[0].generation_info or {})
        return result


def _renamed(payload: dict[str, Any], names: dict[str, str]) -> dict[str, Any]:
    """`payload` with new names for some fields. A field that already has the new name wins."""
    kept = {key: value for key, value in payload.items() if key not in names}
    return {new: payload[old] for old, new in names.items() if old in payload} | kept


def _wants_new_limit(error: StatusError) -> bool:
    """Whether the server refuses `max_tokens` for its newer name, as OpenAI's reasoning models do on any host."""
    complaint = Complaint.of(error)
    is_unsupported = "unsupported_parameter" in complaint.codes and "max_tokens" in complaint.values("param")
    return complaint.status == 400 and (is_unsupported or _NEW_LIMIT["max_tokens"] in str(error))


def _error_in(answer: Any) -> Any:
    """The answer's `error`, or else its first choice's, where a router puts one that came in mid-answer."""
    with suppress(AttributeError, TypeError, LookupError):
        return answer.get("error") or answer["choices"][0]["error"]
    return None


def _described(error: Any, content: bytearray) -> str:
    if isinstance(error, dict) and "message" in error:
        return f"{error['message']} {error.get('code') or error.get('type') or ''}"
    return str(error) if error else content[:2000].decode(errors="replace")


async def _session() -> aiohttp.ClientSession:
    """One for each event loop. A loop closes its async generators as it ends, and with this one the session."""

    async def kept_open() -> Any:
        options: dict[str, Any] = {"timeout": aiohttp.ClientTimeout(), "cookie_jar": aiohttp.DummyCookieJar()}
        is_proxied = bool(getproxies().keys() & {"http", "https"})
        try:
            async with aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0), trust_env=is_proxied, **options
            ) as made:
                yield made
        finally:
            _sessions.pop(loop, None)

    if (loop := asyncio.get_running_loop()) not in _sessions:
        keeper = kept_open()
        _sessions[loop] = await anext(keeper), keeper
    return _sessions[loop][0]
