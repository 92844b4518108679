"""One dialogue's requests to a bot, and what they carry from one to the next."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from usergraph.systems.bot import BotError, Session
from usergraph.systems.http.answers import check_errors, check_pending, first_value_at, is_last_event, is_true
from usergraph.systems.http.connector import Connector, Request, is_socket
from usergraph.systems.http.history import History
from usergraph.systems.http.paths import is_given, search
from usergraph.systems.http.placeholders import names_in
from usergraph.systems.http.sockets import Socket
from usergraph.systems.http.streams import Stream, documents_of, excerpt
from usergraph.systems.http.tokens import TokenCache
from usergraph.systems.http.transport import HttpSession, UnauthorisedError

_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 1.0

Values = dict[str, Any]


class HttpConversation:
    """One dialogue's connection to a bot, with its cookies, WebSocket, history and `keep` values."""

    def __init__(
        self, connector: Connector, session: Session, tokens: TokenCache | None, *, sends_history: bool
    ) -> None:
        self._connector, self._session, self._tokens, self._sends_history = connector, session, tokens, sends_history
        self._http = HttpSession(connector.timeout)
        self._socket = Socket(connector, self._http)
        self._kept: Values = {f"kept.{name}": None for name in connector.keep}
        self.history = History(connector.history_item, session)

    async def request(self, request: Request, message: str | None = None) -> Any:
        """Fill in and send the request of `start`, `poll` or a hook, and return the parsed answer."""
        return await self._send_authorised(
            lambda given: self._http.send(self._connector.prepared(request, given)), message
        )

    async def say(self, message: str | None) -> Any:
        """Send `message` and return the parsed answer that holds the whole reply, polling if need be.

        Raises `BotError` if the answer reports an error, or its stream ends before `until` is true.
        """
        answer = await self._send_authorised(self._send_message, message)
        check_errors(answer, self._connector)
        self.note(answer)
        if poll := self._connector.poll:
            self._check_poll_url(poll, answer)
            self.note(answer := await self._poll_until_done(poll, message))
        elif isinstance(answer, Stream) and (until := self._connector.until) and not is_true(until, answer):
            raise BotError(f"The bot's stream ended before `{until}` was true. `usergraph ping` shows its events.")
        return answer

    def note(self, answer: Any) -> None:
        """Store the answer's session id in `session.issued`, and its `keep` values for later requests' `${kept.NAME}`.

        What the answer lacks keeps its old value. In a stream, the first id and the last `keep` value count.
        """
        if self._connector.session_id and isinstance(
            issued := first_value_at(self._connector.session_id, answer), str | int
        ):
            self._session.issued = issued
        for name, path in self._connector.keep.items():
            if values := [value for each in documents_of(answer) if (value := search(path, each)) is not None]:
                self._kept[f"kept.{name}"] = next(filter(is_given, reversed(values)), None)

    async def close(self) -> None:
        """Close the WebSocket, if one is open."""
        await self._socket.close()

    async def _send_message(self, given: Values) -> Any:
        """Send the message's request, filled from `given`, by HTTP or WebSocket, and return the answer."""
        connector = self._connector
        request = connector.prepared(
            connector, given | {"session_id": self._session.issued} if connector.session_id else given
        )
        if not is_socket(request.url):
            return await self._http.send(request, partial(is_last_event, connector=connector))
        first = connector.prepared(connector.start, given) if connector.start and not connector.start.url else None
        # A bot that opens speaks unasked.
        sent = request.model_copy(update={"body": None}) if given["message"] is None else request
        return await self._socket.exchange(sent, first)

    def _check_poll_url(self, poll: Request, answer: Any) -> None:
        """Raise `BotError` if the poll's path needs a value that no answer gave. One in its query may be empty."""
        for name in names_in(poll.url.partition("?")[0]):
            if name in self._kept and self._kept[name] is None:
                check_pending(answer, self._connector)
                key = name.removeprefix("kept.")
                raise BotError(
                    f"The bot's answer has nothing at `{self._connector.keep[key]}` (keep.{key}), "
                    f"which `poll` needs: {excerpt(documents_of(answer)[-1] if answer else answer)}"
                )

    async def _poll_until_done(self, poll: Request, message: str | None) -> Any:
        """The first answer to `poll` of which `until` is true. `BotError` on a reported error or a timeout.

        The pause between polls doubles, up to a second.
        """
        until, pause, answer = self._connector.until or "@", _FIRST_PAUSE, None
        try:
            async with asyncio.timeout(self._connector.timeout):
                while True:
                    check_errors(answer := await self.request(poll, message), self._connector)
                    if is_true(until, answer):
                        return answer
                    check_pending(answer, self._connector)
                    await asyncio.sleep(pause)
                    pause = min(2 * pause, _LONGEST_PAUSE)
        except TimeoutError:
            raise BotError(
                f"No reply within {self._connector.timeout:g} s (system.timeout): `{until}` was never true. "
                f"The last answer to `poll` was {excerpt(documents_of(answer)[-1] if answer else answer)}"
            ) from None

    async def _send_authorised(self, send: Callable[[Values], Awaitable[Any]], message: str | None) -> Any:
        """The result of `send`, called with the placeholders' values, including any token from `auth`.

        After a 401 the token is renewed and `send` is called again, once.
        """
        history = self.history.items() if self._sends_history else None
        given = self._session.given() | self._kept | {"message": message, "history": history}
        if not self._tokens or not self._connector.auth:
            return await send(given)
        asking = self._connector.prepared(self._connector.auth, given)
        token = await self._tokens.get(asking)
        try:
            return await send(given | {"token": token})
        except UnauthorisedError:
            return await send(given | {"token": await self._tokens.get(asking, refused=token)})
