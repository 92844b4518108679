"""HTTP requests to a bot, each acted on at most once."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from typing import Any, TypeVar
from urllib.parse import urlsplit

import aiohttp

from usergraph.schema.errors import SetupError
from usergraph.support.secret_names import hide_in_url
from usergraph.systems.bot import BotError, reply_timeout
from usergraph.systems.http.connector import Request
from usergraph.systems.http.exchanges import HttpExchange, start_exchange
from usergraph.systems.http.streams import Event, Stream, decode_lines, excerpt, parse_body, parse_events

_PAUSES = (0.5, 1.0, 2.0)
_LONGEST_PAUSE = 60
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1")
_STREAM_TYPE = re.compile(r"event-stream|ndjson|json-?l|stream\+json")
T = TypeVar("T")


class UnauthorisedError(SetupError):
    """HTTP 401: the server turned a request away for its credentials, so it has not acted on it."""


class _RateLimited(Exception):
    """HTTP 429: the server turned a request away, and may have asked for a wait."""

    def __init__(self, retry_after: str) -> None:
        """Set `seconds` from the Retry-After header: at most 60, and 0 if it is not a whole number."""
        super().__init__("The bot kept answering HTTP 429, too many requests. Lower --concurrency.")
        self.seconds = min(int(retry_after), _LONGEST_PAUSE) if retry_after.isdecimal() else 0


class HttpSession:
    """One dialogue's requests, with cookies of their own."""

    def __init__(self, timeout: float) -> None:
        self._timeout, self._cookies = timeout, aiohttp.CookieJar(unsafe=True)

    async def send(self, request: Request, is_last: Callable[[Event], bool] = lambda _: False) -> Any:
        """Send `request` and return the answer: JSON, None if it is empty, `NotJson`, or a `Stream`.

        A stream is read up to the event that `is_last`. A failure raises `BotError` or `SetupError`.
        """
        return await self.call_with_retries(lambda: self._send_once(request, is_last))

    async def call_with_retries(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """The result of `attempt`, which is retried up to three times if it could not connect or got a 429.

        Only then is it certain that nothing was acted on. A timeout or a network failure raises `BotError`, and an
        unusable URL `SetupError`.
        """
        pauses = iter(_PAUSES)
        while True:
            try:
                async with reply_timeout(self._timeout):
                    return await attempt()
            except (aiohttp.ClientConnectorError, _RateLimited) as error:
                if (pause := next(pauses, None)) is None:
                    raise BotError(
                        str(error) if isinstance(error, _RateLimited) else _describe_connect_error(error)
                    ) from error
                await asyncio.sleep(max(pause, error.seconds if isinstance(error, _RateLimited) else 0))
            except (aiohttp.InvalidURL, aiohttp.NonHttpUrlClientError) as error:
                raise SetupError(f"The connector gave a URL that cannot be used: {excerpt(str(error))}") from error
            except aiohttp.ClientError as error:
                raise broken_connection_error(error) from error

    def client(self, url: str, **options: Any) -> aiohttp.ClientSession:
        """A new aiohttp client with this dialogue's cookies, which neither reuses a connection nor retries.

        A kept connection may be closed just as it is used, and then nobody knows whether the message arrived.
        """
        client = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(force_close=True),
            cookie_jar=self._cookies,
            timeout=aiohttp.ClientTimeout(),
            trust_env=not _LOOPBACK.fullmatch(urlsplit(url).hostname or ""),
            **options,
        )
        # aiohttp would repeat a GET or PUT whose connection broke, and has no public switch for that.
        client._retry_connection = False
        return client

    async def _send_once(self, request: Request, is_last: Callable[[Event], bool]) -> Any:
        """Send `request` once, record the exchange and return the parsed answer. A status from 300 up raises."""
        exchange, stream = start_exchange(request), Stream()
        options: dict[str, Any] = {"json": request.body, "data": request.form, "headers": request.headers}
        async with (
            self.client(request.url) as client,
            client.request(request.method, request.url, allow_redirects=False, **options) as response,
        ):
            exchange.status, exchange.content_type = response.status, response.content_type
            is_stream = response.status < 300 and _STREAM_TYPE.search(response.content_type)
            if is_stream:
                async for event in parse_events(_recorded_lines(response, exchange)):
                    stream.append(event)
                    if is_last(event):
                        break
            else:
                async for _ in _recorded_lines(response, exchange):
                    pass
        check_status(response.status, response.headers, exchange.text)
        has_only_fields = all(re.match(r"(?:data|event|id|retry|):|\s*$", line) for line in exchange.lines)
        exchange.answer = stream if is_stream and (stream or has_only_fields) else await parse_body(exchange.text)
        return exchange.answer


async def _recorded_lines(response: aiohttp.ClientResponse, exchange: HttpExchange) -> AsyncIterator[str]:
    """Yield the response's lines, and append each to `exchange.lines`."""
    async for line in decode_lines(response.content.iter_any(), response.charset or "utf-8"):
        exchange.lines.append(line)
        yield line


def check_status(status: int, headers: Mapping[str, str], text: str) -> None:
    """Raise for a status from 300 up: `SetupError` for 401 and 403, `_RateLimited` for 429, or else `BotError`."""
    if status in (401, 403):
        raise (UnauthorisedError if status == 401 else SetupError)(f"The bot refused the credentials (HTTP {status}).")
    if status == 429:
        raise _RateLimited(headers.get("Retry-After", ""))
    if 300 <= status < 400:
        location = hide_in_url(headers.get("Location", "a URL that it does not name"))
        raise BotError(f"HTTP {status}: the bot has moved to {location}. Use that URL.")
    if status >= 400:
        raise BotError(f"The bot answered HTTP {status}: {excerpt(text.strip())}")


def broken_connection_error(error: BaseException) -> BotError:
    """The `BotError`, not raised, that says the connection broke and the message was not sent again."""
    return BotError(f"The connection broke ({type(error).__name__}). The message was not sent again.")


def _describe_connect_error(error: aiohttp.ClientConnectorError) -> str:
    """The message for a failure to connect, which asks whether the bot is running if the connection was refused."""
    if isinstance(error, aiohttp.ClientSSLError) or not isinstance(error.os_error, ConnectionRefusedError):
        return str(error)
    return f"Cannot connect to {error.host}:{error.port}: nothing is listening there. Is the bot running?"
