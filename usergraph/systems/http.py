"""`--system URL`, and connector files."""

from functools import partial
from typing import Any

from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal
from usergraph.support.validation import suggest
from usergraph.systems.answers import found, reply_in
from usergraph.systems.bot import Bot, BotError, Reply, Session
from usergraph.systems.connector import Connector, Request
from usergraph.systems.hooks import Hook
from usergraph.systems.transport import Line


class HttpBot(Bot):
    may_be_copied = True
    default_body: dict[str, Any] = {"session_id": "${session_id}", "message": "${message}"}

    def __init__(self, connector: Connector) -> None:
        self._connector, self.opens = connector, connector.opens
        self._lines: dict[str, Line] = {}
        self._greetings: dict[str, Reply] = {}
        has_no_body = connector.body is None and "message" not in connector.placeholders()
        self._message: Request = connector.model_copy(update={"body": self.default_body}) if has_no_body else connector

    def check_goal(self, goal: Goal) -> None:
        for name in sorted(self._connector.placeholders()):
            if name.startswith("variables.") and (key := name.partition(".")[2]) not in goal.variables:
                hint = f" {suggest(key, goal.variables)}" if goal.variables else ""
                raise InputError(f"Goal `{goal.id}` has no variable `{key}`, which the connector uses.{hint}")

    def hook(self, request: Request) -> Hook:
        return partial(self._send, request)

    async def open(self, session: Session) -> None:
        if start := self._connector.start:
            answer = await self._send(start, session)
            self._note_id(answer, session)
            if self._connector.session_id and session.issued is None:
                raise BotError(f"The answer to `start` has nothing at `{self._connector.session_id}`.")
            if self.opens and found(self._connector.reply or "reply", answer):
                self._greetings[session.id] = self.read(answer, session)

    async def reply(self, message: str | None, session: Session) -> Reply:
        if message is None and session.id in self._greetings:
            return self._greetings[session.id]
        answer = await self._send(self._message, session, message)
        self._note_id(answer, session)
        return self.read(answer, session)

    def read(self, answer: Any, session: Session) -> Reply:
        return reply_in(answer, self._connector)

    async def close(self, session: Session) -> None:
        self._lines.pop(session.id, None)
        self._greetings.pop(session.id, None)

    async def _send(self, request: Request, session: Session, message: str | None = None) -> Any:
        given = session.given() | {"message": message}
        if self._connector.session_id and request is self._message:
            given["session_id"] = session.issued
        if session.id not in self._lines:
            self._lines[session.id] = Line(self._connector.timeout)
        return await self._lines[session.id].send(self._connector.prepared(request, given))

    def _note_id(self, answer: Any, session: Session) -> None:
        if self._connector.session_id and isinstance(issued := found(self._connector.session_id, answer), str | int):
            session.issued = issued
