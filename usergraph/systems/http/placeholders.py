"""`${message}`, `${variables.NAME}`, `${ENVIRONMENT_VARIABLE}` and the other placeholders in a connector's requests."""

import json
import os
import re
import uuid
from collections.abc import Collection, Iterator, Mapping
from typing import Any
from urllib.parse import quote

from usergraph.schema.errors import InputError, SetupError
from usergraph.support.validation import suggest

_PLACEHOLDER = re.compile(r"\$\{\s*([^{}]*?)\s*\}")
_OTHER_STYLE = re.compile(r"\{\s*(message|session_id)\s*\}|\$(message|session_id)\b")
_ALWAYS = ("message", "session_id", "history", "uuid", "variables")


def names_in(template: Any) -> Iterator[str]:
    if isinstance(template, str):
        if other := _OTHER_STYLE.search(_PLACEHOLDER.sub("", template)):
            raise InputError(f"write the placeholder as ${{{other[1] or other[2]}}}.")
        yield from _PLACEHOLDER.findall(template)
    elif isinstance(template, dict | list):
        for part in template.values() if isinstance(template, dict) else template:
            yield from names_in(part)


def check_names(template: Any, offered: Collection[str]) -> None:
    """Raise `InputError` for a placeholder that is not always there, not `offered` and not in the environment."""
    for name in names_in(template):
        if _is_own(name, offered) or _environment(name):
            continue
        if name.startswith("kept."):
            raise InputError(f"${{{name}}} needs its path under `keep`.")
        if name == "token":
            raise InputError("${token} needs `auth`, the request that fetches it, and cannot be used in that request.")
        if name.islower() and not name.startswith("env."):
            hint = suggest(name, [*_ALWAYS[:-1], "variables.NAME", *offered])
            raise InputError(f"${{{name}}} is no placeholder. {hint}")
        raise InputError(f"the environment variable {name.removeprefix('env.')} is not set.")


def filled(template: Any, given: Mapping[str, Any], *, is_url: bool = False) -> Any:
    """`template` with its values in, as data. A string that is one placeholder becomes the value, of whatever type."""

    def text(match: re.Match[str]) -> str:
        written = as_text(_value(match[1], given))
        is_link = match[1].startswith("kept.") and match.start() == 0
        is_escaped = is_url and not is_link and (_is_own(match[1], given) or "?" in template[: match.start()])
        return quote(written, safe="") if is_escaped else written

    if isinstance(template, dict):
        return {key: filled(part, given) for key, part in template.items()}
    if isinstance(template, list):
        return [filled(part, given) for part in template]
    if not isinstance(template, str):
        return template
    whole = _PLACEHOLDER.fullmatch(template)
    return _value(whole[1], given) if whole and not is_url else _PLACEHOLDER.sub(text, template)


def with_environment(template: str) -> str:
    """`template` with the environment's variables in, and its other placeholders as they are."""

    def text(match: re.Match[str]) -> str:
        return _environment(match[1]) if is_from_environment(match[1]) else match[0]

    return _PLACEHOLDER.sub(text, template)


def is_from_environment(name: str) -> bool:
    return not (_is_own(name, ["token"]) or name.startswith("kept."))


def as_text(value: Any) -> str:
    """Text as it is, nothing for null, and anything else as JSON."""
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)


def _is_own(name: str, offered: Collection[str]) -> bool:
    return name in _ALWAYS or name in offered or name.startswith("variables.")


def _environment(name: str) -> str:
    return os.environ.get(name.removeprefix("env."), "").strip()


def _value(name: str, given: Mapping[str, Any]) -> Any:
    if name == "uuid":
        return str(uuid.uuid4())
    if not name.startswith("variables."):
        return given.get(name) if _is_own(name, given) else _environment(name)
    if (key := name.removeprefix("variables.")) not in given["variables"]:
        raise SetupError(f"Neither the goal nor the set-up hook gave the variable `{key}`.")
    return given["variables"][key]
