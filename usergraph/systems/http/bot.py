"""`--system URL`, and connector files."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal
from usergraph.support.validation import suggest_name
from usergraph.systems.bot import Bot, BotError, BotReply, Session
from usergraph.systems.hooks import Hook
from usergraph.systems.http.answers import check_errors, check_path, first_value_at, reply_from_answer
from usergraph.systems.http.calls import CallLog
from usergraph.systems.http.connector import Connector, Request, is_socket
from usergraph.systems.http.conversation import HttpConversation
from usergraph.systems.http.placeholders import names_in, with_environment
from usergraph.systems.http.tokens import TokenCache


@dataclass
class _Dialogue:
    """What the bot keeps for one session."""

    conversation: HttpConversation
    calls: CallLog = field(default_factory=CallLog)
    greeting: BotReply | None = None
    has_spoken: bool = False


class HttpBot(Bot):
    """A bot that is reached over HTTP or a WebSocket, as its connector describes."""

    may_be_copied = True
    default_body: dict[str, Any] = {"session_id": "${session_id}", "message": "${message}"}

    def __init__(self, connector: Connector) -> None:
        """Keep the connector, with `default_body` if it has no body and sends the message nowhere else."""
        self.opens, self.takes_history = connector.opens, "history" in connector.placeholders()
        self._is_socket = is_socket(connector.sample_url())
        if connector.body is None and not {"message", "history"} & set(names_in(connector.template())):
            connector = connector.model_copy(update={"body": self.default_body})
        if self._is_socket and not connector.until and connector.separator is None:
            connector = connector.model_copy(update={"separator": "\n"})
        self._connector, self.url = connector, with_environment(connector.url)
        self._tokens = TokenCache(connector.auth.token, connector.timeout) if connector.auth else None
        self._dialogues: dict[str, _Dialogue] = {}

    def check_goal(self, goal: Goal) -> None:
        """Remember the goal's secrets, and raise `InputError` if it lacks a variable that the connector uses."""
        self.remember_secrets(goal.variables)
        for name in sorted(self._connector.placeholders()):
            if name.startswith("variables.") and (key := name.partition(".")[2]) not in goal.variables:
                hint = f" {suggest_name(key, goal.variables)}" if goal.variables else ""
                raise InputError(f"Goal `{goal.id}` has no variable `{key}`, which the connector uses.{hint}")

    def remember_secrets(self, variables: Mapping[str, Any]) -> None:
        """Mark as secret the variables that the connector sends as credentials."""
        self._connector.remember_secrets(variables)

    def hook(self, request: Request) -> Hook:
        """A set-up or tear-down hook that sends `request` in the session's conversation, and returns the answer."""
        return lambda session: self._dialogue(session).conversation.request(request)

    async def open(self, session: Session) -> None:
        """Send any `start` request over HTTP, and keep the session id, `keep` values and greeting in its answer.

        Raises `BotError` if the answer reports an error, or lacks the session id.
        """
        if (start := self._connector.start) and (start.url or not self._is_socket):
            dialogue = self._dialogue(session)
            dialogue.conversation.note(answer := await dialogue.conversation.request(start))
            check_errors(answer, self._connector)
            if self._connector.session_id and session.issued is None:
                raise BotError(f"The answer to `start` has nothing at `{self._connector.session_id}`.")
            if self.opens and first_value_at(self._connector.reply or "reply", answer):
                dialogue.greeting = self.read(answer, None, session)

    async def reply(self, message: str | None, session: Session) -> BotReply:
        """Send `message` and return the reply, adding both to the history. None gets any greeting from `start`."""
        dialogue = self._dialogue(session)
        if message is not None:
            dialogue.conversation.history.add("user", message)
        if message is None and dialogue.greeting:
            reply = dialogue.greeting
        else:
            reply = self.read(await dialogue.conversation.say(message), message, session)
        dialogue.conversation.history.add("assistant", reply.reply)
        return reply

    def read(self, answer: Any, message: str | None, session: Session) -> BotReply:
        """The reply in `answer`. If the bot has yet to speak and a path looks misspelt, raises `ReplyPathError`."""
        dialogue = self._dialogue(session)
        reply = reply_from_answer(answer, self._connector, dialogue.calls, message)
        if not (dialogue.has_spoken or reply.reply or reply.tool_calls or reply.ended or reply.handover):
            check_path(answer, self._connector, message)
        dialogue.has_spoken |= bool(reply.reply)
        return reply

    async def close(self, session: Session) -> None:
        """Forget the session, and close its WebSocket if it has one."""
        if dialogue := self._dialogues.pop(session.id, None):
            await dialogue.conversation.close()

    def _dialogue(self, session: Session) -> _Dialogue:
        """What is kept for the session, created on first use."""
        if session.id not in self._dialogues:
            conversation = HttpConversation(self._connector, session, self._tokens, sends_history=self.takes_history)
            self._dialogues[session.id] = _Dialogue(conversation)
        return self._dialogues[session.id]
