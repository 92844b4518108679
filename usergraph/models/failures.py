"""What a failed call to a model means: whether to try again, when, and what to tell the user."""

import re
from typing import Any, NamedTuple

from usergraph.models.complaints import ErrorDetails
from usergraph.schema.errors import SimulatorError
from usergraph.support.secrets import describe_error

_TRANSIENT = re.compile(r"Timeout|Connect|Disconnect|Payload|RemoteProtocol|ReadError|JSONDecode|Garbled")
_NO_QUOTA_CODES = {"insufficient_quota", "billing_error", "billing_hard_limit_reached", "billing_not_active"}
_FILTER_CODES = {"content_filter", "content_policy_violation", "refusal", "modelrefusalerror"}
_OVERFLOW_CODES = {"context_length_exceeded", "contextoverflowerror"}
# Words decide only where a provider has no code for the case.
_NO_QUOTA = re.compile(r"insufficient[_ ](?:quota|funds|credit|balance)|credit balance")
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
    """An HTTP error from a model's server, with its status, headers and body."""

    def __init__(self, status: int, headers: Any, text: str, body: Any = None) -> None:
        super().__init__(f"HTTP {status}: {text}")
        self.status_code, self.headers, self.body = status, headers, body


class GarbledError(SimulatorError):
    """The server's answer is malformed or broke off, so the call is worth retrying."""


class Failure(NamedTuple):
    """A failed call: the message for the user, whether a retry may help, and whether it was rate-limited."""

    message: str
    is_transient: bool = False
    is_throttled: bool = False
    wait: float = 0
    """Seconds that the server asked for."""


def failure_of(error: Exception, part: str, extras: Any = ()) -> Failure:
    """The `Failure` for `error`: a message with advice, whether to retry, and after how long.

    `part` is what the message and its `--set` advice call the model, such as "model" or "system". `extras` are the keys
    of the `extra_body` that was sent, so that the message can say how to remove one that the server rejects.
    """
    said, complaint = describe_error(error), ErrorDetails.of(error)
    status, text = complaint.status, said.lower()
    if complaint.codes & _FILTER_CODES or complaint.values("flagged_input"):
        return Failure(f"The {part}'s content filter refused the prompt. {said}")
    if status is None:
        is_retryable = any(getattr(cause, "is_retryable", False) for cause in complaint.causes)
        return Failure(said, is_retryable or any(map(_TRANSIENT.search, complaint.classes)))
    if status in (401, 403):
        return Failure(f"The {part}'s key was refused. {said}")
    if _is_out_of_quota(complaint, status, text):
        return Failure(f"The {part}'s account has no quota left. {said}")
    overflows = bool(status == 413 or complaint.codes & _OVERFLOW_CODES or _OVERFLOW.search(text))
    # 424 is Bedrock's for a model that failed.
    if status in (408, 409, 424, 429) or (status >= 500 and not overflows):
        return Failure(said, True, status == 429, complaint.wait)
    if status == 404:
        return Failure(f"The server has no such {part}, or {part}.base_url is wrong. {said}")
    if overflows:
        return Failure(f"The prompt overflows the {part}'s context. Give --set {part}.context_window=TOKENS. {said}")
    removals = {name: f"extra_body.{name}=null" for name in extras} | _REMOVALS
    if named := re.search(rf"\b(?:{'|'.join(map(re.escape, removals))})\b", said):
        return Failure(f"The {part} rejects `{named[0]}`. Remove it with --set {part}.{removals[named[0]]}. {said}")
    return Failure(f"The {part}'s content filter refused the prompt. {said}" if "filter" in text else said)


def _is_out_of_quota(complaint: ErrorDetails, status: int, text: str) -> bool:
    """Whether the account's quota or credit is used up, so that waiting cannot help.

    A rate limit's message often mentions quota and billing too.
    """
    if status == 402 or complaint.codes & _NO_QUOTA_CODES:
        return True
    if quotas := complaint.values("quotaId"):
        # Google names each quota that was passed, and asks for a short wait even when it is the day's.
        return any("PerDay" in str(quota) for quota in quotas) or "0" in map(str, complaint.values("quotaValue"))
    if status == 429:
        return bool(_NO_QUOTA.search(text)) and not complaint.wait and "rate limit" not in text
    return status < 500 and bool(_NO_QUOTA.search(text) or "billing" in text)
