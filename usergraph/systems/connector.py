"""A connector: how to talk to a bot over HTTP."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urljoin, urlsplit

import jmespath
from jmespath.exceptions import JMESPathError
from pydantic import AfterValidator, BeforeValidator, JsonValue, PositiveFloat, ValidationError

from usergraph.corpora.documents import read_document
from usergraph.schema.errors import InputError
from usergraph.schema.written import Text, Written, lowered, one_or_more
from usergraph.support.plugins import look_in
from usergraph.support.secrets import remember_secret
from usergraph.support.validation import explain
from usergraph.systems.placeholders import check_names, filled, names_in

_SECRET_HEADER = re.compile(r"auth|key|token|secret|password|cookie|signature", re.IGNORECASE)


def _compiles(path: str) -> str:
    """JSONPath's `$.` and a number between dots are taken as they are meant."""
    path = re.sub(r"(?:^|\.)(\d+)(?=\.|$)", r"[\1]", path.strip().removeprefix("$").removeprefix(".")) or "@"
    try:
        jmespath.compile(path)
    except JMESPathError:
        raise ValueError("not a JMESPath, such as `data.messages[*].text`") from None
    return path


JsonPath = Annotated[str, AfterValidator(_compiles)]


class Request(Written):
    url: Text
    method: Annotated[Literal["get", "post", "put", "patch", "delete"], BeforeValidator(lowered)] = "post"
    headers: dict[str, Text] = {}
    body: JsonValue = None


class Connector(Request):
    """The request for a message, and where in its answer each part of a reply is."""

    protocol: Annotated[Literal["default", "rasa"] | None, BeforeValidator(lowered)] = None
    reply: JsonPath | None = None
    tool_calls: JsonPath | None = None
    state: JsonPath | None = None
    ended: JsonPath | None = None
    handover: JsonPath | None = None
    usage: JsonPath | None = None
    session_id: JsonPath | None = None
    events: Annotated[list[Text], BeforeValidator(one_or_more)] = []
    start: Request | None = None
    setup: Request | None = None
    teardown: Request | None = None
    clicks: bool = True
    opens: bool = False
    timeout: PositiveFloat = 120

    def requests(self) -> Iterator[Request]:
        return filter(None, [self, self.start, self.setup, self.teardown])

    def placeholders(self) -> set[str]:
        return {name for request in self.requests() for name in names_in(_template(request))}

    def prepared(self, request: Request, given: Mapping[str, Any]) -> Request:
        """With its values in. A URL may be relative to the bot's, whose headers go to no other server."""
        base, own = (filled(each.url, given, is_url=True) for each in (self, request))
        url = urljoin(base, own)
        headers = (self.headers if urlsplit(url)[:2] == urlsplit(base)[:2] else {}) | request.headers
        headers = {name: str(value) for name, value in filled(headers, given).items() if value is not None}
        for name, value in headers.items():
            for secret in (value, value.rpartition(" ")[2]) if _SECRET_HEADER.search(name) else ():
                remember_secret(secret)
        return Request.model_construct(
            url=url, method=request.method, headers=headers, body=filled(request.body, given)
        )


def connector_keys(target: str) -> dict[str, Any]:
    """The keys that a URL stands for, or that a file holds."""
    if is_url(target):
        return {"url": target}
    path = Path(target).expanduser()
    if not isinstance(keys := read_document(path), dict):
        raise InputError(f"{path} should hold a connector's keys, such as `url:` and `reply:`.")
    look_in(path.parent)
    keys = {str(key).strip().lower(): value for key, value in keys.items()}
    if "worksheets" in keys:
        raise InputError(f"{path} is a worksheet, not a connector file. Give it as worksheet:{target}.")
    return keys


def as_connector(keys: Mapping[str, Any], where: str) -> Connector:
    try:
        connector = Connector.model_validate(keys)
        for request in connector.requests():
            check_names(_template(request))
        variables = {name.partition(".")[2]: "0" for name in connector.placeholders()}
        url = filled(connector.url, {"variables": variables}, is_url=True)
        if not is_url(url) or not urlsplit(url).hostname or urlsplit(url).port == 0:
            raise InputError("url: should be like https://host/path.")
        if connector.body is not None and "message" not in names_in(_template(connector)):
            raise InputError("body: it has no ${message}, so the bot would hear nothing.")
    except ValidationError as error:
        raise InputError(f"{where}: {explain(error, Connector.model_fields)}") from error
    except (InputError, ValueError) as error:
        raise InputError(f"{where}: {error}") from error
    return connector


def is_url(target: str) -> bool:
    return target.lower().startswith(("http://", "https://"))


def _template(request: Request) -> list[Any]:
    return [request.url, request.headers, request.body]
