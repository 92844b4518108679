"""A Python function as the bot."""

import inspect
from collections.abc import Callable
from typing import Any

from pydantic import PositiveFloat

from usergraph.schema.errors import InputError
from usergraph.support.callbacks import call_apart
from usergraph.systems.bot import Bot, Reply, Session, as_reply, within


class PythonBot(Bot):
    """Calls `function(message, session_id)`, plain or async, with `variables` and `history` if it declares them."""

    def __init__(self, function: Callable[..., Any], /, opens: bool = False, timeout: PositiveFloat = 120) -> None:
        signature = inspect.signature(function)
        self._extras = [name for name in ("variables", "history") if name in signature.parameters]
        # A function of the first release may have a `history` of its own, with a default.
        if "history" in self._extras and signature.parameters["history"].default is not inspect.Parameter.empty:
            self._extras.remove("history")
        self.takes_history = "history" in self._extras
        try:
            signature.bind("", "", **dict.fromkeys(self._extras))
        except TypeError as error:
            raise InputError(
                f"A Python bot should take (message, session_id), and this one takes {signature}."
            ) from error
        self._function, self._timeout, self.opens = function, timeout, opens

    async def reply(self, message: str | None, session: Session) -> Reply:
        extra = {name: getattr(session, name) for name in self._extras}
        async with within(self._timeout):
            return as_reply(await call_apart(self._function, message, session.id, **extra))
