"""`provider:name` for LangChain's other providers, and models that the user built."""

import logging
import os
from typing import Any

from langchain_core.language_models import BaseLanguageModel
from langchain_core.messages import AIMessage
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from usergraph.models.complaints import nested_fields
from usergraph.models.failures import GarbledError
from usergraph.models.model import Call, Model, ModelOutput
from usergraph.models.options import Sampling, Share, without_none
from usergraph.models.retries import RetryLimiter
from usergraph.models.thinking import thinking_budget
from usergraph.models.variables import provider_of, remember_credentials
from usergraph.schema.errors import InputError
from usergraph.support.console import print_notice
from usergraph.support.secrets import describe_error

_TOKEN_LIMITS = ("max_tokens", "max_output_tokens", "num_predict")
_LIMIT_OPTIONS = (*_TOKEN_LIMITS, "max_completion_tokens", "max_tokens_to_sample")
_ROOM_AFTER_THINKING = 4096
_OLLAMA_NAMES = {"repetition_penalty": "repeat_penalty"}

# It logs a traceback for each failed call, with whatever the server echoed. The limiter reports those that last.
logging.getLogger("langchain_aws.llms.bedrock").addHandler(logging.NullHandler())


class ProviderModel(Model):
    """A model of any LangChain provider, whose options are set as fields on a copy for each call.

    Providers disagree on a call's arguments, but agree on fields.
    """

    def llm_for(self, call: Call) -> BaseLanguageModel[Any]:
        """The LangChain model, copied with the call's seed, token cap and sampling where it has such fields."""
        wanted = without_none(seed=call.seed, random_seed=call.seed, **dict.fromkeys(_TOKEN_LIMITS, call.max_tokens))
        wanted |= {self._field_name(name): value for name, value in call.sampling.given.items()}
        changes = {name: value for name, value in wanted.items() if name in type(self.llm).model_fields}
        return self.llm.model_copy(update=changes) if changes else self.llm

    def sampling_options(self) -> set[str]:
        """The names of the sampling options for which the LangChain model has a field."""
        return {name for name in Sampling.model_fields if self._field_name(name) in type(self.llm).model_fields}

    def _field_name(self, option: str) -> str:
        """The name of the LangChain model's field for a sampling option: its own name, or else Ollama's."""
        return option if option in type(self.llm).model_fields else _OLLAMA_NAMES.get(option, option)

    def _completion(self, message: AIMessage) -> ModelOutput:
        """The message's text, usage and ending. Raises `GarbledError` if Ollama's stream ended early."""
        # Ollama always streams, and only its last piece says how the answer ended.
        if provider_of(self.llm) == "ollama" and not message.response_metadata.get("done"):
            raise GarbledError("The answer's stream ended before the answer did.")
        return super()._completion(message)


def wrap_langchain_model(llm: Any, /, timeout: PositiveFloat = 600, retries: NonNegativeInt = 5) -> Model:
    """A `Model` around the user's LangChain object. One that has retries of its own gets no more.

    Its provider's credentials are remembered as secrets.
    """
    remember_credentials(provider_of(llm))
    has_retries = getattr(llm, "max_retries", 0) != 0
    has_limit = any(getattr(llm, name) for name in llm.model_fields_set.intersection(_TOKEN_LIMITS))
    return _wrap_llm(llm, None, RetryLimiter(timeout, 0 if has_retries else retries), keeps_limit=has_limit)


def provider_model(
    spec: str,
    /,
    temperature: NonNegativeFloat | None = None,
    top_k: NonNegativeInt | None = None,
    top_p: Share | None = None,
    max_tokens: PositiveInt | None = None,
    context_window: PositiveInt | None = None,
    timeout: PositiveFloat = 120,
    retries: NonNegativeInt = 5,
    **others: Any,
) -> Model:
    """The `Model` for `provider:name`, built by LangChain's `init_chat_model`, which also gets `others`.

    A sampling option that the provider lacks gets a notice. Raises `InputError` if the model cannot be set up.
    """
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from langchain.chat_models import init_chat_model

    provider, _, name = spec.partition(":")
    remember_credentials(provider)
    asked = max_tokens or next((value for key, value in nested_fields(others) if key in _LIMIT_OPTIONS), None)
    thinking_budget(others, asked if isinstance(asked, int) else None)
    try:
        llm = init_chat_model(name, model_provider=provider, **others)
        if "max_retries" in type(llm).model_fields:
            others.setdefault("max_retries", 0)
            llm = init_chat_model(name, model_provider=provider, **others)
    except Exception as error:
        raise InputError(f"Cannot set up the model `{spec}`: {describe_error(error)}") from error
    fields = type(llm).model_fields
    limit = next((name for name in _TOKEN_LIMITS if name in fields), "max_tokens")
    sampling = without_none(temperature=temperature, top_k=top_k, top_p=top_p, **{limit: max_tokens})
    for name in sorted(sampling.keys() - fields.keys()):
        print_notice(f"`{spec}` has no {name}, so model.{name} has no effect.")
    llm = llm.model_copy(update={k: v for k, v in sampling.items() if k in fields})
    return _wrap_llm(llm, context_window, RetryLimiter(timeout, retries), keeps_limit=asked is not None)


def _wrap_llm(llm: Any, context_window: int | None, limiter: RetryLimiter, *, keeps_limit: bool) -> Model:
    """A `ProviderModel` around `llm`, with the token limit and the thinking budget read from its fields.

    A limit that leaves no room after the thinking budget is increased.
    """
    name = next((name for name in _TOKEN_LIMITS if name in type(llm).model_fields), None)
    # Ollama's limit is negative for none.
    limit = max(getattr(llm, name) or 0, 0) if name else 0
    budget = thinking_budget({key: value for key, value in llm if isinstance(value, dict)})
    if name and budget and limit <= budget:
        llm = llm.model_copy(update={name: (limit := budget + _ROOM_AFTER_THINKING)})
    return ProviderModel(
        llm, context_window, limiter=limiter, max_tokens=limit or None, keeps_limit=keeps_limit, thinks=bool(budget)
    )
