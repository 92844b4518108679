"""Servers on loopback that answer in each provider's own format, for its real library to call."""

import asyncio
import json
from contextlib import contextmanager

from helpers import BotServer, completion

from usergraph.models.model import Call
from usergraph.models.specs import build_model
from usergraph.schema.dialogue import Usage

CLAUDE = "anthropic.claude-sonnet-4-5-20250929-v1:0"
_AWS = {"region_name": "us-east-1", "aws_access_key_id": "dummy-id", "aws_secret_access_key": "dummy-secret"}


def _openai(text, ending, form):
    return completion(json.dumps(form) if form else text, ending or "stop")


def _anthropic(text, ending, form):
    block = {"type": "tool_use", "id": "1", "name": "Judgement", "input": form} if form else None
    message = {"id": "1", "type": "message", "role": "assistant", "model": "m", "stop_reason": ending or "end_turn"}
    usage = {"input_tokens": 30, "output_tokens": 7}
    return 200, message | {"content": [block or {"type": "text", "text": text}], "usage": usage}


def _gemini(text, ending, form):
    content = {"role": "model", "parts": [{"text": json.dumps(form) if form else text}]}
    usage = {"promptTokenCount": 30, "candidatesTokenCount": 7, "totalTokenCount": 37}
    return 200, {"candidates": [{"content": content, "finishReason": ending or "STOP"}], "usageMetadata": usage}


def _converse(text, ending, form):
    block = {"toolUse": {"toolUseId": "1", "name": "Judgement", "input": form}} if form else {"text": text}
    return 200, {
        "output": {"message": {"role": "assistant", "content": [block]}},
        "stopReason": ending or "end_turn",
        "usage": {"inputTokens": 30, "outputTokens": 7, "totalTokens": 37},
        "metrics": {"latencyMs": 1},
    }


def _ollama(text, ending, form):
    message = {"role": "assistant", "content": json.dumps(form) if form else text}
    return 200, {"model": "m", "message": message, "done": True, "done_reason": ending or "stop"}


# For each: the model's name, the option for its server, further options, and its answer.
PROVIDERS = {
    "openai": ("m", "base_url", {}, _openai),
    "azure_openai": ("m", "azure_endpoint", {"api_version": "1", "api_key": "dummy-key"}, _openai),
    "anthropic": ("m", "base_url", {"api_key": "dummy-key"}, _anthropic),
    "google_genai": ("gemini-2.5-flash", "base_url", {"api_key": "dummy-key", "vertexai": False}, _gemini),
    "bedrock": (CLAUDE, "endpoint_url", _AWS, _anthropic),
    "bedrock_converse": (CLAUDE, "endpoint_url", _AWS, _converse),
    "ollama": ("m", "base_url", {}, _ollama),
}


def isolate(monkeypatch, folder):
    """Keep the libraries from looking for credentials in files or on the network, and retries from pausing."""
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("NO_GCE_CHECK", "true")
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"):
        monkeypatch.setenv(name, str(folder / "none"))
    for name in ("AWS_PROFILE", "AWS_BEARER_TOKEN_BEDROCK", "ANTHROPIC_AUTH_TOKEN", "OLLAMA_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("usergraph.models.retries._FIRST_PAUSE", 0)


def answer(provider, text="Fine.", ending=None, form=None):
    """The provider's answer, with `text` or the structured output `form`."""
    return PROVIDERS[provider][3](text, ending, form)


@contextmanager
def hosted(provider, *answers, **options):
    """A model, and the bodies of its requests. Its server gives the answers in turn, and then the last for ever."""
    name, address, usual, _ = PROVIDERS[provider]
    bodies = []

    def script(path, body):
        given = answers[min(len(bodies), len(answers) - 1)]
        bodies.append(body)
        return given(body) if callable(given) else given

    with BotServer(script) as server:
        yield build_model(f"{provider}:{name}", {address: server.url} | usual | options), bodies


def ask(model, **more):
    return asyncio.run(model.complete(Call("Hello", **more)))


def fill(model, form):
    return asyncio.run(model.fill(Call("Hello", seed=7), form, Usage()))
