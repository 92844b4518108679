"""Where an OpenAI-compatible server is, and its key."""

import os
from typing import NamedTuple
from urllib.parse import urlsplit

from usergraph.schema.errors import InputError
from usergraph.support.secrets import remember_secret

OPENAI_URL = "https://api.openai.com/v1"


class Endpoint(NamedTuple):
    """A server's URL (None for OpenAI's default), its API key, and whether it is OpenAI's own."""

    base_url: str | None
    key: str
    is_openai: bool


def endpoint(base_url: str | None, api_key_env: str, part: str = "model") -> Endpoint:
    """The server at `base_url` or OPENAI_BASE_URL, with the key in the environment variable `api_key_env`.

    The key is remembered as a secret, and is "" if it is not set. Raises `InputError`, naming the option as `part`'s,
    for a URL that is not HTTP, or for a missing key that OpenAI or a custom `api_key_env` needs.
    """
    base_url = base_url or os.environ.get("OPENAI_BASE_URL") or None
    if base_url and not base_url.lower().startswith(("http://", "https://")):
        raise InputError(f"{part}.base_url (or OPENAI_BASE_URL) should start with http:// or https://.")
    is_openai = base_url is None or (urlsplit(base_url).hostname or "").endswith(".openai.com")
    key = os.environ.get(api_key_env, "").strip()
    if not key and (is_openai or api_key_env != "OPENAI_API_KEY"):
        raise InputError(
            f"No API key: set OPENAI_API_KEY, or the variable that {part}.api_key_env names. "
            f"For a server of your own, use --set {part}.base_url=URL."
        )
    remember_secret(key)
    return Endpoint(base_url, key, is_openai)
