"""Requests and their raw answers, kept for `usergraph ping` to show."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from usergraph.support.secret_names import hide_in_url, is_credential_name
from usergraph.support.secrets import HIDDEN, hide_in_data, hide_in_options
from usergraph.systems.http.connector import PreparedRequest, Request, is_socket
from usergraph.systems.http.streams import documents_of


@dataclass
class HttpExchange:
    """One request and its response, as raw `lines` and as the parsed `answer`."""

    request: Request
    status: int | None = None
    content_type: str | None = None
    lines: list[str] = field(default_factory=list)
    answer: Any = None

    @property
    def text(self) -> str:
        """The response's raw lines, joined by newlines."""
        return "\n".join(self.lines)

    def to_redacted_dict(self) -> dict[str, Any]:
        """A dict of the `request` and the `answer` (None if none came), with secrets hidden."""
        request = self.request
        spoken = request.spoken if isinstance(request, PreparedRequest) else []
        hide_in_options(documents_of(self.answer))  # Learns the secrets, such as a token that `start` was given.
        sent = {
            "method": "WEBSOCKET" if is_socket(request.url) else request.method.upper(),
            "url": hide_in_url(request.url, lambda name, _: name not in spoken),
            "headers": {name: HIDDEN if is_credential_name(name) else text for name, text in request.headers.items()},
            "body": hide_in_options(request.form or request.body),
        }
        answer = {"status": self.status, "content_type": self.content_type, "text": self.text.strip()}
        return hide_in_data({"request": sent, "answer": answer if self.status else None})


_exchanges: ContextVar[list[HttpExchange] | None] = ContextVar("exchanges", default=None)


@contextmanager
def recording() -> Iterator[list[HttpExchange]]:
    """Yields a list that gets every exchange made within the block, and hides them from any outer one."""
    exchanges: list[HttpExchange] = []
    token = _exchanges.set(exchanges)
    try:
        yield exchanges
    finally:
        _exchanges.reset(token)


def start_exchange(request: Request) -> HttpExchange:
    """A new exchange for the transport to fill in, which is kept if anyone is recording."""
    exchange = HttpExchange(request)
    if (exchanges := _exchanges.get()) is not None:
        exchanges.append(exchange)
    return exchange
