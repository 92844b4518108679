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
    is_likely_secret,
    is_ordinary_text,
    is_secret_name,
    looks_like_url,
    secrets_in_url,
)
from usergraph.support.secret_search import MIN_SECRET_LENGTH, SecretSearch, Span

# The parts of any link that are hidden, even if they were never registered as secrets.
_SECRET_IN_LINK = re.compile(r"://([^/\s\"]+)@|(?:key|token|secret)=((?:[^&\s'\"\\]|\\[u/])+)", re.IGNORECASE)
_PASSWORD = re.compile(r"(?<=\w:)[^\s/:@]+(?=@\w)")
_LINK = re.compile(r":/[^\s'\"`<>]*[^\s'\"`<>.,;)]")
_PLACEHOLDER = re.compile(rf"{re.escape(HIDDEN)}|\$\{{[\w. -]+\}}")
_URL_VARIABLE = re.compile(r"(?:URL|URI|DSN|PROXY|ENDPOINT|_BASE)$", re.IGNORECASE)
_SECRET_WORD_IN_NAME = re.compile(r"(?:^|_)(?:API_?KEY|TOKEN|SECRET|PASSWORD)_(?!.*(?:FILE|PATH|DIR|NAME|URL|ENV)$)")
# Fields that identify a dialogue or a reading.
_IDENTIFYING_FIELDS = {"id", "key", "reader"}
_given: set[str] = set()
_search = SecretSearch()
T = TypeVar("T")


def remember_secret(value: str) -> None:
    """Register `value` as a secret for the whole process, so that it is hidden from now on in any of its encodings.

    One under 8 characters is not hidden in plain text. A placeholder or a local file's path is ignored: a key file's
    path is no secret, and hiding its parts would blank every path beside it.
    """
    if value not in _given and not _PLACEHOLDER.search(value) and not _is_local_path(value):
        _search.add(value.strip())
        _given.add(value)


def _is_local_path(value: str) -> bool:
    """Whether `value` is an absolute path, two or more levels deep, whose parent folder exists."""
    with suppress(OSError, ValueError):
        path = Path(value)
        return path.is_absolute() and len(path.parts) > 2 and path.parent.is_dir()
    return False


def remember_if_unusual(value: str) -> None:
    """Register `value` as a secret, unless it could be ordinary text. Of a URL, register only the secrets in it."""
    for secret in secrets_in_url(value) if looks_like_url(value) else () if is_ordinary_text(value) else [value]:
        remember_secret(secret)


def remember_header(name: str, value: str) -> None:
    """Register an HTTP header's value as a secret, unless the header is known to be harmless.

    For a credential, the token after a scheme, the password in `Basic` and each cookie are registered too. Any other
    header's value is registered only if it could not be ordinary text.
    """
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
    """The values registered by `remember_secret` so far, for a worker process to hide too."""
    return frozenset(_given)


def _remember_environment() -> None:
    """Register the secrets that are now in the process's environment variables."""
    for name in _sensitive_variable_names(tuple(os.environ)):
        _remember_variable(name, os.environ.get(name, ""))


@lru_cache(maxsize=1)
def _sensitive_variable_names(names: tuple[str, ...]) -> list[str]:
    """Those of the environment variables' `names` that suggest a secret, a URL or headers."""
    tests = (is_secret_name, _URL_VARIABLE.search, _SECRET_WORD_IN_NAME.search, re.compile("HEADERS$").search)
    return [name for name in names if any(test(name) for test in tests)]


@cache
def _remember_variable(name: str, value: str) -> None:
    """Register an environment variable's value as a secret, if its name or its looks call for that.

    A value that is part of the name, as in `POSTGRES_PASSWORD=password`, is not a secret by name: blanking that word
    would give it away.
    """
    if is_secret_name(name) and value.lower() not in name.lower():
        remember_secret(value)
    elif looks_like_url(value) or not _URL_VARIABLE.search(name):
        remember_if_unusual(value)


def hide_in_text(text: str, *, unless_in: str = "") -> str:
    """`text` with `HIDDEN` for each registered secret, a link's `user:password`, and what follows `key=` or the like.

    One that also occurs in the text `unless_in`, in any case, is kept. The environment's secrets are registered first.
    """
    _remember_environment()
    return _mask_secrets(text, unless_in)


def _mask_secrets(text: str, unless_in: str = "") -> str:
    """`text` with its secrets replaced by `HIDDEN`, except those in `unless_in`. The environment is not reread."""
    pieces, at = list[str](), 0
    for start, end in sorted(_secret_spans(text)):
        if unless_in and text[start:end].lower() in unless_in.lower():
            continue
        if start > at or not pieces:
            pieces += [text[at:start], HIDDEN]
        at = max(at, end)
    return "".join(pieces) + text[at:] if pieces else text


def _secret_spans(text: str) -> list[Span]:
    """The start and end of each known secret and each link's credentials in `text`. They may overlap."""
    in_links = _SECRET_IN_LINK.finditer(text) if "=" in text or "@" in text else ()
    return [*_search.spans(text), *(match.span(1 if match[1] else 2) for match in in_links)]


def contains_secret(text: str, secret: str) -> bool:
    """Whether `secret` is a known secret, and `text` contains all of it in one of its encodings."""
    return hide_in_text(secret) == HIDDEN and any(SecretSearch.whole(secret).spans(text))


