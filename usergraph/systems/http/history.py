"""The dialogue so far: as `${history}` sends it, and as some servers send it back."""

import json
from typing import Any

from usergraph.systems.bot import Session
from usergraph.systems.http.placeholders import fill_placeholders

_SPEAKER_KEYS = ("role", "type", "sender", "from", "author", "speaker")
_USER_ROLES = ("user", "human", "customer", "role_user")
_MAX_DEPTH = 5


class History:
    """One dialogue's messages, in the form of the connector's `history_item`.

    Each is filled into that template once, so that its `${uuid}` stays the same in later requests.
    """

    def __init__(self, shape: Any, session: Session) -> None:
        self._template, self._session = shape or {"role": "${role}", "content": "${content}"}, session
        self._items: list[Any] = []
        self._pending = list(session.history)

    def add(self, role: str, content: str) -> None:
        self._pending.append({"role": role, "content": content})

    def items(self) -> list[Any]:
        """All messages so far, oldest first, each filled into the template."""
        by_role = isinstance(self._template, dict) and self._template.keys() == {"user", "assistant"}
        self._items += [
            fill_placeholders(self._template[turn["role"]] if by_role else self._template, self._session.given() | turn)
            for turn in self._pending
        ]
        self._pending = []
        return list(self._items)


def without_earlier_turns(answer: Any, message: str | None, depth: int = _MAX_DEPTH) -> Any:
    """A copy of `answer` in which each list of messages has None for its items up to and including the user's last.

    That hides the earlier turns of a thread that the server sends back, and keeps the indices of the rest. A list is
    cut only if that message holds `message`, and not if it is both the list's last item and the user's only one.
    """
    if not message or not depth:
        return answer
    if isinstance(answer, dict):
        return {key: without_earlier_turns(value, message, depth - 1) for key, value in answer.items()}
    if not isinstance(answer, list):
        return answer
    said = [place for place, item in enumerate(answer) if _is_user_message(item)]
    # A thread that ends with its only message of the user's may have the newest first.
    if said and said != [len(answer) - 1] and json.dumps(message) in json.dumps(answer[said[-1]]):
        return [None] * (said[-1] + 1) + answer[said[-1] + 1 :]
    return [without_earlier_turns(item, message, depth - 1) for item in answer]


def _is_user_message(item: Any) -> bool:
    """Whether `item` is a message from the user, and not a tool's result, which Anthropic puts in that role too."""
    is_in_role = isinstance(item, dict) and any(str(item.get(key)).lower() in _USER_ROLES for key in _SPEAKER_KEYS)
    return is_in_role and '"tool_result"' not in json.dumps(item)
