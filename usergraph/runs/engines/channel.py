"""Calls in both directions between two of our processes, as lines of JSON."""

import asyncio
import json
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import count
from typing import Any

from usergraph.schema.errors import SetupError
from usergraph.support.secrets import describe_error
from usergraph.systems.bot import BotError

Handler = Callable[..., Awaitable[Any]]


class WorkerLost(Exception):
    """The process at the other end of a channel has gone."""

    pass


class Channel:
    """One end of a socket over which two processes call each other. `handler` answers the other side's calls."""

    def __init__(self, connection: socket.socket, handler: Handler) -> None:
        self._connection, self._handler, self._numbers = connection, handler, count()
        self._awaited: dict[int, asyncio.Future[Any]] = {}
        self._serving = set[asyncio.Task[None]]()
        self.is_lost = False

    async def open(self) -> asyncio.Task[None]:
        """Start listening, and return the listening task, which ends when the other side has gone."""
        reader, self._writer = await asyncio.open_connection(sock=self._connection, limit=2**31)
        return asyncio.create_task(self._listen(reader))

    async def call(self, *arguments: Any) -> Any:
        """What the other side's handler returns for `arguments`.

        Raises `WorkerLost` if that side has gone, `SetupError` if the handler raised one, and `BotError` for any other
        error of the handler's.
        """
        if self.is_lost:
            raise WorkerLost
        self._awaited[number := next(self._numbers)] = answer = asyncio.get_running_loop().create_future()
        self._send("call", number, arguments)
        return await answer

    def tell(self, *arguments: Any) -> None:
        """Call the other side's handler without waiting for its result."""
        self._send("call", next(self._numbers), arguments)

    async def _listen(self, reader: asyncio.StreamReader) -> None:
        """Handle messages until the connection ends, then cancel the calls being served and fail the awaited ones.

        Those get `WorkerLost`, and `is_lost` is set.
        """
        try:
            with suppress(ConnectionError):
                while (line := await reader.readline()).endswith(b"\n"):
                    self._receive(*json.loads(line))
        finally:
            self.is_lost = True
            self._writer.close()
            for task in self._serving:
                task.cancel()
            for answer in (answer for answer in self._awaited.values() if not answer.done()):
                answer.set_exception(WorkerLost())

    def _receive(self, kind: str, number: int, content: Any) -> None:
        """Handle one message: start serving a call, or give the awaited call `number` its result or its error."""
        if kind == "call":
            self._serving.add(task := asyncio.create_task(self._serve(number, content)))
            task.add_done_callback(self._serving.discard)
        elif (answer := self._awaited.pop(number, None)) is None or answer.done():
            return
        elif kind == "result":
            answer.set_result(content)
        else:
            answer.set_exception((SetupError if kind == "setup" else BotError)(content))

    async def _serve(self, number: int, arguments: list[Any]) -> None:
        """Run the handler for the other side's call `number`, and send back its result or its error."""
        try:
            self._send("result", number, await self._handler(*arguments))
        except Exception as error:
            self._send("setup" if isinstance(error, SetupError) else "error", number, describe_error(error))

    def _send(self, *message: Any) -> None:
        """Write `message` as a line of JSON. It is dropped if the connection is closing."""
        if not self._writer.is_closing():
            self._writer.write(json.dumps(message).encode() + b"\n")
