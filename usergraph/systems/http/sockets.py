"""One dialogue's WebSocket."""

import asyncio
import json
from contextlib import AsyncExitStack, suppress
from typing import Any

import aiohttp

from usergraph.schema.errors import SetupError
from usergraph.systems.bot import BotError
from usergraph.systems.http.answers import ReplyPathError, has_text, is_last_event
from usergraph.systems.http.connector import Connector, Request
from usergraph.systems.http.exchanges import start_exchange
from usergraph.systems.http.streams import DONE, MOST_BYTES, TOO_LARGE, Event, Stream
from usergraph.systems.http.transport import HttpSession, broken_connection_error, check_status

_REFUSAL_CODES = (1008, 3000, 3003, 4401, 4403)
_CLOSING_SECONDS = 1
_NORMAL_CODES = (0, 1000)  # aiohttp gives 0 for a closing frame without a code.


class Socket:
    """One dialogue's WebSocket connection to the bot.

    Frames are read all the time, so that the server's pings are answered while the user thinks.
    """

    def __init__(self, connector: Connector, http: HttpSession) -> None:
        self._connector, self._http = connector, http
        self._frames: asyncio.Queue[Event | None] = asyncio.Queue()
        self._resources = AsyncExitStack()
        self._socket: aiohttp.ClientWebSocketResponse | None = None
        self._failure: Exception | None = None
        self._size = 0

    async def exchange(self, request: Request, first: Request | None) -> Stream:
        """Send `request.body` and return the reply's frames, after any that came late for the last turn.

        It connects if need be, and sends `first` on each new connection. A timeout or a break raises `BotError`.
        """
        late = [event for _ in range(self._frames.qsize()) if (event := self._frames.get_nowait())]
        exchange, stream = start_exchange(request), Stream(event for event in late if event.data != DONE)
        if self._failure:
            raise self._failure
        socket, bodies = self._socket, [request.body]
        if socket is None:
            await self.close()
            socket = await self._http.call_with_retries(lambda: self._connect(request))
            bodies.insert(0, first.body if first else None)
        exchange.status, exchange.answer = 101, stream
        try:
            async with asyncio.timeout(self._connector.timeout):
                for body in (body for body in bodies if body is not None):
                    await socket.send_str(body if isinstance(body, str) else json.dumps(body))
                await self._receive(stream)
        except TimeoutError:
            hint = " Frames came, but none where `reply` and `until` say. See `usergraph ping`." if stream else ""
            kind = BotError if any(has_text(event, self._connector) for event in stream) else ReplyPathError
            raise kind(f"No reply within {self._connector.timeout:g} s (system.timeout).{hint}") from None
        except (aiohttp.ClientError, ConnectionError) as error:
            raise self._failure or broken_connection_error(error) from error
        finally:
            exchange.lines, self._size = [event.data for event in stream], 0
        return stream

    async def close(self) -> None:
        await self._resources.aclose()

    async def _receive(self, stream: Stream) -> None:
        """Add frames to `stream` up to the reply's last or, with no `until`, up to a silence after some text.

        Raises if the socket failed, or was closed before any frame came.
        """
        loop, silent_at, late = asyncio.get_running_loop(), None, len(stream)
        while True:
            try:
                async with asyncio.timeout_at(silent_at):
                    event = await self._frames.get()
            except TimeoutError:
                return
            if event is None and (self._failure or len(stream) == late):
                raise self._failure or BotError("The bot closed the WebSocket. The message was not sent again.")
            if event is None or event.data == DONE:
                return
            stream.append(event)
            if is_last_event(event, self._connector):
                return
            # A heartbeat or "typing" neither starts the silence nor breaks it.
            if not self._connector.until and has_text(event, self._connector):
                silent_at = loop.time() + self._connector.quiet

    async def _connect(self, request: Request) -> aiohttp.ClientWebSocketResponse:
        """Open the WebSocket, start the task that reads it, and return it. A failed handshake raises."""
        redirects = aiohttp.TraceConfig()
        redirects.on_request_redirect.append(_refuse_redirect)
        client = await self._resources.enter_async_context(self._http.client(request.url, trace_configs=[redirects]))
        options: dict[str, Any] = {"headers": request.headers, "max_msg_size": MOST_BYTES}
        try:
            socket: aiohttp.ClientWebSocketResponse = await client.ws_connect(request.url, **options)
        except aiohttp.WSServerHandshakeError as error:
            check_status(error.status, error.headers or {}, "no WebSocket is there.")
            raise BotError(f"The bot answered HTTP {error.status}, and opened no WebSocket.") from error
        self._socket = socket
        self._resources.push_async_callback(_close_socket, socket, asyncio.create_task(self._read_frames(socket)))
        return socket

    async def _read_frames(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        """Queue each frame as an event until the socket closes, and then queue None.

        Too much data or an abnormal close is stored in `_failure`, and not raised.
        """
        async for frame in socket:
            is_error = frame.type is aiohttp.WSMsgType.ERROR
            self._size += 0 if is_error else len(frame.data.encode() if isinstance(frame.data, str) else frame.data) + 2
            if self._size > MOST_BYTES or (is_error and getattr(frame.data, "code", None) == 1009):
                self._failure = BotError(TOO_LARGE)
                break
            if not is_error:
                text = frame.data if isinstance(frame.data, str) else frame.data.decode(errors="replace")
                self._frames.put_nowait(Event("message", text))
        else:
            if (code := socket.close_code) in _REFUSAL_CODES:
                self._failure = SetupError(f"The bot refused the credentials (WebSocket code {code}).")
            elif code not in _NORMAL_CODES:
                self._failure = BotError(f"The WebSocket broke (code {code}). The message was not sent again.")
        self._socket = None
        self._frames.put_nowait(None)


async def _close_socket(socket: aiohttp.ClientWebSocketResponse, reader: asyncio.Task[None]) -> None:
    """Close the socket, waiting a second at most, and cancel the task that reads it.

    aiohttp's own limit on closing starts anew with each frame, so a server's heartbeats could hold it for ever.
    """
    with suppress(aiohttp.ClientError, ConnectionError, TimeoutError):
        await asyncio.wait_for(socket.close(), _CLOSING_SECONDS)
    reader.cancel()
    await asyncio.wait([reader])


async def _refuse_redirect(_client: Any, _context: Any, redirect: aiohttp.TraceRequestRedirectParams) -> None:
    """Raise `BotError` for a redirect of the WebSocket's handshake.

    aiohttp has no switch for that, and would take the bot's headers to the other server.
    """
    check_status(redirect.response.status, redirect.response.headers, "")
