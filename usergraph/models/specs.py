"""Building a model from a `--model` value."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from langchain_core.language_models import BaseLanguageModel

from usergraph.models.model import Model
from usergraph.models.providers import provider_model, wrap_langchain_model
from usergraph.schema.errors import InputError
from usergraph.support.plugins import call_with_options, import_object

LOCAL = "HuggingFaceTB/SmolLM2-360M-Instruct"
_FORMS_HINT = "Use local, hf:REPO_OR_FOLDER, openai:NAME, PROVIDER:NAME or python:module:attr."


def build_model(spec: object, options: Mapping[str, Any], part: str = "model") -> Model:
    """The `Model` for a `--model` value or a LangChain object. Its weights are not loaded until `Model.load`.

    Raises `InputError` for a bad spec or option, whose message calls the model `part`.
    """
    if isinstance(spec, str) and spec.startswith("python:"):
        spec = import_object(spec)
    if not isinstance(spec, str | BaseLanguageModel):
        raise InputError(f"A model should be a name or a LangChain model, not a {type(spec).__name__}.")
    if not isinstance(spec, str) and (others := sorted(options.keys() - {"timeout", "retries"})):
        raise InputError(f"{part}.{others[0]}: a model given as an object takes no such options. Set it there.")
    try:
        model = call_with_options(
            _factory(spec) if isinstance(spec, str) else partial(wrap_langchain_model, spec), options, "model"
        )
    except InputError as error:
        raise InputError(re.sub(r"\bmodel(?=\.[a-z])", part, str(error))) from error
    if model.limiter:
        model.limiter.part = part
    return model


def _factory(spec: str) -> Callable[..., Model]:
    """The function that builds the model `spec` from its options. `InputError` unless it is `local` or `KIND:NAME`."""
    provider, _, name = (f"hf:{LOCAL}" if spec.lower() == "local" else spec).partition(":")
    if not name:
        raise InputError(f"`{spec}` is not a model. {_FORMS_HINT}")
    if provider.lower() == "hf":
        from usergraph.models.huggingface import huggingface_model

        return partial(huggingface_model, str(Path(name).expanduser()) if name.startswith("~") else name)
    if provider.lower() == "openai":
        from usergraph.models.openai import openai_model

        return partial(openai_model, name)
    return partial(provider_model, spec)
