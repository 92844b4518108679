"""Which environment variables a provider's library reads."""

import os
import re
from collections.abc import Mapping
from typing import Any

from usergraph.support.secrets import remember_secret

_AWS = ("AWS_", "BEDROCK_")
_HUB = ("HF_", "HUGGINGFACE_", "HUGGINGFACEHUB_", "HUGGING_FACE_")
# A platform decides, and not the model's maker: `anthropic_bedrock` reads AWS's variables and not Anthropic's key.
# The rest are makers whose variables are not named after their provider.
_PLATFORMS = {
    "aws": _AWS,
    "bedrock": _AWS,
    "azure": ("AZURE_CLIENT_", "AZURE_TENANT_", "AZURE_FEDERATED_", "AZURE_INFERENCE_", "OPENAI_API_VERSION"),
    "google": ("GOOGLE_", "GEMINI_", "CLOUD_ML_", "ANTHROPIC_VERTEX_"),
    "hf": _HUB,
    "huggingface": _HUB,
    "cohere": ("CO_API_",),
    "ibm": ("WATSONX_",),
    "meta": ("LLAMA_API_",),
    "mistralai": ("MISTRAL_",),
    "perplexity": ("PPLX_",),
}
_SECRET = re.compile(r"_(?:KEY|TOKEN|SECRET|PASSWORD|APIKEY)(?:_|$)(?!FILE|PATH)")


def provider_of(llm: object) -> str:
    """The name after `langchain_` of the package that made `llm`, such as "ollama" or "aws", or "" if there is none.

    A class whose name starts with `Azure` gives "azure_openai".
    """
    for kind in type(llm).__mro__:
        package = kind.__module__.partition(".")[0]
        if package.startswith("langchain_") and package != "langchain_core":
            return "azure_openai" if kind.__name__.startswith("Azure") else package.removeprefix("langchain_")
    return ""


def provider_variables(provider: str, options: Mapping[str, Any] | None = None) -> dict[str, str]:
    """The provider's environment variables that are set, with their values.

    They are those named after it, as `GROQ_API_KEY` is, and its platform's, as `AWS_*` are for Bedrock.
    `OPENAI_API_KEY` is left out if the model's `options` name another `api_key_env`.
    """
    if not (provider := provider.lower()):
        return {}
    words = provider.split("_")
    prefixes = [f"{provider.upper()}_", *(prefix for word in words for prefix in _PLATFORMS.get(word, ()))]
    if provider == "azure_openai" and not os.environ.keys() & {"AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN"}:
        prefixes.append("OPENAI_API_KEY")
    found = {name: value for name, value in os.environ.items() if name.startswith(tuple(prefixes))}
    if (options or {}).get("api_key_env", "OPENAI_API_KEY") != "OPENAI_API_KEY":
        found.pop("OPENAI_API_KEY", None)
    return found


def remember_credentials(provider: str) -> None:
    """Mark the keys, tokens and passwords in the provider's environment variables as secrets to hide.

    Not all are named like a secret, as `AWS_BEARER_TOKEN_BEDROCK` shows.
    """
    for name, value in provider_variables(provider).items():
        if _SECRET.search(name):
            remember_secret(value)
