"""Recognising a secret by its name, by its looks, or by its place in a URL."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import unquote

from usergraph.schema.storable import HIDDEN
from usergraph.support.secret_search import MIN_SECRET_LENGTH, looks_like_words

_SECRET_NAME = re.compile(
    r"(?:key|token|secret|password|passwd|passphrase|passcode|credentials?|authorization|cookie|signature|jwt"
    r"|passwords|secrets|(?:api|access|auth|secret)[_-]?(?:keys|tokens)"
    r"|(?<![a-z])(?:auth|sig|pass)|_pwd)(?:[_-]?\d+|_base)?$",
    re.IGNORECASE,
)
_CREDENTIAL = re.compile(r"auth(?!or\b)|key(?!word)|token|secret|password|^(?:code|pwd?|pin|otp)$", re.IGNORECASE)
_HARMLESS = re.compile(
    r"(?:api[-_]?)?version|v|lang(?:uage)?|locale|format|stream|alt|accept(?:-\w+)?|content-\w+|user-agent",
    re.IGNORECASE,
)
_URL = re.compile(r"[a-z][a-z0-9+.-]*://[^\n]*|[^\s?]*\?[^\s=]+=[^\n]*", re.IGNORECASE)
_USERINFO = re.compile(r"(?<=://)[^/\s]+(?=@)")
_PARAMETER = re.compile(r"(?<=[?&#])(?:([^=&#]*)=)?([^&#]+)")
_PLACEHOLDERS = re.compile(r"(?:\$\{[^{}]*\})+")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_SHORTEST_CODE = 5


def is_secret_name(name: str) -> bool:
    """Whether an environment variable or an option of this name holds a secret, judging by how the name ends.

    `API_KEY`, `authToken` and `password2` do. `max_tokens` and `KEY_FILE` do not.
    """
    return bool(_SECRET_NAME.search(name))


def is_credential_name(name: str) -> bool:
    """Whether a header or a URL's parameter of this name holds a secret.

    It is wider than `is_secret_name`: `auth`, `key`, `token` and the like may stand anywhere, and `code` or `pin`
    alone.
    """
    return is_secret_name(name) or bool(_CREDENTIAL.search(name))


def is_harmless_name(name: str) -> bool:
    """Whether a header or a URL's parameter of this name is known to hold no secret."""
    return bool(_HARMLESS.fullmatch(name))


def is_ordinary_text(value: str) -> bool:
    """Whether `value` could come up in a dialogue by chance: it is under 8 characters, a date, or plain words.

    A date must be like `2027-03-04`, and words may have only letters and spaces, so `open-sesame` is not ordinary.
    """
    is_words = looks_like_words(value) and value.replace(" ", "").isalpha()
    return len(value) < MIN_SECRET_LENGTH or is_words or bool(_DATE.fullmatch(value))


def looks_like_url(text: str) -> bool:
    """Whether all of `text` is a URL, or a relative one with a query."""
    return bool(_URL.fullmatch(text))


def sensitive_query_values(url: str) -> Iterator[tuple[str, str]]:
    """The name and the undecoded value of each of the URL's query parameters, unless it is known to be no secret.

    So `env=test` is among them, and `lang=en` or a placeholder is not. A value without a name gets the name "".
    """
    matches = _PARAMETER.finditer(url, url.find("?")) if "?" in url else ()
    return ((match[1] or "", match[2]) for match in matches if _may_be_secret(match[1] or "", match[2]))


def _may_be_secret(name: str, value: str) -> bool:
    """Whether a URL's parameter could be a secret: it is not harmless by name, already hidden or a placeholder."""
    return not (is_harmless_name(name) or value == HIDDEN or _PLACEHOLDERS.fullmatch(value))


def is_likely_secret(name: str, value: str) -> bool:
    """Whether a URL's parameter has a credential's name, or a value that looks like a code and not ordinary text."""
    is_code = _SHORTEST_CODE <= len(value) < MIN_SECRET_LENGTH and not looks_like_words(value)
    return is_credential_name(name) or is_code or not is_ordinary_text(unquote(value))


def hide_in_url(url: str, is_hidden: Callable[[str, str], bool] = lambda name, value: True) -> str:
    """`url` with `HIDDEN` for its user and password, and for each query value that may be a secret.

    That is every value but those of harmless names such as `lang`, and placeholders. `is_hidden`, which gets the name
    and the undecoded value, can narrow it.
    """

    def mask_parameter(match: re.Match[str]) -> str:
        """The matched query parameter, with `HIDDEN` for its value if that is to be hidden."""
        name, value = match[1] or "", match[2]
        return (
            match[0].removesuffix(value) + HIDDEN
            if _may_be_secret(name, value) and is_hidden(name, value)
            else match[0]
        )

    address, mark, query = url.partition("?")
    return _USERINFO.sub(HIDDEN, address) + _PARAMETER.sub(mask_parameter, mark + query)


def secrets_in_url(url: str) -> Iterator[str]:
    """The decoded credentials and likely secret query values of `url`, to hide wherever a server repeats them.

    A short value is given as `name=value`, since it could not be recognised alone.
    """
    if userinfo := _USERINFO.search(url.partition("?")[0]):
        user, colon, password = map(unquote, userinfo[0].partition(":"))
        is_telling_password = password.lower() not in ("password", user.lower(), url.partition(":")[0].lower())
        yield from (user + colon + password, *[password] * is_telling_password, *[user] * (not is_ordinary_text(user)))
    for name, written in sensitive_query_values(url):
        if is_likely_secret(name, written):
            yield value if len(value := unquote(written)) >= MIN_SECRET_LENGTH else f"{name}={value}"
