"""`ChatOpenAI` over aiohttp. OpenAI's own client takes more of the processor than all the rest of a call."""

import asyncio
import json
import os
from typing import Any, cast
from urllib.request import getproxies
from weakref import WeakKeyDictionary

import aiohttp
from langchain_core.messages import BaseMessage
from langchain_core.outputs import ChatResult
from langchain_openai import ChatOpenAI
from pydantic import Field, SecretStr

from usergraph.models.endpoint import OPENAI_URL
from usergraph.models.failures import GarbledError, StatusError

_MOST_BYTES = 10_000_000
_OWNERS = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}
_sessions: WeakKeyDictionary[asyncio.AbstractEventLoop, tuple[aiohttp.ClientSession, Any]] = WeakKeyDictionary()


class LeanChatOpenAI(ChatOpenAI):
    """A field of `extra_body` that is None is taken out of the request."""

    # Given these, ChatOpenAI builds no clients, which takes a quarter of a second.
    client: Any = Field(default="unused", exclude=True)
    async_client: Any = Field(default="unused", exclude=True)

    async def _agenerate(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        payload = self._get_request_payload(messages, stop=stop, **kwargs)
        payload |= payload.pop("extra_body", None) or {}
        url = f"{(self.openai_api_base or OPENAI_URL).rstrip('/')}/chat/completions"
        headers = {name: os.environ[variable] for name, variable in _OWNERS.items() if variable in os.environ}
        headers["Authorization"] = f"Bearer {cast(SecretStr, self.openai_api_key).get_secret_value()}"
        body, content = {key: value for key, value in payload.items() if value is not None}, bytearray()
        async with (await _session()).post(url, json=body, headers=headers, allow_redirects=False) as response:
            async for chunk in response.content.iter_any():
                content += chunk
                if len(content) > _MOST_BYTES:
                    raise GarbledError(f"The answer is larger than {_MOST_BYTES // 1_000_000} MB.")
        if response.status >= 300:
            raise StatusError(response.status, response.headers, _complaint(content))
        try:
            result = self._create_chat_result(json.loads(content))
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
            raise GarbledError(f"The answer is no chat completion: {_complaint(content)[:200]}") from error
        if not result.generations:
            raise GarbledError("The answer has no choices.")
        return result


def _complaint(content: bytearray) -> str:
    try:
        error = json.loads(content)["error"]
        return (
            f"{error['message']} {error.get('code') or error.get('type') or ''}"
            if isinstance(error, dict)
            else str(error)
        )
    except (ValueError, TypeError, KeyError, RecursionError):
        return content[:2000].decode(errors="replace")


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
