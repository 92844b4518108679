"""Which environment variables go to a cluster's workers."""

import os
import sys
from dataclasses import replace
from unittest.mock import patch

import pytest
from helpers import PIZZA, TEMPLATES, saying
from langchain_anthropic import ChatAnthropic

from usergraph.preparation.prepared_run import prepare
from usergraph.preparation.settings import Spec, make_settings
from usergraph.runs.engines.bundle import Bundle

AWS = {"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_REGION"}
GOOGLE, OPENAI = {"GOOGLE_API_KEY", "GEMINI_API_KEY"}, {"OPENAI_API_KEY", "OPENAI_API_VERSION"}
OTHERS = {"MISTRAL_API_KEY", "HF_TOKEN", "ANTHROPIC_API_KEY", "AZURE_OPENAI_API_KEY", "GROQ_API_KEY", "MY_KEY"}
NAMES = AWS | GOOGLE | OPENAI | OTHERS | {"AZURE_STORAGE_KEY", "PYTHON_KEY"}
claude = ChatAnthropic(model="m", api_key="dummy-key", base_url="http://127.0.0.1:1")


@pytest.fixture(autouse=True)
def environment():
    with patch.dict(os.environ, {name: f"/dummy-{name}" for name in NAMES}), patch("sys.path", [*sys.path]):
        yield


def bundle(strategy="zero-shot", **named):
    """A run's bundle. The parts that are `named` are not built, so their libraries need not be installed."""
    given = {"strategy": strategy, "model": saying("Hi"), "system": "python:helpers:echo", "goals": [PIZZA]}
    prepared = prepare(make_settings(given))
    specs = {part: Spec.of(value, part) for part, value in named.items()}
    return Bundle.of(prepared.settings.model_copy(update=specs), prepared)


@pytest.mark.parametrize(
    ("named", "sent"),
    [
        ({}, set()),
        ({"model": "google_genai:m"}, GOOGLE),
        ({"model": "bedrock_converse:m"}, AWS),
        ({"model": "anthropic_bedrock:m"}, AWS),
        ({"model": "mistralai:m"}, {"MISTRAL_API_KEY"}),
        ({"model": "azure_openai:m"}, {"AZURE_OPENAI_API_KEY", "OPENAI_API_VERSION"}),
        ({"model": "hf:some/repo"}, {"HF_TOKEN"}),
        ({"model": "python:test_worker_variables:claude"}, {"ANTHROPIC_API_KEY"}),
        ({"model": {"name": "openai:m", "api_key_env": "MY_KEY"}}, {"MY_KEY", "OPENAI_API_VERSION"}),
        ({"model": "google_genai:m", "strategy": TEMPLATES}, set()),
        ({"reader": "local"}, {"HF_TOKEN"}),
        ({"reader": "groq:m", "judge": "bedrock:m"}, AWS | {"GROQ_API_KEY"}),
        ({"system": "openai:m"}, OPENAI),
        ({"system": {"name": "blackboard", "model": {"name": "google_genai:m"}}}, GOOGLE),
    ],
)
def test_workers_get_the_variables_of_the_providers_in_use_and_no_others(named, sent):
    made = bundle(**named)
    assert NAMES & (made.providers | made.environment).keys() == sent
    assert not any(os.environ[name] in repr(replace(made, modules={})) for name in sent)


def test_a_worker_sets_them_but_for_a_path_that_it_lacks_and_writes_none_down(tmp_path):
    (key_file := tmp_path / "key.json").touch()
    os.environ["GOOGLE_APPLICATION_CREDENTIALS"] = str(key_file)
    made = bundle(judge={"name": "google_genai:m", "base_url": "http://127.0.0.1:1", "vertexai": False})
    key_file.unlink()
    for name in (*NAMES, "GOOGLE_APPLICATION_CREDENTIALS"):
        del os.environ[name]
    judge = made.unpack(tmp_path).scoring.judge
    assert judge.llm.google_api_key.get_secret_value() == "/dummy-GOOGLE_API_KEY"
    assert "GOOGLE_APPLICATION_CREDENTIALS" not in os.environ
    assert not any(
        made.providers["GEMINI_API_KEY"].encode() in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()
    )
