"""`${message}`, `${session_id}`, `${variables.NAME}` and `${ENVIRONMENT_VARIABLE}` in a connector's requests."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote

from usergraph.schema.errors import InputError, SetupError
from usergraph.support.validation import suggest

_PLACEHOLDER = re.compile(r"\$\{\s*([^{}]*?)\s*\}")
_OTHER_STYLE = re.compile(r"\{\s*(message|session_id)\s*\}|\$(message|session_id)\b")
_OWN = ("message", "session_id", "variables")


def names_in(template: Any) -> Iterator[str]:
    if isinstance(template, str):
        if other := _OTHER_STYLE.search(_PLACEHOLDER.sub("", template)):
            raise InputError(f"write the placeholder as ${{{other[1] or other[2]}}}.")
        yield from _PLACEHOLDER.findall(template)
    elif isinstance(template, dict | list):
        for part in template.values() if isinstance(template, dict) else template:
            yield from names_in(part)


def check_names(template: Any) -> None:
    for name in names_in(template):
        if _is_own(name) or _environment(name):
            continue
        if name.islower() and not name.startswith("env."):
            raise InputError(f"${{{name}}} is no placeholder. {suggest(name, [*_OWN[:2], 'variables.NAME'])}")
        raise InputError(f"the environment variable {name.removeprefix('env.')} is not set.")


def filled(template: Any, given: Mapping[str, Any], *, is_url: bool = False) -> Any:
    """Values go in once, as data. A string that is one placeholder becomes the value itself, of whatever type."""

    def text(match: re.Match[str]) -> str:
        value = _value(match[1], given)
        written = value if isinstance(value, str) else "" if value is None else json.dumps(value)
        return (
            quote(written, safe="") if is_url and (_is_own(match[1]) or "?" in template[: match.start()]) else written
        )

    if isinstance(template, dict):
        return {key: filled(part, given) for key, part in template.items()}
    if isinstance(template, list):
        return [filled(part, given) for part in template]
    if not isinstance(template, str):
        return template
    whole = _PLACEHOLDER.fullmatch(template)
    return _value(whole[1], given) if whole and not is_url else _PLACEHOLDER.sub(text, template)


def _is_own(name: str) -> bool:
    return name in _OWN or name.startswith("variables.")


def _environment(name: str) -> str:
    return os.environ.get(name.removeprefix("env."), "").strip()


def _value(name: str, given: Mapping[str, Any]) -> Any:
    if not name.startswith("variables."):
        return given.get(name) if name in _OWN else _environment(name)
    if (key := name.removeprefix("variables.")) not in given["variables"]:
        raise SetupError(f"Neither the goal nor the set-up hook gave the variable `{key}`.")
    return given["variables"][key]
