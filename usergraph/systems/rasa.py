"""Rasa's REST channel."""

from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from usergraph.reading.utterances import stance_of
from usergraph.systems.bot import BotError, Reply, Session, as_reply
from usergraph.systems.connector import Connector
from usergraph.systems.http import HttpBot
from usergraph.values.text import holds, words

_MOST_OTHER_WORDS = 8


class _Button(BaseModel, coerce_numbers_to_str=True):
    title: str
    payload: str | None = None


class _Message(BaseModel):
    text: str | None = None
    buttons: list[_Button] | None = None
    quick_replies: list[_Button] | None = None
    image: str | None = None
    custom: Any = None


_MESSAGES = TypeAdapter(list[_Message])


class RasaBot(HttpBot):
    """Buttons are shown by their titles. A short message that names just one of them presses it."""

    default_body = {"sender": "${session_id}", "message": "${message}", "metadata": "${variables}"}

    def __init__(self, connector: Connector) -> None:
        super().__init__(connector)
        self._buttons: dict[str, list[_Button]] = {}

    async def reply(self, message: str | None, session: Session) -> Reply:
        buttons = self._buttons.pop(session.id, []) if self._connector.clicks else []
        return await super().reply("/session_start" if message is None else _pressed(message, buttons), session)

    def read(self, answer: Any, session: Session) -> Reply:
        try:
            messages = _MESSAGES.validate_python(answer or [])
        except ValidationError as error:
            raise BotError("The bot's answer is not a list of messages, as Rasa's REST channel gives.") from error
        lines: list[str] = []
        self._buttons[session.id] = []
        for message in messages:
            buttons = [*(message.buttons or []), *(message.quick_replies or [])]
            self._buttons[session.id] += buttons
            lines.append(" ".join(filter(None, [message.text, *(f"[{button.title}]" for button in buttons)])))
            lines += ["(an image)"] if message.image else []
        custom = [message.custom for message in messages if message.custom is not None]
        return as_reply(
            {
                "reply": list(filter(None, lines)),
                "state": {"custom": custom} if custom else None,
                "handover": any(isinstance(part, dict) and "handoff_host" in part for part in custom),
            }
        )

    async def close(self, session: Session) -> None:
        self._buttons.pop(session.id, None)
        await super().close(session)


def _pressed(message: str, buttons: list[_Button]) -> str:
    named = [button for button in buttons if words(button.title) and holds(message, button.title)]
    named = [b for b in named if not any(b.title != other.title and holds(other.title, b.title) for other in named)]
    if len(named) != 1:
        return message
    others = [word for word in words(message) if word[0].isalnum() and word not in words(named[0].title)]
    says_more = len(others) > _MOST_OTHER_WORDS or "and" in others or any(word[0].isdigit() for word in others)
    return message if says_more or stance_of(" ".join(others)).negates else named[0].payload or named[0].title