def hide_in_options(value: Any, *, keeps_ordinary: bool = False) -> Any:
    """A copy of nested options with `HIDDEN` for known secrets, and for all under `headers` or a name like `api_key`.

    The secrets found are registered, in case a server echoes one. With `keeps_ordinary`, a URL keeps query values such
    as `env=test`, which are otherwise hidden to be safe.
    """

    def mask(part: Any, name: str, remember: Callable[[str, str], None] | None) -> Any:
        """A copy of the option `part`, called `name`, with headers, values of secret names and URL secrets hidden.

        `remember` is set below a secret or a headers key. It registers each value there, and all are hidden.
        """
        # A connector's `auth` is a request, only parts of which are secret.
        if remember is None and is_secret_name(name) and not (name == "auth" and isinstance(part, dict)):
            remember = _remember_option
        elif remember is None and name.lower().endswith("headers"):
            remember = remember_header
        if isinstance(part, dict):
            return {key: mask(item, str(key), remember) for key, item in part.items()}
        if isinstance(part, list):
            return [mask(item, name, remember) for item in part]
        if remember:
            remember(name, str(part))
            return HIDDEN
        if isinstance(part, str) and looks_like_url(part):
            remember_if_unusual(part)
            return hide_in_url(part, is_likely_secret) if keeps_ordinary else hide_in_url(part)
        return part

    return hide_in_data(mask(storable(value), "", None))


def _remember_option(name: str, value: str) -> None:
    """Register an option's value as a secret, and its token too if it is a credential such as `Bearer TOKEN`."""
    remember_secret(value)
    if is_credential_name(name) and value.lower().startswith(("bearer ", "basic ", "token ")):
        remember_header(name, value)


def without_secrets(goal: Goal) -> Goal:
    """A copy of the goal with secrets hidden in `variables`, `expect` and `environment`, which the user never says.

    The secrets among its variables are registered.
    """
    variables = hide_in_options(goal.variables, keeps_ordinary=True) if goal.variables else {}
    expect, environment = hide_in_data([goal.expect, goal.environment])
    return goal.model_copy(update={"variables": variables, "expect": expect, "environment": environment})


def redacted(dialogue: Dialogue) -> Dialogue:
    """The dialogue with all secrets hidden, safe for a file, a trace, the terminal or a hosted judge.

    It can be stored and read back, whatever a model, a check or a scorer has put into it.
    """
    dialogue = dialogue.model_copy(update={"goal": without_secrets(dialogue.goal), "scores": storable(dialogue.scores)})
    try:
        from_json(stored := dialogue.model_dump_json(), cache_strings=False)
    except ValueError:
        return _map_text(dialogue, lambda text: _mask_secrets(well_formed(text)), storable)
    return _map_text(dialogue, _mask_secrets) if _secret_spans(stored) else dialogue


def hide_in_data(value: T, *, unless_in: str = "") -> T:
    """A copy of nested data or records, with `hide_in_text` done to its text, its keys and its long numbers.

    Unlike `hide_in_options`, it hides no value for its key's name. A record's `_exempt_fields`, such as `id`, are kept.
    """
    _remember_environment()
    return _map_text(value, lambda text: _mask_secrets(text, unless_in))


def _map_text(value: T, change: Callable[[str], str], prepare: Callable[[Any], Any] = lambda field: field) -> T:
    """A copy of nested data or records with `change` applied to each string and key.

    `prepare` is applied to each field of a record first. A long integer that `change` would alter becomes `HIDDEN`.
    """

    def visit(part: Any) -> Any:
        """A copy of `part` with `change` applied to its text, recursively. A record's exempt fields are kept."""
        if isinstance(part, str):
            return part if (text := change(part)) == part else text
        if isinstance(part, dict):
            return {visit(key): visit(item) for key, item in part.items()}
        if isinstance(part, list):
            return list(map(visit, part))
        if isinstance(part, BaseModel):
            ours = _exempt_fields(type(part))
            fields = ((name, item) for name, item in part if name not in ours or isinstance(item, dict))
            return part.model_copy(update={name: visit(prepare(item)) for name, item in fields})
        if isinstance(part, Act):
            return part._replace(value=change(part.value))
        if isinstance(part, int) and 10 ** (MIN_SECRET_LENGTH - 1) <= part < 10**100 and change(str(part)) != str(part):
            return HIDDEN
        return tuple(map(visit, part)) if type(part) is tuple else part

    return cast(T, visit(value))


@cache
def _exempt_fields(record: type[BaseModel]) -> set[str]:
    """The names of the record's fields that are never masked: identifiers, integers and `Literal`s.

    With `HIDDEN` in one of them, the record could not be read back.
    """
    fields = record.model_fields.items()
    return _IDENTIFYING_FIELDS | {name for name, f in fields if f.annotation is int or "Literal" in str(f.annotation)}


def hide_in_error(text: str) -> str:
    """`text` without any secret, or the password and query values of any URL in it, even a mistyped one."""
    return hide_in_text(_PASSWORD.sub(HIDDEN, _LINK.sub(lambda link: hide_in_url(link[0]), text)))


def describe_error(error: BaseException) -> str:
    """The error's message on one line, without secrets, cut to 1,000 characters.

    The name of its type comes first, unless it is one of usergraph's own errors.
    """
    ours = type(error).__module__.startswith("usergraph.")
    text = " ".join(hide_in_error(str(error)).encode(errors="replace").decode().split())
    return (text if ours else f"{type(error).__name__}: {text}".removesuffix(": "))[:1000]
