"""The dialogue so far: as `${history}` sends it, and as some servers send it back."""

import json
from typing import Any

from usergraph.systems.bot import Session
from usergraph.systems.http.placeholders import filled

_SPEAKER_KEYS = ("role", "type", "sender", "from", "author", "speaker")
_USERS = ("user", "human", "customer", "role_user")
_DEEPEST = 5


class History:
    """Each message is shaped once, so that its `${uuid}` stays the same in later requests."""

    def __init__(self, shape: Any, session: Session) -> None:
        self._shape, self._session = shape or {"role": "${role}", "content": "${content}"}, session
        self._items: list[Any] = []
        self._unshaped = list(session.history)

    def add(self, role: str, content: str) -> None:
        self._unshaped.append({"role": role, "content": content})

    def items(self) -> list[Any]:
        by_role = isinstance(self._shape, dict) and self._shape.keys() == {"user", "assistant"}
        self._items += [
            filled(self._shape[turn["role"]] if by_role else self._shape, self._session.given() | turn)
            for turn in self._unshaped
        ]
        self._unshaped = []
        return list(self._items)


def since_message(answer: Any, message: str | None, depth: int = _DEEPEST) -> Any:
    """`answer` with nulls for all of a thread up to the user's `message`, which keeps the places of the rest."""
    if not message or not depth:
        return answer
    if isinstance(answer, dict):
        return {key: since_message(value, message, depth - 1) for key, value in answer.items()}
    if not isinstance(answer, list):
        return answer
    said = [place for place, item in enumerate(answer) if _is_users(item)]
    # A thread that ends with its only message of the user's may have the newest first.
    if said and said != [len(answer) - 1] and json.dumps(message) in json.dumps(answer[said[-1]]):
        return [None] * (said[-1] + 1) + answer[said[-1] + 1 :]
    return [since_message(item, message, depth - 1) for item in answer]


def _is_users(item: Any) -> bool:
    """Whether it is a message of the user's. Anthropic's format has tools' results in that role too."""
    is_in_role = isinstance(item, dict) and any(str(item.get(key)).lower() in _USERS for key in _SPEAKER_KEYS)
    return is_in_role and '"tool_result"' not in json.dumps(item)
