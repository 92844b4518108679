"""What a failed call to a model means: whether to try again, when, and what to tell the user."""

import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

from usergraph.schema.errors import SimulatorError
from usergraph.support.secrets import describe_error

_TRANSIENT = re.compile(r"Timeout|Connect|Disconnect|Payload|RemoteProtocol|ReadError|JSONDecode|Garbled")
_NO_QUOTA = re.compile(r"insufficient[_ ](?:quota|funds|credit|balance)|billing|credit balance")
_OVERFLOW = re.compile(r"context[_ ](?:length|window|size)|too long|too many tokens|maximum.{0,30}tokens")
_REMOVALS = {
    "temperature": "temperature=null",
    "top_p": "top_p=null",
    "top_k": "top_k=null",
    "seed": "seeded=false",
    "response_format": "structured_output=false",
    "json_schema": "structured_output=false",
    "max_tokens": "extra_body.max_tokens=null",
    "max_completion_tokens": "extra_body.max_completion_tokens=null",
    "stop": "extra_body.stop=null",
}


class StatusError(SimulatorError):
    def __init__(self, status: int, headers: Any, text: str) -> None:
        super().__init__(f"HTTP {status}: {text}")
        self.status_code, self.headers = status, headers


class GarbledError(SimulatorError):
    """The answer is no completion."""


class Failure(NamedTuple):
    message: str
    is_transient: bool = False
    is_throttled: bool = False
    wait: float = 0
    """Seconds that the server asked for."""


def failure_of(error: Exception, part: str, extras: Any = ()) -> Failure:
    """Providers' errors share no class, but they do have a status. `extras` are further fields that were sent."""
    said, response = describe_error(error), getattr(error, "response", None)
    status = (
        getattr(error, "status_code", None) or getattr(response, "status_code", None) or getattr(error, "code", None)
    )
    text = said.lower()
    if not isinstance(status, int):
        return Failure(said, any(_TRANSIENT.search(kind.__name__) for kind in type(error).__mro__))
    if status in (401, 403):
        return Failure(f"The {part}'s key was refused. {said}")
    if status == 402 or (status < 500 and _NO_QUOTA.search(text) and "rate limit" not in text):
        return Failure(f"The {part}'s account has no quota left. {said}")
    if status in (408, 409, 429) or (status >= 500 and not _OVERFLOW.search(text)):
        return Failure(
            said, True, status == 429, _wait(getattr(error, "headers", None) or getattr(response, "headers", {}))
        )
    if status == 404:
        return Failure(f"The server has no such {part}, or {part}.base_url is wrong. {said}")
    if status == 413 or _OVERFLOW.search(text):
        return Failure(f"The prompt overflows the {part}'s context. Give --set {part}.context_window=TOKENS. {said}")
    removals = {name: f"extra_body.{name}=null" for name in extras} | _REMOVALS
    if named := re.search(rf"\b(?:{'|'.join(map(re.escape, removals))})\b", said):
        return Failure(f"The {part} rejects `{named[0]}`. Remove it with --set {part}.{removals[named[0]]}. {said}")
    return Failure(f"The {part}'s content filter refused the prompt. {said}" if "filter" in text else said)


def _wait(headers: Any) -> float:
    with suppress(TypeError, ValueError):
        return float(headers.get("retry-after-ms")) / 1000
    with suppress(TypeError, ValueError):
        return float(headers.get("retry-after"))
    with suppress(TypeError, ValueError):
        return parsedate_to_datetime(headers.get("retry-after")).timestamp() - time.time()
    return 0
