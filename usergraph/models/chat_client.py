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

from usergraph.models.complaints import ErrorDetails
from usergraph.models.endings import ending_of
from usergraph.models.endpoint import OPENAI_URL
from usergraph.models.failures import GarbledError, StatusError
from usergraph.support.callbacks import is_unobserved

_MOST_BYTES = 10_000_000
_ACCOUNT_HEADER_VARIABLES = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}
_MAX_TOKENS_RENAME = {"max_tokens": "max_completion_tokens"}
_sessions: WeakKeyDictionary[asyncio.AbstractEventLoop, tuple[aiohttp.ClientSession, Any]] = WeakKeyDictionary()


class LeanChatOpenAI(ChatOpenAI):
    """A `ChatOpenAI` that sends its asynchronous requests with aiohttp.

    A field of `extra_body` that is None is taken out of the request. An error inside an HTTP 200 is raised like any
    other, and so is an answer whose finish reason is an error.
    """

    # Given these, ChatOpenAI builds no clients, which takes a quarter of a second.
    client: Any = Field(default="unused", exclude=True)
    async_client: Any = Field(default="unused", exclude=True)
    # Copies of the model share this, so that each does not have to find out for itself.
    _new_names: dict[str, str] = PrivateAttr(default_factory=dict)

    async def ainvoke(
        self, input: LanguageModelInput, config: RunnableConfig | None = None, **kwargs: Any
    ) -> AIMessage:
        """The model's answer. With no config, cache or callback handler, it skips LangChain's callbacks, for speed."""
        if config or get_llm_cache() or not is_unobserved():
            return await super().ainvoke(input, config, **kwargs)
        result = await self._agenerate(self._convert_input(input).to_messages(), **kwargs)
        generation = result.generations[0]
        generation.message.response_metadata |= (result.llm_output or {}) | (generation.generation_info or {})
        return cast(AIMessage, generation.message)

    async def _agenerate(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        """The server's completion of `messages`.

        If the server refuses `max_tokens`, the request is sent again with `max_completion_tokens`, as later ones are.
        """
        payload = self._get_request_payload(messages, stop=stop, **kwargs)
        payload |= payload.pop("extra_body", None) or {}
        try:
            return await self._post(_with_renamed_fields(payload, self._new_names))
        except StatusError as error:
            if payload.get("max_tokens") is None or not _wants_max_completion_tokens(error):
                raise
        result = await self._post(_with_renamed_fields(payload, _MAX_TOKENS_RENAME))
        self._new_names.update(_MAX_TOKENS_RENAME)
        return result

    async def _post(self, payload: dict[str, Any]) -> ChatResult:
        """POST `payload`, without its None fields, to `/chat/completions`, and return the parsed completion.

        Raises `StatusError` for a status of 300 or more or an `error` in the body, and `GarbledError` for an answer
        that is over 10 MB, is not a completion, has no choices or finished with an error.
        """
        url = f"{(self.openai_api_base or OPENAI_URL).rstrip('/')}/chat/completions"
        headers = {
            name: os.environ[variable] for name, variable in _ACCOUNT_HEADER_VARIABLES.items() if variable in os.environ
        }
        headers["Authorization"] = f"Bearer {cast(SecretStr, self.openai_api_key).get_secret_value()}"
        body, content = {key: value for key, value in payload.items() if value is not None}, bytearray()
        async with (await _shared_session()).post(url, json=body, headers=headers, allow_redirects=False) as response:
            async for chunk in response.content.iter_any():
                content += chunk
                if len(content) > _MOST_BYTES:
                    raise GarbledError(f"The answer is larger than {_MOST_BYTES // 1_000_000} MB.")
        answer = None
        with suppress(ValueError, RecursionError):
            answer = json.loads(content)
        if (fault := _error_in(answer)) or response.status >= 300:
            raise StatusError(response.status, response.headers, _error_text(fault, content), fault or answer)
        try:
            result = self._create_chat_result(cast(dict[str, Any], answer))
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
            raise GarbledError(f"The answer is no chat completion: {_error_text(None, content)[:200]}") from error
        if not result.generations:
            raise GarbledError("The answer has no choices.")
        ending_of(result.generations[0].generation_info or {})
        return result


def _with_renamed_fields(payload: dict[str, Any], names: dict[str, str]) -> dict[str, Any]:
    """`payload` with new names for some fields. A field that already has the new name wins."""
    kept = {key: value for key, value in payload.items() if key not in names}
    return {new: payload[old] for old, new in names.items() if old in payload} | kept


def _wants_max_completion_tokens(error: StatusError) -> bool:
    """Whether the server refuses `max_tokens` for its newer name, as OpenAI's reasoning models do on any host."""
    complaint = ErrorDetails.of(error)
    is_unsupported = "unsupported_parameter" in complaint.codes and "max_tokens" in complaint.values("param")
    return complaint.status == 400 and (is_unsupported or _MAX_TOKENS_RENAME["max_tokens"] in str(error))


def _error_in(answer: Any) -> Any:
    """The answer's `error`, or else its first choice's, where a router puts one from mid-answer. None if neither."""
    with suppress(AttributeError, TypeError, LookupError):
        return answer.get("error") or answer["choices"][0]["error"]
    return None


def _error_text(error: Any, content: bytearray) -> str:
    """The error's message and code, or the error as text, or without an error the first 2,000 bytes of the body."""
    if isinstance(error, dict) and "message" in error:
        return f"{error['message']} {error.get('code') or error.get('type') or ''}"
    return str(error) if error else content[:2000].decode(errors="replace")


async def _shared_session() -> aiohttp.ClientSession:
    """The running event loop's HTTP session, which is made on first use and closed when the loop ends."""

    async def hold_session_open() -> Any:
        """Yield a new session, and close and forget it when this generator is closed, which a loop does as it ends."""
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
        keeper = hold_session_open()
        _sessions[loop] = await anext(keeper), keeper
    return _sessions[loop][0]
