"""Telling apart runs whose URLs differ only in a query value, which is not stored."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import Any

from usergraph.preparation.dotted import dotted_settings
from usergraph.preparation.settings import Settings, Spec
from usergraph.support.console import print_notice
from usergraph.support.secret_names import is_credential_name, looks_like_url, sensitive_query_values
from usergraph.support.secret_search import MIN_SECRET_LENGTH

Checksums = dict[str, str]
_ROUNDS, _BYTES = 20_000, 2


def query_checksums(settings: Settings, bot_url: object) -> Checksums:
    """A checksum for each query value of the run's URLs, by setting and parameter, as in `system?tenant`.

    Those known to be no secret, such as `lang=en`, get none. `bot_url`, if there is one, stands for the `system`
    setting.
    """
    parts = {part: spec.plain() for part, spec in settings if isinstance(spec, Spec)}
    return _checksums_in(dotted_settings(parts) | ({"system": bot_url} if bot_url else {}))


def _checksums_in(settings: Mapping[str, Any]) -> Checksums:
    """A checksum for each query parameter of the URLs among dotted `settings`, by `setting?parameter`.

    A short credential gets none, since it could be guessed from one.
    """
    values = defaultdict(list)
    for key, url in settings.items():
        for name, value in sensitive_query_values(url) if isinstance(url, str) and looks_like_url(url) else ():
            if len(value) >= MIN_SECRET_LENGTH or not is_credential_name(name):
                values[f"{key}?{name}"].append(value)
    return {place: _checksum(place, "&".join(each)) for place, each in values.items()}


@cache
def _checksum(place: str, value: str) -> str:
    """A two-byte hash of `value` in hex, salted with `place`: enough to notice a change, too little to reveal a key."""
    return hashlib.pbkdf2_hmac(
        "sha256", value.encode(errors="replace"), place.encode(errors="replace"), _ROUNDS, _BYTES
    ).hex()


def query_changes(stored: Mapping[str, Any], wanted: Mapping[str, Any]) -> list[str]:
    """A phrase for each URL query parameter that both run records have, with different values.

    A credential may have been renewed, so a change in one is printed as a notice and not returned. A record from before
    there were checksums has the values themselves.
    """
    before, now = stored.get("queries") or _checksums_in(dotted_settings(stored["settings"])), wanted.get("queries", {})
    changes = []
    for place in sorted(place for place in before.keys() & now.keys() if before[place] != now[place]):
        key, _, name = place.partition("?")
        change = f"`{name}` in the URL of {key} has another value"
        if is_credential_name(name):
            print_notice(
                f"{change} than when this run began. If that makes it another {key.partition('.')[0]}, use --fresh."
            )
        else:
            changes.append(change)
    return changes
