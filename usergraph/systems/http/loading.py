"""Loading and validating a connector, from a URL or a connector file."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pydantic import ValidationError

from usergraph.files.documents import read_document
from usergraph.schema.errors import InputError
from usergraph.support.plugins import add_to_import_path
from usergraph.support.validation import explain_validation_error
from usergraph.systems.http.connector import Connector, is_socket, is_url
from usergraph.systems.http.placeholders import check_names, names_in

_PASSWORD_AS_PORT = re.compile(r"\w+://[^/?#@:\[]*:(?!\d*(?:[/?#]|$))[^/?#@]*(?:[/?#]|$)")


def connector_keys(target: str) -> dict[str, Any]:
    """`{"url": target}` for a URL, or else the keys of that file, in snake case.

    The file's folder is added to where Python modules are looked for. `InputError` if it is no connector file.
    """
    if is_url(target):
        return {"url": target}
    path = Path(target).expanduser()
    if not isinstance(keys := read_document(path), dict):
        raise InputError(f"{path} should hold a connector's keys, such as `url:` and `reply:`.")
    add_to_import_path(path.parent)
    keys = {str(key).strip().lower().replace(" ", "_").replace("-", "_"): value for key, value in keys.items()}
    if "worksheets" in keys:
        raise InputError(f"{path} is a worksheet, not a connector file. Give it as worksheet:{target}.")
    return keys


def as_connector(keys: Mapping[str, Any], where: str) -> Connector:
    """The validated connector for `keys`. Raises `InputError`, beginning with `where`, if it could not work.

    Its secrets are remembered. If nothing uses the token from `auth`, a Bearer header is added.
    """
    try:
        connector = Connector.model_validate(keys)
        _check_placeholders(connector)
        connector.remember_secrets({})
        _check_transport(connector)
    except ValidationError as error:
        raise InputError(f"{where}: {explain_validation_error(error, Connector.model_fields)}") from error
    except (InputError, ValueError) as error:
        raise InputError(f"{where}: {error}") from error
    if connector.auth and "token" not in connector.placeholders():
        if "authorization" in map(str.lower, connector.headers):
            raise InputError(f"{where}: auth: nothing uses its ${{token}}, and there is an Authorization header.")
        return connector.model_copy(update={"headers": connector.headers | {"Authorization": "Bearer ${token}"}})
    return connector


def _check_placeholders(connector: Connector) -> None:
    """Raise `InputError` for an unknown placeholder, a body that would not carry the message, or the like.

    It is also raised for both a `body` and a `form`, and for a `history_item` that is unused or has no content.
    """
    kept = [f"kept.{name}" for name in connector.keep]
    for request in connector.requests():
        check_names(request.template(), [*kept, "token"] if connector.auth and request is not connector.auth else kept)
        if request.body is not None and request.form is not None:
            raise InputError("a request has a `body` or a `form`, not both.")
    is_heard = {"message", "history"} & set(names_in(connector.template()))
    if (connector.body is not None or connector.form is not None) and not is_heard:
        raise InputError("body: it has no ${message} or ${history}, so the bot would hear nothing.")
    if connector.history_item is not None:
        check_names(connector.history_item, ["role", "content"])
        if "content" not in names_in(connector.history_item):
            raise InputError("history_item: it has no ${content}, so the bot would hear nothing.")
        if "history" not in connector.placeholders():
            raise InputError("history_item: no request uses ${history}.")


def _check_transport(connector: Connector) -> None:
    """Raise `InputError` if the URL is malformed, or `poll`, `form`, `quiet` or another URL does not suit it."""
    url = connector.sample_url()
    if _PASSWORD_AS_PORT.match(url):
        raise InputError("url: its port is no number. In a password, write / ? # as %2F %3F %23.")
    if not is_url(url) or not urlsplit(url).hostname or urlsplit(url).port == 0:
        raise InputError("url: should be like https://host/path or wss://host/path.")
    for name in ("auth", "start", "poll", "setup", "teardown"):
        if (request := getattr(connector, name)) and is_socket(request.url):
            raise InputError(f"{name}.url: should be HTTP. A `start` with no `url` is sent on the bot's WebSocket.")
    if is_socket(url) and (connector.poll or connector.form):
        raise InputError("a WebSocket takes no `poll` or `form`.")
    if connector.poll and not connector.until:
        raise InputError("poll: say with `until` which answer holds the reply, as in until: status == 'done'.")
    if "quiet" in connector.model_fields_set and (connector.until or not is_socket(url)):
        raise InputError("quiet: it is for a WebSocket that has no `until`.")
