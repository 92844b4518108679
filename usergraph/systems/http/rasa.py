"""Rasa's REST channel."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from usergraph.reading.utterances import stance_of
from usergraph.systems.bot import BotError, BotReply, Session, as_reply
from usergraph.systems.http.bot import HttpBot
from usergraph.systems.http.connector import Connector
from usergraph.systems.http.placeholders import as_text
from usergraph.systems.http.streams import Stream, documents_of
from usergraph.values.text import contains_phrase, words

_MOST_OTHER_WORDS = 8
_MAX_DEPTH = 12
_TEXT_KEYS = ("text", "title", "subtitle", "label", "caption", "description")
_BUTTON_KEYS = ("buttons", "quick_replies")


class _Button(BaseModel, coerce_numbers_to_str=True):
    title: str
    payload: Any = None


class _Message(BaseModel):
    """One message of a Rasa bot's answer."""

    text: str | None = None
    buttons: list[_Button] | None = None
    quick_replies: list[_Button] | None = None
    image: str | None = None
    attachment: Any = None
    elements: Any = None
    custom: Any = None

    @property
    def is_handover(self) -> bool:
        """Whether the custom payload has `handoff_host`, which hands the customer over."""
        return isinstance(self.custom, dict) and "handoff_host" in self.custom

    def contents(self) -> list[str | _Button]:
        """The texts and the buttons that a customer would see, in order."""
        cards = list(
            _card_contents([self.attachment, self.elements, None if self.is_handover else self.custom], _MAX_DEPTH)
        )
        unread = ["(an attachment)"] if self.attachment and not cards else []
        return [*filter(None, [self.text]), *cards, *unread, *(self.buttons or []), *(self.quick_replies or [])]


_MESSAGES = TypeAdapter(list[_Message])


class RasaBot(HttpBot):
    """A bot on Rasa's REST channel.

    Buttons are shown by their titles. A short message that names just one of them presses it.
    """

    default_body = {"sender": "${session_id}", "message": "${message}", "metadata": "${variables}"}

    def __init__(self, connector: Connector) -> None:
        super().__init__(connector)
        self._buttons: dict[str, list[_Button]] = {}

    async def reply(self, message: str | None, session: Session) -> BotReply:
        """The reply to `message`, which is sent as a button's payload if it presses one. None is `/session_start`."""
        buttons = self._buttons.pop(session.id, []) if self._connector.clicks else []
        return await super().reply(
            "/session_start" if message is None else _payload_or_message(message, buttons), session
        )

    def read(self, answer: Any, message: str | None, session: Session) -> BotReply:
        """The reply in Rasa's list of messages, with buttons as `[title]` and custom payloads as its state.

        The buttons are kept for the next turn. Raises `BotError` if the answer is no such list.
        """
        try:
            messages = _MESSAGES.validate_python(documents_of(answer) if isinstance(answer, Stream) else answer or [])
        except ValidationError as error:
            raise BotError("The bot's answer is not a list of messages, as Rasa's REST channel gives.") from error
        lines: list[str] = []
        self._buttons[session.id] = []
        for each in messages:
            shown = each.contents()
            self._buttons[session.id] += [part for part in shown if isinstance(part, _Button)]
            lines.append(" ".join(part if isinstance(part, str) else f"[{part.title}]" for part in shown))
            lines += ["(an image)"] if each.image else []
        custom = [each.custom for each in messages if each.custom is not None]
        handover = any(each.is_handover for each in messages)
        said = list(filter(None, lines)) or (["(a custom message)"] if custom and not handover else [])
        return as_reply({"reply": said, "state": {"custom": custom} if custom else None, "handover": handover})

    async def close(self, session: Session) -> None:
        """Forget the session's buttons, and close its connection."""
        self._buttons.pop(session.id, None)
        await super().close(session)


def _card_contents(card: Any, depth: int, key: str = "") -> Iterator[str | _Button]:
    """Yield the texts and buttons of a card, found by the keys that chat widgets use, down to `depth` levels.

    Its other data is not for the customer.
    """
    if isinstance(card, str) and key in _TEXT_KEYS:
        yield card
    elif isinstance(card, dict) and key in _BUTTON_KEYS and isinstance(card.get("title"), str):
        yield _Button(title=card["title"], payload=card.get("payload"))
    elif isinstance(card, dict | list) and depth:
        for name, part in card.items() if isinstance(card, dict) else ((key, item) for item in card):
            yield from _card_contents(part, depth - 1, name)


def _payload_or_message(message: str, buttons: list[_Button]) -> str:
    """The payload (or else the title) of the one button that `message` names, or otherwise `message` unchanged.

    A message presses nothing if it also has a negation, a number, "and", or more than eight other words.
    """
    named = [button for button in buttons if words(button.title) and contains_phrase(message, button.title)]
    named = [
        b for b in named if not any(b.title != other.title and contains_phrase(other.title, b.title) for other in named)
    ]
    if len(named) != 1:
        return message
    others = [word for word in words(message) if word[0].isalnum() and word not in words(named[0].title)]
    says_more = len(others) > _MOST_OTHER_WORDS or "and" in others or any(word[0].isdigit() for word in others)
    return message if says_more or stance_of(" ".join(others)).negates else as_text(named[0].payload) or named[0].title
