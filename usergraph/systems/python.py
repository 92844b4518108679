"""A Python function as the bot."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pydantic import PositiveFloat

from usergraph.schema.errors import InputError
from usergraph.support.callbacks import call_users_function
from usergraph.systems.bot import Bot, Reply, Session, as_reply, within

_ALWAYS = ("message", "session_id")


class PythonBot(Bot):
    """Calls `function(message, session_id)`, plain or async, with `variables` and `history` if it declares them."""

    takes_tools = True

    def __init__(self, function: Callable[..., Any], /, opens: bool = False, timeout: PositiveFloat = 120) -> None:
        signature = inspect.signature(function)
        self._extras = [name for name in ("variables", "history") if name in signature.parameters]
        # A function of the first release may have a `history` of its own, with a default.
        if "history" in self._extras and signature.parameters["history"].default is not inspect.Parameter.empty:
            self._extras.remove("history")
        self.takes_history = "history" in self._extras
        # With the history, a function needs no session id: `(message, history)` is Gradio's form.
        self._is_stateless = self.takes_history and _is_message_and_history(signature)
        self._in_order = ("message",) if self._is_stateless else _positional(signature, self._extras)
        self._function, self._timeout, self.opens = function, timeout, opens

    async def reply(self, message: str | None, session: Session) -> Reply:
        by_name = {"message": message} | {name: getattr(session, name) for name in self._extras}
        by_name |= {} if self._is_stateless else {"session_id": session.id}
        in_order = [by_name.pop(name) for name in self._in_order]
        async with within(self._timeout):
            return as_reply(await call_users_function(self._function, *in_order, **by_name))


def _is_message_and_history(signature: inspect.Signature) -> bool:
    """Whether the function has just two parameters, of which `history` is the second."""
    rest = list(signature.parameters.values())[1:]
    return [(each.name, each.kind) for each in rest] == [("history", inspect.Parameter.POSITIONAL_OR_KEYWORD)]


def _positional(signature: inspect.Signature, extras: list[str]) -> tuple[str, ...]:
    """Which of `message` and `session_id` go by position, in their order. Either name puts that one in its place.

    Position is preferred where it comes to the same, because a decorator may take no keywords.
    """
    first, second, *_ = (*signature.parameters, "", "")
    is_swapped = first == "session_id" or second == "message"
    ways = [_ALWAYS[::-1] if is_swapped else _ALWAYS, (), _ALWAYS[:1], _ALWAYS[1:]]
    if {first, second} != set(_ALWAYS) <= signature.parameters.keys():
        ways.insert(0, ())
    for way in ways:
        by_name = [name for name in _ALWAYS if name not in way]
        with suppress(TypeError):
            signature.bind(*way, **dict.fromkeys([*by_name, *extras]))
            if all(name in signature.parameters for name in by_name):
                return way
    raise InputError(f"A Python bot should take (message, session_id), and this one takes {signature}.")
