"""`provider:name` for LangChain's other providers, and models that the user built."""

import os
from typing import Any

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from usergraph.models.gate import Gate
from usergraph.models.model import Call, Completion, Model
from usergraph.models.options import Share, given
from usergraph.schema.errors import InputError
from usergraph.support.console import notice
from usergraph.support.secrets import describe_error

_TOKEN_LIMITS = ("max_tokens", "max_output_tokens", "num_predict")


class ProviderModel(Model):
    """Providers disagree on a call's arguments but agree on fields, so a call uses a copy with the fields it has."""

    async def complete(self, call: Call) -> Completion:
        wanted = given(seed=call.seed, random_seed=call.seed, **dict.fromkeys(_TOKEN_LIMITS, call.max_tokens))
        changes = {name: value for name, value in wanted.items() if name in type(self.llm).model_fields}
        return await Model(self.llm.model_copy(update=changes) if changes else self.llm, gate=self.gate).complete(call)


def given_model(llm: Any, /, timeout: PositiveFloat = 600, retries: NonNegativeInt = 5) -> Model:
    """One that has retries of its own gets no more."""
    has_retries = getattr(llm, "max_retries", 0) != 0
    return ProviderModel(llm, gate=Gate(timeout, 0 if has_retries else retries))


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
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from langchain.chat_models import init_chat_model

    provider, _, name = spec.partition(":")
    try:
        llm = init_chat_model(name, model_provider=provider, **others)
        if "max_retries" in type(llm).model_fields:
            others.setdefault("max_retries", 0)
            llm = init_chat_model(name, model_provider=provider, **others)
    except Exception as error:
        raise InputError(f"Cannot set up the model `{spec}`: {describe_error(error)}") from error
    fields = type(llm).model_fields
    limit = next((name for name in _TOKEN_LIMITS if name in fields), "max_tokens")
    sampling = given(temperature=temperature, top_k=top_k, top_p=top_p, **{limit: max_tokens})
    for name in sorted(sampling.keys() - fields.keys()):
        notice(f"`{spec}` has no {name}, so model.{name} has no effect.")
    return ProviderModel(
        llm.model_copy(update={k: v for k, v in sampling.items() if k in fields}),
        context_window,
        gate=Gate(timeout, retries),
    )
