"""Keeping keys out of everything that is stored or printed."""

import os
import re
from functools import lru_cache
from typing import Any

from usergraph.schema.goal import Goal

HIDDEN = "[hidden]"
_SECRET_NAME = re.compile(r"(key|token|secret|password|credentials?|authorization|headers)$", re.IGNORECASE)
_IN_URL = re.compile(r"(?<=://)[^/\s]+(?=@)|(?:(?<=key=)|(?<=token=)|(?<=secret=))[^&\s'\"]+", re.IGNORECASE)
_SHORTEST_SECRET = 8
_given: set[str] = set()


def remember_secret(value: str) -> None:
    """Hide `value` from now on, whatever it is called."""
    _given.add(value)


def hide_in_text(text: str) -> str:
    """`text` without the environment's secrets, those given as options, or a URL's credentials."""
    known = _given | {os.environ.get(name, "") for name in _secret_names(tuple(os.environ))}
    for secret in sorted(known, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, HIDDEN)
    return _IN_URL.sub(HIDDEN, text)


@lru_cache(maxsize=1)
def _secret_names(names: tuple[str, ...]) -> list[str]:
    return list(filter(_SECRET_NAME.search, names))


def hide_in_options(value: Any, *, secret: bool = False) -> Any:
    """A copy of nested options that is safe to store. Its secrets are remembered, in case a server echoes one."""
    if isinstance(value, dict):
        return {k: hide_in_options(v, secret=secret or bool(_SECRET_NAME.search(k))) for k, v in value.items()}
    if isinstance(value, list):
        return [hide_in_options(item, secret=secret) for item in value]
    if secret:
        remember_secret(str(value))
        return HIDDEN
    return hide_in_text(value) if isinstance(value, str) else value


def without_secrets(goal: Goal) -> Goal:
    return goal.model_copy(update={"variables": hide_in_options(goal.variables)})


def hide_in_data(value: Any) -> Any:
    """A copy of what a bot sent, without any secret that it echoes."""
    if isinstance(value, dict):
        return {key: hide_in_data(item) for key, item in value.items()}
    if isinstance(value, list):
        return [hide_in_data(item) for item in value]
    return hide_in_text(value) if isinstance(value, str) else value


def describe_error(error: BaseException) -> str:
    """One line about `error` that is safe to store."""
    ours = type(error).__module__.startswith("usergraph.")
    text = " ".join(str(error).encode(errors="replace").decode().split())
    return hide_in_text(text if ours else f"{type(error).__name__}: {text}".removesuffix(": "))[:1000]
