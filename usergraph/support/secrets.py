"""Keeping keys out of everything that is stored or printed."""

import json
import os
import re
from functools import lru_cache
from typing import Any, TypeVar, cast

from pydantic import BaseModel

from usergraph.schema.act import Act
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.goal import Goal

HIDDEN = "[hidden]"
_SECRET_NAME = re.compile(r"(key|token|secret|password|credentials?|authorization|headers)$", re.IGNORECASE)
_IN_URL = re.compile(r"(?<=://)[^/\s]+(?=@)|(?:(?<=key=)|(?<=token=)|(?<=secret=))[^&\s'\"]+", re.IGNORECASE)
_SHORTEST_SECRET = 8
_given: set[str] = set()
# Fields that hold a word of our own vocabulary, or what a dialogue is known by.
_NEVER_SECRET = {"id", "speaker", "source", "end_reason", "kind", "party", "status", "role", "outcome", "key", "reader"}
T = TypeVar("T")


def remember_secret(value: str) -> None:
    """Hide `value` from now on, whatever it is called."""
    _given.add(value)


def remembered_secrets() -> frozenset[str]:
    """Those that `remember_secret` was given, for a worker process to hide too."""
    return frozenset(_given)


def hide_in_text(text: str) -> str:
    """`text` without the environment's secrets, those given as options, or a URL's credentials."""
    for secret in _known():
        text = text.replace(secret, HIDDEN)
    return _IN_URL.sub(HIDDEN, text)


def _known() -> list[str]:
    known = _given | {os.environ.get(name, "") for name in _secret_names(tuple(os.environ))}
    return sorted((secret for secret in known if len(secret) >= _SHORTEST_SECRET), key=len, reverse=True)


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
    """The goal as a trace may show it. The secrets among its variables are remembered."""
    variables = hide_in_options(goal.variables)
    hidden = {
        "variables": variables,
        "expect": hide_in_data(goal.expect),
        "environment": hide_in_data(goal.environment),
    }
    return goal.model_copy(update=hidden)


def redacted(dialogue: Dialogue) -> Dialogue:
    """The dialogue as it may leave the process, for a file, a trace, the terminal or a hosted judge."""
    dialogue = dialogue.model_copy(update={"goal": without_secrets(dialogue.goal)})
    stored = dialogue.model_dump_json()
    escaped = (json.dumps(secret, ensure_ascii=False)[1:-1] for secret in _known())
    return hide_in_data(dialogue) if any(secret in stored for secret in escaped) or _IN_URL.search(stored) else dialogue


def hide_in_data(value: T) -> T:
    """A copy of nested data or records, without any secret in its text."""
    hidden: Any = value
    if isinstance(value, BaseModel):
        hidden = value.model_copy(update={k: hide_in_data(item) for k, item in value if k not in _NEVER_SECRET})
    elif isinstance(value, dict):
        hidden = {key: hide_in_data(item) for key, item in value.items()}
    elif isinstance(value, list):
        hidden = [hide_in_data(item) for item in value]
    elif isinstance(value, Act):
        hidden = value._replace(value=hide_in_text(value.value))
    elif isinstance(value, str):
        hidden = hide_in_text(value)
    return cast(T, hidden)


def describe_error(error: BaseException) -> str:
    """One line about `error` that is safe to store."""
    ours = type(error).__module__.startswith("usergraph.")
    text = " ".join(str(error).encode(errors="replace").decode().split())
    return hide_in_text(text if ours else f"{type(error).__name__}: {text}".removesuffix(": "))[:1000]
