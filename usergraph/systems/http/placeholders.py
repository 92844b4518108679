"""`${message}`, `${variables.NAME}`, `${ENVIRONMENT_VARIABLE}` and the other placeholders in a connector's requests."""

import json
import os
import re
import uuid
from collections.abc import Collection, Iterator, Mapping
from typing import Any
from urllib.parse import quote

from usergraph.schema.errors import InputError, SetupError
from usergraph.support.validation import suggest_name

_PLACEHOLDER = re.compile(r"\$\{\s*([^{}]*?)\s*\}")
_OTHER_STYLE = re.compile(r"\{\s*(message|session_id)\s*\}|\$(message|session_id)\b")
_BUILT_IN = ("message", "session_id", "history", "uuid", "variables")


def names_in(template: Any) -> Iterator[str]:
    """Yield the name of each `${...}` in a string, or in nested dicts' values and lists.

    Raises `InputError` for a placeholder in another style, such as `{message}` or `$message`.
    """
    if isinstance(template, str):
        if other := _OTHER_STYLE.search(_PLACEHOLDER.sub("", template)):
            raise InputError(f"write the placeholder as ${{{other[1] or other[2]}}}.")
        yield from _PLACEHOLDER.findall(template)
    elif isinstance(template, dict | list):
        for part in template.values() if isinstance(template, dict) else template:
            yield from names_in(part)


def check_names(template: Any, offered: Collection[str]) -> None:
    """Raise `InputError` for a placeholder that is not built in, not `offered` and not in the environment."""
    for name in names_in(template):
        if _is_own(name, offered) or _environment_value(name):
            continue
        if name.startswith("kept."):
            raise InputError(f"${{{name}}} needs its path under `keep`.")
        if name == "token":
            raise InputError("${token} needs `auth`, the request that fetches it, and cannot be used in that request.")
        if name.islower() and not name.startswith("env."):
            hint = suggest_name(name, [*_BUILT_IN[:-1], "variables.NAME", *offered])
            raise InputError(f"${{{name}}} is no placeholder. {hint}")
        raise InputError(f"the environment variable {name.removeprefix('env.')} is not set.")


def fill_placeholders(template: Any, given: Mapping[str, Any], *, is_url: bool = False) -> Any:
    """A copy of `template` with its placeholders filled from `given` and the environment.

    A string that is one placeholder becomes the value, of whatever type. With `is_url`, the result is text and values
    are percent-encoded, except a leading `${kept.NAME}` and environment variables before the `?`. A missing
    `${variables.NAME}` raises `SetupError`; any other missing value is None or empty.
    """

    def text(match: re.Match[str]) -> str:
        """The placeholder's value as text. In a URL it is percent-encoded, unless it gives the address itself."""
        written = as_text(_placeholder_value(match[1], given))
        is_link = match[1].startswith("kept.") and match.start() == 0
        is_escaped = is_url and not is_link and (_is_own(match[1], given) or "?" in template[: match.start()])
        return quote(written, safe="") if is_escaped else written

    if isinstance(template, dict):
        return {key: fill_placeholders(part, given) for key, part in template.items()}
    if isinstance(template, list):
        return [fill_placeholders(part, given) for part in template]
    if not isinstance(template, str):
        return template
    whole = _PLACEHOLDER.fullmatch(template)
    return _placeholder_value(whole[1], given) if whole and not is_url else _PLACEHOLDER.sub(text, template)


def with_environment(template: str) -> str:
    """`template` with environment variables filled in, as "" if unset, and its other placeholders as they are."""

    def text(match: re.Match[str]) -> str:
        """The environment variable's value, or the placeholder unchanged if it names none."""
        return _environment_value(match[1]) if is_from_environment(match[1]) else match[0]

    return _PLACEHOLDER.sub(text, template)


def is_from_environment(name: str) -> bool:
    """Whether a placeholder names an environment variable, set or not: it is none of the connector's own."""
    return not (_is_own(name, ["token"]) or name.startswith("kept."))


def as_text(value: Any) -> str:
    """Text as it is, nothing for null, and anything else as JSON."""
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)


def _is_own(name: str, offered: Collection[str]) -> bool:
    """Whether a placeholder is built in, is `offered`, or is a goal's `variables.NAME`."""
    return name in _BUILT_IN or name in offered or name.startswith("variables.")


def _environment_value(name: str) -> str:
    """The stripped value of the environment variable `NAME` or `env.NAME`, or "" if it is not set."""
    return os.environ.get(name.removeprefix("env."), "").strip()


def _placeholder_value(name: str, given: Mapping[str, Any]) -> Any:
    """A placeholder's value: a new UUID, a `given` value, or an environment variable.

    Raises `SetupError` for a `variables.NAME` that is missing.
    """
    if name == "uuid":
        return str(uuid.uuid4())
    if not name.startswith("variables."):
        return given.get(name) if _is_own(name, given) else _environment_value(name)
    if (key := name.removeprefix("variables.")) not in given["variables"]:
        raise SetupError(f"Neither the goal nor the set-up hook gave the variable `{key}`.")
    return given["variables"][key]
