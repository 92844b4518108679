"""The status, error codes and retry delay of a failed call, read from whichever library's error carries them."""

import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any, Self

_CODE_KEYS = ("code", "Code", "type", "error_type", "status", "reason")
_MOST_CAUSES = 10
# For errors that come without a status of their own, as inside a stream or an HTTP 200, or with a plain 400.
_STATUS_OF_CODE = {
    code: status
    for status, codes in {
        401: ("api_key_invalid", "invalid_api_key", "authentication_error", "modelauthenticationerror"),
        404: ("model_not_found", "not_found_error", "modelnotfounderror"),
        429: (
            *("rate_limit_exceeded", "rate_limit_error", "resource_exhausted", "modelratelimiterror"),
            *("throttlingexception", "servicequotaexceededexception"),
        ),
    }.items()
    for code in codes
}


@dataclass(frozen=True)
class ErrorDetails:
    """The structured parts of an error and of its causes. LangChain's wrappers often keep them only in a cause."""

    causes: list[BaseException]
    fields: list[tuple[str, Any]]
    """Every field of the answer's body, at any depth."""

    @classmethod
    def of(cls, error: BaseException) -> Self:
        """The details of `error` and of its chain of causes, ten errors at most."""
        causes = [error]
        while len(causes) < _MOST_CAUSES and (cause := _cause(causes[-1])):
            causes.append(cause)
        return cls(causes, [field for cause in causes for field in nested_fields(_response_body(cause))])

    def values(self, *keys: str) -> list[Any]:
        """The values that the response's body has under any of these keys, at any depth."""
        return [value for key, value in self.fields if key in keys]

    @property
    def classes(self) -> set[str]:
        """The names of the errors' classes and their bases. The libraries that define them may not be installed."""
        return {kind.__name__ for cause in self.causes for kind in type(cause).__mro__}

    @property
    def codes(self) -> set[str]:
        """The body's error codes and types, and the errors' classes, in lower case."""
        return {code.lower() for code in (*self.values(*_CODE_KEYS), *self.classes) if isinstance(code, str)}

    @property
    def status(self) -> int | None:
        """The HTTP status that the error stands for, or None if neither it nor its causes give one.

        A known code such as `invalid_api_key` decides where the status is missing or 400. An error in an answer that
        began well, and that names no status, is the server's: 500.
        """
        owners = [owner for cause in self.causes for owner in (cause, getattr(cause, "response", None))]
        given = [getattr(owner, name, None) for owner in owners for name in ("status_code", "code", "status")]
        sent = [int(each) for each in (*given, *self.values("HTTPStatusCode")) if isinstance(each, int)]
        named = [int(each) for each in map(str, self.values("code")) if each.isdecimal() and len(each) == 3]
        status = next((each for each in (*sent, *named) if 300 <= each < 600), None)
        if status in (None, 400) and (known := sorted(self.codes & _STATUS_OF_CODE.keys())):
            return _STATUS_OF_CODE[known[0]]
        # Ollama gives -1 for an error in mid-stream.
        return status or (500 if {200, -1}.intersection(sent) else None)

    @property
    def wait(self) -> float:
        """The seconds that the server asked us to wait, in a header or in Google's `RetryInfo`, or else 0."""
        owners = [owner for cause in self.causes for owner in (cause, getattr(cause, "response", None))]
        given = [*(getattr(owner, "headers", None) for owner in owners), *self.values("HTTPHeaders")]
        headers: Any = next((each for each in given if isinstance(each, Mapping) and each), {})
        with suppress(TypeError, ValueError):
            return float(headers.get("retry-after-ms")) / 1000
        with suppress(TypeError, ValueError):
            return float(headers.get("retry-after"))
        with suppress(TypeError, ValueError):
            return parsedate_to_datetime(headers.get("retry-after")).timestamp() - time.time()
        with suppress(IndexError, ValueError):
            return float(str(self.values("retryDelay")[0]).removesuffix("s"))
        return 0


def nested_fields(data: Any) -> Iterator[tuple[str, Any]]:
    """Yield each (key, value) of nested dicts and lists, the outer ones first."""
    containers, seen = [data], set()
    for container in containers:
        if isinstance(container, dict | list) and id(container) not in seen:
            seen.add(id(container))
            yield from container.items() if isinstance(container, dict) else ()
            containers += container.values() if isinstance(container, dict) else container


def _cause(error: BaseException) -> BaseException | None:
    """The error that `error` was raised from or while handling, or None."""
    return error.__cause__ if error.__suppress_context__ else error.__context__


def _response_body(error: BaseException) -> Any:
    """The JSON body of the response that the error carries, or None.

    It is OpenAI's and Anthropic's `body`, Google's `details`, boto's `response`, or the error's first argument.
    """
    response: Any = getattr(error, "response", None)
    places = (getattr(error, "body", None), getattr(error, "details", None), response, *error.args[:1])
    if (body := next((place for place in places if isinstance(place, dict)), None)) is None:
        with suppress(Exception):
            return response.json() if isinstance(response.text, str) else None
    return body
