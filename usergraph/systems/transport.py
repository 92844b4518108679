"""One HTTP request to a bot, sent at most once."""

import asyncio
import json
import re
from collections.abc import AsyncIterator
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import aiohttp

from usergraph.schema.errors import SetupError
from usergraph.support.secrets import hide_in_text
from usergraph.systems.bot import BotError, within
from usergraph.systems.connector import Request

MOST_BYTES = 10_000_000
_PAUSES = (0.5, 1.0, 2.0)
_LONGEST_PAUSE = 60
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1")


class Event(NamedTuple):
    name: str
    data: str


class Stream(list[Event]):
    """An answer that came as server-sent events."""


class Line:
    """One dialogue's way to the server, with cookies of its own."""

    def __init__(self, timeout: float) -> None:
        self._timeout, self._cookies = timeout, aiohttp.CookieJar(unsafe=True)

    async def send(self, request: Request) -> Any:
        """The answer's JSON, None if it is empty, or a `Stream`. A `SetupError` if the credentials are refused.

        It tries again only when the message cannot have been acted on: no connection was made, or the status was 429.
        """
        pauses, address = iter(_PAUSES), urlsplit(request.url)
        while True:
            try:
                async with within(self._timeout):
                    return await self._once(request, is_local=bool(_LOOPBACK.fullmatch(address.hostname or "")))
            except (aiohttp.ClientConnectorError, _Busy) as error:
                if (pause := next(pauses, None)) is None:
                    raise BotError(str(error) if isinstance(error, _Busy) else _unreachable(error)) from error
                await asyncio.sleep(max(pause, error.seconds if isinstance(error, _Busy) else 0))
            except aiohttp.ClientError as error:
                raise BotError(
                    f"The connection broke ({type(error).__name__}). The message was not sent again."
                ) from error

    async def _once(self, request: Request, *, is_local: bool) -> Any:
        # A kept connection may be closed by the server just as it is used, and then nobody knows what was delivered.
        session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(force_close=True),
            cookie_jar=self._cookies,
            timeout=aiohttp.ClientTimeout(),
            trust_env=not is_local,
        )
        # aiohttp would repeat a GET or PUT whose connection broke, and has no public switch for that.
        session._retry_connection = False
        options: dict[str, Any] = {"json": request.body, "headers": request.headers, "allow_redirects": False}
        async with session, session.request(request.method, request.url, **options) as response:
            if response.status < 300 and response.content_type == "text/event-stream":
                return Stream([event async for event in events(_lines(response))])
            text = "\n".join([line async for line in _lines(response)]).strip()
        _check_status(response, text)
        return parsed(text) if text else None


def _unreachable(error: aiohttp.ClientConnectorError) -> str:
    if isinstance(error, aiohttp.ClientSSLError) or not isinstance(error.os_error, ConnectionRefusedError):
        return str(error)
    return f"Cannot connect to {error.host}:{error.port}: nothing is listening there. Is the bot running?"


class _Busy(Exception):
    def __init__(self, retry_after: str) -> None:
        super().__init__("The bot kept answering HTTP 429, too many requests. Lower --concurrency.")
        self.seconds = min(int(retry_after), _LONGEST_PAUSE) if retry_after.isdecimal() else 0


class NotJson(str):
    """An answer that is bare text."""


def _check_status(response: aiohttp.ClientResponse, text: str) -> None:
    status = response.status
    if status in (401, 403):
        raise SetupError(f"The bot refused the credentials (HTTP {status}).")
    if status == 429:
        raise _Busy(response.headers.get("Retry-After", ""))
    if 300 <= status < 400:
        raise BotError(f"HTTP {status}: the bot has moved to {response.headers.get('Location')}. Use that URL.")
    if status >= 400:
        raise BotError(f"The bot answered HTTP {status}: {hide_in_text(text)[:200]}")


async def _lines(response: aiohttp.ClientResponse) -> AsyncIterator[str]:
    pending, size = bytearray(), 0
    async for chunk in response.content.iter_any():
        if (size := size + len(chunk)) > MOST_BYTES:
            raise BotError(f"The bot's answer is larger than the limit of {MOST_BYTES // 1_000_000} MB.")
        pending += chunk
        if b"\n" in chunk:
            *lines, pending = pending.split(b"\n")
            for line in lines:
                yield line.decode("utf-8-sig", "replace").removesuffix("\r")
    yield pending.decode("utf-8-sig", "replace")


async def events(lines: AsyncIterator[str]) -> AsyncIterator[Event]:
    """Up to the end of the stream, or to `[DONE]` or the event `done`, after which a server may keep it open."""
    name = "message"
    data: list[str] = []
    async for line in lines:
        field, _, value = line.partition(":")
        if field == "event":
            name = value.strip()
        elif field == "data":
            data.append(value.removeprefix(" "))
        elif not line:
            if data == ["[DONE]"]:
                return
            if data:
                yield Event(name, "\n".join(data))
            if name in ("done", "end"):
                return
            name, data = "message", []
    if data and data != ["[DONE]"]:
        yield Event(name, "\n".join(data))


def parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return NotJson(text)
