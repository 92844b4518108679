"""A Python function as the bot."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from typing import Any

from pydantic import PositiveFloat

from usergraph.schema.errors import InputError
from usergraph.support.callbacks import call_users_function
from usergraph.support.console import print_notice
from usergraph.systems.bot import Bot, BotReply, Session, as_reply, reply_timeout

_REQUIRED = ("message", "session_id")


class PythonBot(Bot):
    """A bot that calls `function(message, session_id)`, plain or async.

    The function also gets `variables` and `history` if it declares them.
    """

    takes_tools = True

    def __init__(self, function: Callable[..., Any], /, opens: bool = False, timeout: PositiveFloat = 120) -> None:
        """Work out from the signature how to call `function`. Raises `InputError` if it does not fit."""
        signature = inspect.signature(function)
        self._extras = [name for name in ("variables", "history") if name in signature.parameters]
        # A function of the first release may have a `history` of its own, with a default.
        if "history" in self._extras and signature.parameters["history"].default is not inspect.Parameter.empty:
            self._extras.remove("history")
            if _is_message_and_history(signature):
                print_notice("The bot's `history` has a default, so it gets the session id and not the turns.")
        self.takes_history = "history" in self._extras
        # With the history, a function needs no session id: `(message, history)` is Gradio's form.
        self._is_stateless = self.takes_history and _is_message_and_history(signature)
        self._by_position = ("message",) if self._is_stateless else _positional_names(signature, self._extras)
        self._function, self._timeout, self.opens = function, timeout, opens

    async def reply(self, message: str | None, session: Session) -> BotReply:
        """The function's result as a reply. Raises `BotError` on a timeout, or if the result is no reply.

        A `history` parameter gets the goal's earlier turns. A function with no session id to remember this dialogue's
        turns by gets those after them.
        """
        by_name = {"message": message} | {name: getattr(session, name) for name in self._extras}
        by_name |= {"history": deepcopy(session.history)} if self._is_stateless else {"session_id": session.id}
        in_order = [by_name.pop(name) for name in self._by_position]
        async with reply_timeout(self._timeout):
            reply = as_reply(await call_users_function(self._function, *in_order, **by_name))
        if self._is_stateless:
            said = [] if message is None else [{"role": "user", "content": message}]
            session.history = [*session.history, *said, {"role": "assistant", "content": reply.reply}]
        return reply


def _is_message_and_history(signature: inspect.Signature) -> bool:
    """Whether the function has just two parameters, of which `history` is the second."""
    rest = list(signature.parameters.values())[1:]
    return [(each.name, each.kind) for each in rest] == [("history", inspect.Parameter.POSITIONAL_OR_KEYWORD)]


def _positional_names(signature: inspect.Signature, extras: list[str]) -> tuple[str, ...]:
    """Those of `message` and `session_id` to pass by position, in order. `InputError` if no way of calling fits.

    A parameter with either name gets that value, wherever it stands. Position is preferred where it comes to the
    same, because a decorator may take no keywords.
    """
    first, second, *_ = (*signature.parameters, "", "")
    is_swapped = first == "session_id" or second == "message"
    ways = [_REQUIRED[::-1] if is_swapped else _REQUIRED, (), _REQUIRED[:1], _REQUIRED[1:]]
    if {first, second} != set(_REQUIRED) <= signature.parameters.keys():
        ways.insert(0, ())
    for way in ways:
        by_name = [name for name in _REQUIRED if name not in way]
        with suppress(TypeError):
            signature.bind(*way, **dict.fromkeys([*by_name, *extras]))
            if all(name in signature.parameters for name in by_name):
                return way
    raise InputError(f"A Python bot should take (message, session_id), and this one takes {signature}.")
