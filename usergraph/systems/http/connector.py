"""A connector: how to talk to a bot over HTTP or a WebSocket."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal
from urllib.parse import urljoin, urlsplit

from pydantic import BeforeValidator, JsonValue, PositiveFloat

from usergraph.schema.lenient import LenientModel, Text, as_item_list, lower_if_text
from usergraph.systems.http.credentials import remember_request_secrets, spoken_parameters
from usergraph.systems.http.paths import Condition, JsonPath
from usergraph.systems.http.placeholders import as_text, fill_placeholders, names_in

Method = Annotated[Literal["get", "post", "put", "patch", "delete"], BeforeValidator(lower_if_text)]


class Request(LenientModel):
    """An HTTP request as a connector file gives it, which may hold placeholders."""

    url: Text
    method: Method = "post"
    headers: dict[str, Text] = {}
    body: JsonValue = None
    form: dict[str, Text] | None = None

    def template(self) -> list[Any]:
        """The parts that may hold placeholders: the URL, headers, body and form."""
        return [self.url, self.headers, self.body, self.form]


class PreparedRequest(Request):
    """A request with its placeholders filled. `spoken` names the URL's parameters that hold dialogue, and no secret."""

    spoken: list[str] = []


class Start(Request):
    """A dialogue's first request. Without a `url` it goes to the bot's own: on a WebSocket, as the first frame."""

    url: Text = ""


class Poll(Request):
    """The request that is repeated until its answer holds the reply."""

    method: Method = "get"


class Auth(Request):
    """The request that fetches an access token, which is at the path `token` in its answer."""

    token: JsonPath = "access_token"


class Connector(Request):
    """The request for a message, and where in its answer each part of a reply is."""

    protocol: Annotated[Literal["default", "rasa"] | None, BeforeValidator(lower_if_text)] = None
    history_item: JsonValue = None
    reply: JsonPath | None = None
    tool_calls: JsonPath | None = None
    state: JsonPath | None = None
    ended: JsonPath | None = None
    handover: JsonPath | None = None
    usage: JsonPath | None = None
    error: Condition | None = None
    session_id: JsonPath | None = None
    keep: dict[str, JsonPath] = {}
    events: Annotated[list[Text], BeforeValidator(as_item_list)] = []
    separator: str | None = None
    until: Condition | None = None
    quiet: PositiveFloat = 1
    auth: Auth | None = None
    start: Start | None = None
    poll: Poll | None = None
    setup: Request | None = None
    teardown: Request | None = None
    clicks: bool = True
    opens: bool = False
    timeout: PositiveFloat = 120

    def requests(self) -> Iterator[Request]:
        """The connector itself, then those of `auth`, `start`, `poll`, `setup` and `teardown` that are set."""
        return filter(None, [self, self.auth, self.start, self.poll, self.setup, self.teardown])

    def placeholders(self) -> set[str]:
        """The names of the placeholders in all its requests and in `history_item`."""
        return set(names_in([self.history_item, *(request.template() for request in self.requests())]))

    def remember_secrets(self, variables: Mapping[str, Any]) -> None:
        """Remember every secret that its requests are known to hold before they are made."""
        for request in self.requests():
            remember_request_secrets(
                request.url, request.headers, request.form or request.body, {"variables": variables}
            )

    def sample_url(self) -> str:
        """The bot's URL with stand-ins for what only a dialogue knows, which shows its scheme and its form.

        A goal's variable becomes `0`, and `${session_id}` or `${message}` nothing. Environment variables are filled in.
        """
        variables = {name.partition(".")[2]: "0" for name in self.placeholders()}
        return str(fill_placeholders(self.url, {"variables": variables}, is_url=True))

    def prepared(self, request: Request, given: Mapping[str, Any]) -> PreparedRequest:
        """`request` with its placeholders filled from `given`. Its secrets are remembered, to be hidden.

        Its URL may be relative to the bot's. The bot's headers are added, but not for another server or for `auth`.
        """
        base, own = (fill_placeholders(each.url, given, is_url=True) for each in (self, request))
        url = urljoin(_as_http_url(base), own) if own else base
        is_own_server = urlsplit(_as_http_url(url))[:2] == urlsplit(_as_http_url(base))[:2]
        written = (self.headers if is_own_server and request is not self.auth else {}) | request.headers
        headers = {name: str(value) for name, value in fill_placeholders(written, given).items() if value is not None}
        remember_request_secrets(request.url, written, request.form or request.body, given)
        form = request.form and {name: as_text(value) for name, value in fill_placeholders(request.form, given).items()}
        body = fill_placeholders(request.body, given)
        parts = {"url": url, "method": request.method, "headers": headers, "body": body, "form": form}
        return PreparedRequest.model_construct(spoken=spoken_parameters(request.url or self.url), **parts)


def is_url(target: str) -> bool:
    """Whether `target` starts with http://, https://, ws:// or wss://, in any case."""
    return target.lower().startswith(("http://", "https://")) or is_socket(target)


def is_socket(url: str) -> bool:
    """Whether `url` starts with ws:// or wss://, in any case."""
    return url.lower().startswith(("ws://", "wss://"))


def _as_http_url(url: str) -> str:
    """The URL with ws:// as http:// and wss:// as https://. Any other is unchanged."""
    return f"http{url[2:]}" if is_socket(url) else url
