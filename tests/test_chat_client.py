"""`LeanChatOpenAI` uses private methods of `ChatOpenAI`'s, so it is held against the real class."""

import asyncio
import inspect

import pytest
from helpers import BotServer, completion
from langchain_core.caches import InMemoryCache
from langchain_core.callbacks import get_usage_metadata_callback
from langchain_core.globals import set_llm_cache
from langchain_core.runnables import RunnableLambda
from langchain_openai import ChatOpenAI

from usergraph.models.chat_client import LeanChatOpenAI

MESSAGES = [("system", "Be brief."), ("user", "Hello"), ("assistant", "Yes?"), ("user", "A pizza")]
CALL = {"id": "c1", "type": "function", "function": {"name": "order", "arguments": '{"size": "large"}'}}
TOOL = {"name": "order", "parameters": {"type": "object", "properties": {"size": {"type": "string"}}}}


def answering(ending="stop", **message):
    status, body = completion("A large one", ending)
    body["choices"][0]["message"] |= message
    return BotServer(lambda *_: (status, body))


def client(kind, server):
    return kind(model="m", base_url=server.url, api_key="k", temperature=0.3, use_responses_api=False)


def inside_a_run(model, **arguments):
    async def ask(_):
        return await model.ainvoke(MESSAGES, **arguments)

    return RunnableLambda(ask).ainvoke(None)


def on_its_own(model, **arguments):
    return model.ainvoke(MESSAGES, **arguments)


def filled_in(fields):
    """OpenAI's client adds an empty field for each that the server left out."""
    kept = {key: value for key, value in fields.items() if value not in (None, "")}
    return {key: filled_in(value) if isinstance(value, dict) else value for key, value in kept.items()}


def test_the_private_method_that_is_overridden_still_has_its_parameters():
    ours, theirs = (list(inspect.signature(kind._agenerate).parameters) for kind in (LeanChatOpenAI, ChatOpenAI))
    assert ours == theirs


@pytest.mark.parametrize("ask", [on_its_own, inside_a_run])
@pytest.mark.parametrize(
    ("answer", "arguments"),
    [
        ({}, {}),
        ({"ending": "length"}, {"stop": ["\n"], "extra_body": {"seed": 4, "max_tokens": 9}}),
        ({"content": None, "refusal": "No."}, {}),
        ({"ending": "tool_calls", "tool_calls": [CALL]}, {"tools": [{"type": "function", "function": TOOL}]}),
    ],
)
def test_it_sends_and_returns_what_the_real_class_does(ask, answer, arguments):
    with answering(**answer) as server:
        theirs, ours = (asyncio.run(ask(client(kind, server), **arguments)) for kind in (ChatOpenAI, LeanChatOpenAI))
    assert filled_in(ours.model_dump(exclude={"id"})) == filled_in(theirs.model_dump(exclude={"id"}))
    real, lean = ((each.path, each.body, each.headers["Authorization"]) for each in server.requests)
    assert lean == real


def test_langchains_callbacks_and_cache_still_work():
    with answering() as server:
        model = client(LeanChatOpenAI, server)
        with get_usage_metadata_callback() as counted:
            asyncio.run(inside_a_run(model))
        set_llm_cache(InMemoryCache())
        try:
            texts = [asyncio.run(inside_a_run(model)).text for _ in range(2)]
        finally:
            set_llm_cache(None)
    assert (counted.usage_metadata["m"]["total_tokens"], texts, len(server.requests)) == (37, ["A large one"] * 2, 2)
