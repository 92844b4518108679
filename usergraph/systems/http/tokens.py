"""The token that a connector's `auth` fetches."""

import asyncio
import math
import time
from collections import defaultdict
from dataclasses import dataclass, field

from usergraph.schema.errors import SetupError
from usergraph.support.secrets import remember_secret
from usergraph.systems.bot import BotError
from usergraph.systems.http.connector import Request
from usergraph.systems.http.exchanges import recording
from usergraph.systems.http.paths import search
from usergraph.systems.http.transport import HttpSession

_LIFETIME_SHARE_USED = 0.9


@dataclass
class _Token:
    """A cached token, the time at which to renew it, and the lock under which that is done."""

    value: str = ""
    renew_at: float = -math.inf
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class TokenCache:
    """A cache of access tokens. Dialogues whose requests for a token are the same share one."""

    def __init__(self, path: str, timeout: float) -> None:
        self._path, self._timeout = path, timeout
        self._tokens: defaultdict[str, _Token] = defaultdict(_Token)

    async def get(self, request: Request, refused: str | None = None) -> str:
        """The cached token for `request`, fetched anew if it is about to expire or is the `refused` one."""
        token = self._tokens[request.model_dump_json()]
        async with token.lock:
            if token.value == refused or time.time() >= token.renew_at:
                asked_at = time.time()
                token.value, seconds = await self._fetch(request)
                token.renew_at = asked_at + _LIFETIME_SHARE_USED * seconds
            return token.value

    async def _fetch(self, request: Request) -> tuple[str, float]:
        """A new token, which is remembered as a secret, and its lifetime in seconds (infinite if none is given).

        Raises `SetupError` if the request fails or its answer has no token.
        """
        try:
            with recording():  # Keeps this answer out of what `ping` shows.
                answer = await HttpSession(self._timeout).send(request)
        except (BotError, SetupError) as error:
            cause = str(error).replace("The bot", "The server").replace("the bot", "the server")
            raise SetupError(f"`auth` got no token. {cause}") from error
        if not isinstance(value := search(self._path, answer), str) or not value:
            keys = f" It has the keys {', '.join(answer)[:200]}." if isinstance(answer, dict) else ""
            raise SetupError(f"The answer to `auth` has no token at `{self._path}`.{keys} Say where with auth.token.")
        remember_secret(value)
        return str(value), search("to_number(expires_in)", answer) or math.inf
