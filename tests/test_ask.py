"""`runtime.context.ask`, with messages, sampling options and a schema."""

import asyncio
from enum import Enum

import pytest
from helpers import SMALL, saying
from langchain_core.messages import HumanMessage
from pydantic import BaseModel

from usergraph import Ontology, SimulatorError
from usergraph.models.specs import build_model
from usergraph.nodes import Context

CHAT = [("system", "Be brief."), HumanMessage("Hi"), {"role": "assistant", "content": "Hello"}, ("user", "A pizza?")]


class Rating(BaseModel):
    stars: int
    reason: str


def ask(model, *arguments, **options):
    model = dict(model) if isinstance(model, dict) else {"name": model}
    context = Context(build_model(model.pop("name"), model), Ontology(), seed=options.pop("seed", 0))
    return asyncio.run(context.ask(*arguments, **options))


def test_messages_and_sampling_reach_a_hosted_model_for_that_call(server):
    model = {"name": "openai:m", "base_url": server.url, "temperature": 1, "top_p": 0.5}
    assert ask(model, CHAT, temperature=0, top_k=3) == "A large pizza, please. [END]"
    ask(model, [("system", "Be wordy."), *CHAT[1:]])
    ask(model | {"api": "completions"}, [*CHAT, ("assistant", "Yes,")], temperature=0.2)
    changed, usual, completions = server.requests
    assert [message["role"] for message in changed["messages"]] == ["system", "user", "assistant", "user"]
    assert [(r["temperature"], r["top_p"], r.get("top_k")) for r in server.requests] == [
        (0, 0.5, 3),
        (1, 0.5, None),
        (0.2, 0.5, None),
    ]
    assert changed["seed"] != usual["seed"]
    assert completions["prompt"] == ["system: Be brief.\nuser: Hi\nassistant: Hello\nuser: A pizza?\nassistant:\nYes,"]


def test_a_schema_is_asked_for_and_validated(server):
    server.script = lambda request: '{"stars": 4, "reason": "Quick."}'
    azure = {"name": "azure_openai:m", "azure_endpoint": server.url, "api_version": "1", "api_key": "azure-key-12345"}
    for model in ({"name": "openai:m", "base_url": server.url}, azure):
        assert ask(model, CHAT, schema=Rating, temperature=0.1) == Rating(stars=4, reason="Quick.")
    asked = [(len(r["messages"]), r["temperature"], r["response_format"]["type"]) for r in server.requests]
    assert asked == [(4, 0.1, "json_schema")] * 2
    with pytest.raises(SimulatorError, match="does not fit the form"):
        ask(saying('{"stars": "many"}'), "Rate it.", schema=Rating)


@pytest.mark.parametrize(
    ("prompt", "options", "message"),
    [
        ("Hi", {"temprature": 1}, "Did you mean `temperature`"),
        ("Hi", {"top_p": 2}, "top_p: should be less than or equal to 1"),
        ("Hi", {"temperature": 1}, "cannot set temperature for a call"),
        ("Hi", {"temperature": 1, "schema": Rating}, "cannot set temperature for a call"),
        ("Hi", {"schema": dict}, "subclass of pydantic's BaseModel"),
        ("Hi", {"schema": Rating, "cue": "{"}, "takes no cue"),
        ([], {}, "should end with the user's"),
        ([("robot", "Hi")], {}, "takes a string, or a list"),
        (7, {}, "takes a string, or a list"),
        ([{"role": "tool", "content": "1", "tool_call_id": "1"}], {}, "message 1 should be text"),
    ],
)
def test_what_cannot_be_honoured_is_refused_before_the_call(prompt, options, message):
    with pytest.raises(SimulatorError, match=message):
        ask(model := saying("Hi"), prompt, **options)
    assert model.prompts == []


def test_a_hosted_model_refuses_the_local_options(server):
    with pytest.raises(SimulatorError, match=r"cannot set penalty_alpha .*: temperature, top_k, top_p"):
        ask({"name": "openai:m", "base_url": server.url}, "Hi", penalty_alpha=0.5)


def test_a_local_model_takes_messages_sampling_and_a_schema():
    class Country(Enum):
        FRANCE, JAPAN = "France", "Japan"

    class Person(BaseModel):
        name: str
        age: int
        country: Country

    model = {"name": f"hf:{SMALL}", "temperature": 5}
    chat = [("user", "My name is Ana."), ("assistant", "Hello!"), ("user", "My name?"), ("assistant", "Your name is")]
    assert ask(model, chat, temperature=0, max_tokens=1) == " Ana"
    person = ask(
        model | {"name": "local"}, "Ana is 31, and lives in Japan. Describe her.", schema=Person, temperature=0
    )
    assert person == Person(name="Ana", age=31, country=Country.JAPAN)
