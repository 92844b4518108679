"""`openai:NAME`: OpenAI, or any server that speaks its protocol."""

from dataclasses import dataclass, field
from typing import Any, Literal

from langchain_core.utils.function_calling import convert_to_openai_function
from langchain_openai import ChatOpenAI, OpenAI
from openai import DefaultAsyncHttpxClient
from pydantic import BaseModel, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from usergraph.models.chat_client import LeanChatOpenAI
from usergraph.models.endpoint import endpoint
from usergraph.models.model import Call, Model
from usergraph.models.options import Share, without_none
from usergraph.models.retries import RetryLimiter
from usergraph.models.thinking import thinking_budget
from usergraph.schema.errors import InputError

_COMPLETIONS_ONLY = ("gpt-3.5-turbo-instruct", "davinci-002", "babbage-002")
_COMPLETION_TOKENS = 128


@dataclass
class OpenAIModel(Model):
    """A model behind an OpenAI-compatible API. `body` goes with each request, where None removes a field."""

    body: dict[str, Any] = field(default_factory=dict)
    limit_key: str = "max_tokens"
    seeded: bool = True
    has_structured_output: bool = True
    has_top_k: bool = True

    def sampling_options(self) -> set[str]:
        """`temperature`, `top_p` and, if the server has it, `top_k`, less those that `body` removes."""
        removed = {key for key, value in self.body.items() if value is None}
        return {"temperature", "top_p", *(["top_k"] if self.has_top_k else [])} - removed

    def structured(self, call: Call, form: type[BaseModel]) -> Any:
        """A runnable that fills `form` by JSON schema, or None if that is off or the model has no chat."""
        if not (self.has_structured_output and isinstance(self.llm, ChatOpenAI)):
            return None
        # With a plain schema, an invalid answer comes back to be counted and reported, where the SDK would raise.
        schema = convert_to_openai_function(form, strict=True)
        llm = self.llm.model_copy(update={"extra_body": self.arguments(call)["extra_body"]})
        return llm.with_structured_output(schema, method="json_schema", include_raw=True)

    def arguments(self, call: Call) -> dict[str, Any]:
        """`{extra_body, stop}` for the call. The first is `body` with the call's token cap, seed and sampling.

        A field that is None in `body` stays None. `stop` is the call's first four marks for a completion model, or
        None.
        """
        # The limit goes in the body as it is, because ChatOpenAI would give it a name that other servers ignore.
        body = self.body | without_none(**{self.limit_key: call.max_tokens}, seed=call.seed if self.seeded else None)
        body |= call.sampling.given
        body |= {key: None for key, value in self.body.items() if value is None}
        # A chat model ends its turn unasked, and some refuse `stop`.
        stop = list(call.stop[:4]) if isinstance(self.llm, OpenAI) and "stop" not in body else None
        return {"extra_body": body, "stop": stop or None}


def openai_model(
    name: str,
    /,
    temperature: NonNegativeFloat | None = None,
    top_k: NonNegativeInt | None = None,
    top_p: Share | None = None,
    max_tokens: PositiveInt | None = None,
    context_window: PositiveInt | None = None,
    base_url: str | None = None,
    api_key_env: str = "OPENAI_API_KEY",
    api: Literal["chat", "completions"] | None = None,
    timeout: PositiveFloat = 120,
    retries: NonNegativeInt = 5,
    seeded: bool = True,
    structured_output: bool = True,
    extra_body: dict[str, Any] | None = None,
) -> Model:
    """The `Model` for `openai:NAME`, on the chat API unless `api` or the name says completions.

    Raises `InputError` for a missing key, a bad URL, or `top_k` on OpenAI's own servers.
    """
    base_url, key, is_openai = endpoint(base_url, api_key_env)
    if top_k is not None and is_openai:
        raise InputError("model.top_k: OpenAI's own models do not have it. Use model.top_p.")
    api = api or ("completions" if name.startswith(_COMPLETIONS_ONLY) else "chat")
    shared: dict[str, Any] = {"model": name, "base_url": base_url, "api_key": key or "none", "max_retries": 0}
    shared |= without_none(temperature=temperature, top_p=top_p)
    if api == "chat":
        llm: ChatOpenAI | OpenAI = LeanChatOpenAI(**shared, use_responses_api=False)
    else:
        # LangChain's default client is shared by the whole process, and its connections die with the first event loop.
        llm = OpenAI(**shared, max_tokens=_COMPLETION_TOKENS, http_async_client=DefaultAsyncHttpxClient())
    limit_key = "max_completion_tokens" if is_openai and api == "chat" else "max_tokens"
    body: dict[str, Any] = without_none(top_k=top_k, **{limit_key: max_tokens}) | (extra_body or {})
    limit = body.get("max_completion_tokens") or body.get("max_tokens")
    return OpenAIModel(
        llm,
        context_window,
        {"base_url": base_url, "api": api},
        body,
        limit_key,
        seeded,
        structured_output,
        has_top_k=not is_openai,
        limiter=RetryLimiter(timeout, retries, list(extra_body or {})),
        max_tokens=limit or (None if api == "chat" else _COMPLETION_TOKENS),
        keeps_limit=bool(limit),
        thinks=bool(thinking_budget(body, limit)),
    )
