"""Keeping secrets out of everything that is stored, printed or sent elsewhere."""

import os
import re
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast

from pydantic import BaseModel
from pydantic_core import from_json

from usergraph.schema.act import Act
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.goal import Goal
from usergraph.schema.storable import HIDDEN as HIDDEN
from usergraph.schema.storable import storable, well_formed
from usergraph.support.secret_names import (
    hide_in_url,
    is_credential_name,
    is_harmless_name,
    is_ordinary,
    is_secret_name,
    is_telling,
    is_url,
    secrets_in_url,
)
from usergraph.support.secret_search import SHORTEST, SecretSearch, Span

# What is a secret in any link, even one that nobody gave us.
_IN_LINK = re.compile(r"://([^/\s\"]+)@|(?:key|token|secret)=((?:[^&\s'\"\\]|\\[u/])+)", re.IGNORECASE)
_PASSWORD = re.compile(r"(?<=\w:)[^\s/:@]+(?=@\w)")
_LINK = re.compile(r":/[^\s'\"`<>]*[^\s'\"`<>.,;)]")
_STAND_IN = re.compile(rf"{re.escape(HIDDEN)}|\$\{{[\w. -]+\}}")
_HOLDS_URL = re.compile(r"(?:URL|URI|DSN|PROXY|ENDPOINT|_BASE)$", re.IGNORECASE)
_NAMED_WITHIN = re.compile(r"(?:^|_)(?:API_?KEY|TOKEN|SECRET|PASSWORD)_(?!.*(?:FILE|PATH|DIR|NAME|URL|ENV)$)")
# Fields that hold what a dialogue or a reading is known by.
_NEVER_SECRET = {"id", "key", "reader"}
_given: set[str] = set()
_search = SecretSearch()
T = TypeVar("T")


def remember_secret(value: str) -> None:
    """Hide `value` from now on, whatever it is called, and in any of its encodings.

    The path of a key's file is no secret, and its parts are those of every path beside it.
    """
    if value not in _given and not _STAND_IN.search(value) and not _is_local_path(value):
        _search.add(value.strip())
        _given.add(value)


def _is_local_path(value: str) -> bool:
    with suppress(OSError, ValueError):
        path = Path(value)
        return path.is_absolute() and len(path.parts) > 2 and path.parent.is_dir()
    return False


def remember_if_unusual(value: str) -> None:
    """Hide a value that may be a secret, unless that would blank ordinary text. Of a URL, only its own secrets."""
    for secret in secrets_in_url(value) if is_url(value) else () if is_ordinary(value) else [value]:
        remember_secret(secret)


def remember_header(name: str, value: str) -> None:
    """Hide a header's value, and with it the token after a scheme, the password in `Basic` or each cookie."""
    if is_harmless_name(name):
        return
    if not is_credential_name(name):
        return remember_if_unusual(value)
    scheme, _, token = value.rpartition(" ")
    secrets = [value, token]
    with suppress(ValueError):
        pair = b64decode(token).decode("latin-1") if scheme.lower() == "basic" else ""
        secrets += [pair, pair.partition(":")[2]]
    for secret in secrets:
        remember_secret(secret)
    for cookie in value.split(";") if name.lower() == "cookie" else ():
        remember_if_unusual(cookie.partition("=")[2])


def remembered_secrets() -> frozenset[str]:
    """Those that `remember_secret` was given, for a worker process to hide too."""
    return frozenset(_given)


def _remember_environment() -> None:
    for name in _telling_names(tuple(os.environ)):
        _remember_variable(name, os.environ.get(name, ""))


@lru_cache(maxsize=1)
def _telling_names(names: tuple[str, ...]) -> list[str]:
    tests = (is_secret_name, _HOLDS_URL.search, _NAMED_WITHIN.search, re.compile("HEADERS$").search)
    return [name for name in names if any(test(name) for test in tests)]


@cache
def _remember_variable(name: str, value: str) -> None:
    """`POSTGRES_PASSWORD=password` is no secret: blanking that word would only give it away."""
    if is_secret_name(name) and value.lower() not in name.lower():
        remember_secret(value)
    elif is_url(value) or not _HOLDS_URL.search(name):
        remember_if_unusual(value)


def hide_in_text(text: str, *, unless_in: str = "") -> str:
    """`text` without any known secret or a link's credentials, but for those that stand in `unless_in` too."""
    _remember_environment()
    return _hidden(text, unless_in)


def _hidden(text: str, unless_in: str = "") -> str:
    pieces, at = list[str](), 0
    for start, end in sorted(_spans(text)):
        if unless_in and text[start:end].lower() in unless_in.lower():
            continue
        if start > at or not pieces:
            pieces += [text[at:start], HIDDEN]
        at = max(at, end)
    return "".join(pieces) + text[at:] if pieces else text


def _spans(text: str) -> list[Span]:
    in_links = _IN_LINK.finditer(text) if "=" in text or "@" in text else ()
    return [*_search.spans(text), *(match.span(1 if match[1] else 2) for match in in_links)]


