"""A Python function as the bot."""

import inspect
from collections.abc import Callable
from typing import Any

from pydantic import PositiveFloat

from usergraph.schema.errors import InputError
from usergraph.support.callbacks import call_apart
from usergraph.systems.bot import Bot, Reply, Session, as_reply, within


class PythonBot(Bot):
    """Calls `function(message, session_id)`, plain or async, with `variables` too if it declares them."""

    def __init__(self, function: Callable[..., Any], /, opens: bool = False, timeout: PositiveFloat = 120) -> None:
        signature = inspect.signature(function)
        self._takes_variables = "variables" in signature.parameters
        try:
            signature.bind("", "", **({"variables": {}} if self._takes_variables else {}))
        except TypeError as error:
            raise InputError(
                f"A Python bot should take (message, session_id), and this one takes {signature}."
            ) from error
        self._function, self._timeout, self.opens = function, timeout, opens

    async def reply(self, message: str | None, session: Session) -> Reply:
        extra = {"variables": session.variables} if self._takes_variables else {}
        async with within(self._timeout):
            return as_reply(await call_apart(self._function, message, session.id, **extra))
