"""Which parts of a connector's requests are secret."""

from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import parse_qsl

from usergraph.support.secret_names import is_credential_name, is_harmless_name, is_secret_name
from usergraph.support.secrets import remember_header, remember_if_unusual, remember_secret
from usergraph.systems.http.placeholders import (
    as_text,
    fill_placeholders,
    is_from_environment,
    names_in,
    with_environment,
)

_DIALOGUE_PLACEHOLDERS = {"message", "history", "uuid", "variables"}


def remember_request_secrets(url: str, headers: Mapping[str, str], body: Any, given: Mapping[str, Any]) -> None:
    """Remember the secrets in a request's templates, as far as the `given` values fill them.

    Secret are the values with a secret's name and, unless they are ordinary text, the values of its query, of its
    headers and of the environment variables that it uses.
    """
    remember_if_unusual(address := with_environment(url))
    _, _, after_host = url.rpartition("://")[2].partition("/")
    for name in filter(is_from_environment, names_in([after_host, dict(headers), body])):
        remember_if_unusual(with_environment(f"${{{name}}}"))
    for name, template in [*_query_parameters(address), *headers.items()]:
        # What the server gave, such as the dialogue's id, is a secret only where it is used as one.
        is_issued = any(each == "session_id" or each.startswith("kept.") for each in names_in(template))
        if (is_credential_name(name) or not is_issued) and not is_harmless_name(name):
            is_placeholder = name in headers or any(names_in(template))
            remember_header(name, _filled_if_known(template, given) if is_placeholder else "")
    for name, template in _leaf_fields(body, ""):
        if is_secret_name(name):
            remember_secret(_filled_if_known(template, given))


def spoken_parameters(url: str) -> list[str]:
    """The names of the query parameters in a URL's template that hold the dialogue's words or its id."""
    own = {*_DIALOGUE_PLACEHOLDERS, "session_id"} - {"variables"}
    return [
        name
        for name, template in _query_parameters(url)
        if own & {*names_in(template)} and not is_credential_name(name)
    ]


def _query_parameters(url: str) -> list[tuple[str, str]]:
    """The names and values in the URL's query, without the blank ones."""
    return parse_qsl(url.partition("?")[2])


def _leaf_fields(body: Any, name: str) -> Iterator[tuple[str, Any]]:
    """Yield (key, value) for each scalar in nested dicts and lists. A list's items get the list's key."""
    if isinstance(body, dict | list):
        for key, part in body.items() if isinstance(body, dict) else ((name, item) for item in body):
            yield from _leaf_fields(part, key)
    else:
        yield name, body


def _filled_if_known(template: Any, given: Mapping[str, Any]) -> str:
    """The template filled in as text, or "" if it holds the dialogue's words or a value that is not known yet."""
    known = {*given, *(f"variables.{name}" for name in given["variables"])} - _DIALOGUE_PLACEHOLDERS
    is_known = all(name in known or is_from_environment(name) for name in names_in(template))
    return as_text(fill_placeholders(template, given)) if is_known else ""