def holds_secret(text: str, secret: str) -> bool:
    """Whether `secret` is a known one, and `text` holds all of it in one of its encodings."""
    return hide_in_text(secret) == HIDDEN and any(SecretSearch.whole(secret).spans(text))


def hide_in_options(value: Any, *, keeps_ordinary: bool = False) -> Any:
    """A copy of nested options that is safe to store. Its secrets are remembered, in case a server echoes one.

    With `keeps_ordinary`, a URL keeps such query values as `env=test`, which are otherwise secret for all we know.
    """

    def blanked(part: Any, name: str, remember: Callable[[str, str], None] | None) -> Any:
        # A connector's `auth` is a request, only parts of which are secret.
        if remember is None and is_secret_name(name) and not (name == "auth" and isinstance(part, dict)):
            remember = _remember_option
        elif remember is None and name.lower().endswith("headers"):
            remember = remember_header
        if isinstance(part, dict):
            return {key: blanked(item, str(key), remember) for key, item in part.items()}
        if isinstance(part, list):
            return [blanked(item, name, remember) for item in part]
        if remember:
            remember(name, str(part))
            return HIDDEN
        if isinstance(part, str) and is_url(part):
            remember_if_unusual(part)
            return hide_in_url(part, is_telling) if keeps_ordinary else hide_in_url(part)
        return part

    return hide_in_data(blanked(storable(value), "", None))


def _remember_option(name: str, value: str) -> None:
    remember_secret(value)
    if is_credential_name(name) and value.lower().startswith(("bearer ", "basic ", "token ")):
        remember_header(name, value)


def without_secrets(goal: Goal) -> Goal:
    """The goal without the secrets in what the user never says. Those among its variables are remembered."""
    variables = hide_in_options(goal.variables, keeps_ordinary=True) if goal.variables else {}
    expect, environment = hide_in_data([goal.expect, goal.environment])
    return goal.model_copy(update={"variables": variables, "expect": expect, "environment": environment})


def redacted(dialogue: Dialogue) -> Dialogue:
    """The dialogue as it may leave the process, for a file, a trace, the terminal or a hosted judge.

    It can be stored and read back, whatever a model, a check or a scorer has put into it.
    """
    dialogue = dialogue.model_copy(update={"goal": without_secrets(dialogue.goal), "scores": storable(dialogue.scores)})
    try:
        from_json(stored := dialogue.model_dump_json(), cache_strings=False)
    except ValueError:
        return _rewritten(dialogue, lambda text: _hidden(well_formed(text)), storable)
    return _rewritten(dialogue, _hidden) if _spans(stored) else dialogue


def hide_in_data(value: T, *, unless_in: str = "") -> T:
    """A copy of nested data or records, with `hide_in_text` done to its text, its keys and its long numbers."""
    _remember_environment()
    return _rewritten(value, lambda text: _hidden(text, unless_in))


def _rewritten(value: T, change: Callable[[str], str], prepare: Callable[[Any], Any] = lambda field: field) -> T:
    """A copy with each text changed. Each field of a record is `prepare`d first."""

    def rewritten(part: Any) -> Any:
        if isinstance(part, str):
            return part if (text := change(part)) == part else text
        if isinstance(part, dict):
            return {rewritten(key): rewritten(item) for key, item in part.items()}
        if isinstance(part, list):
            return list(map(rewritten, part))
        if isinstance(part, BaseModel):
            ours = _own_words(type(part))
            fields = ((name, item) for name, item in part if name not in ours or isinstance(item, dict))
            return part.model_copy(update={name: rewritten(prepare(item)) for name, item in fields})
        if isinstance(part, Act):
            return part._replace(value=change(part.value))
        if isinstance(part, int) and 10 ** (SHORTEST - 1) <= part < 10**100 and change(str(part)) != str(part):
            return HIDDEN
        return tuple(map(rewritten, part)) if type(part) is tuple else part

    return cast(T, rewritten(value))


@cache
def _own_words(record: type[BaseModel]) -> set[str]:
    """The fields that hold a word of our own vocabulary or a count, and would not be read back with anything else."""
    fields = record.model_fields.items()
    return _NEVER_SECRET | {name for name, f in fields if f.annotation is int or "Literal" in str(f.annotation)}


def hide_in_error(text: str) -> str:
    """`text` without any secret, or the password and query values of any URL in it, even a mistyped one."""
    return hide_in_text(_PASSWORD.sub(HIDDEN, _LINK.sub(lambda link: hide_in_url(link[0]), text)))


def describe_error(error: BaseException) -> str:
    """One line about `error` that is safe to store."""
    ours = type(error).__module__.startswith("usergraph.")
    text = " ".join(hide_in_error(str(error)).encode(errors="replace").decode().split())
    return (text if ours else f"{type(error).__name__}: {text}".removesuffix(": "))[:1000]
