"""A Python function as the bot."""

import asyncio
import inspect
from collections.abc import Callable
from typing import Any

from pydantic import PositiveFloat

from usergraph.schema.errors import InputError
from usergraph.support.threads import in_own_thread
from usergraph.systems.bot import Bot, BotError, Reply, Session, as_reply


class PythonBot(Bot):
    """Calls `function(message, session_id)`, plain or async, with `variables` too if it declares them."""

    def __init__(self, function: Callable[..., Any], /, opens: bool = False, timeout: PositiveFloat = 120) -> None:
        signature = inspect.signature(function)
        self._takes_variables = "variables" in signature.parameters
        try:
            signature.bind("", "", **({"variables": {}} if self._takes_variables else {}))
        except TypeError as error:
            raise InputError(f"A Python bot should take (message, session_id): {error}.") from error
        self._function, self._timeout, self.opens = function, timeout, opens

    async def reply(self, message: str | None, session: Session) -> Reply:
        extra = {"variables": session.variables} if self._takes_variables else {}
        try:
            async with asyncio.timeout(self._timeout) as deadline:
                if inspect.iscoroutinefunction(self._function):
                    answer = self._function(message, session.id, **extra)
                else:
                    answer = await in_own_thread(lambda: self._function(message, session.id, **extra))
                return as_reply(await answer if inspect.isawaitable(answer) else answer)
        except TimeoutError:
            if deadline.expired():
                raise BotError(f"No reply within {self._timeout:g} s (system.timeout).") from None
            raise
