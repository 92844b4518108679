import pytest
from helpers import PIZZA, echo, talk

from usergraph import InputError, simulate

SAMPLING = {"temperature": 0.3, "top_k": 5, "top_p": 0.8, "max_tokens": 33}


@pytest.mark.parametrize(
    ("name", "path"), [("openai:llama", "/chat/completions"), ("openai:gpt-3.5-turbo-instruct", "/completions")]
)
def test_sampling_options_and_the_seed_reach_the_server(server, name, path):
    for seed in (1, 1, 2):
        turn = talk({"name": name, "base_url": server.url, **SAMPLING}, seed=seed).turns[0]
    assert (turn.text, turn.tokens.input_tokens, turn.tokens.output_tokens) == ("A large pizza, please.", 30, 7)
    first, again, other = server.requests
    assert first.items() >= (SAMPLING | {"path": path}).items()
    assert first["seed"] == again["seed"] != other["seed"]


def test_a_completions_model_is_stopped_before_the_bots_line(server):
    talk({"name": "openai:base", "base_url": server.url, "api": "completions"})
    assert server.requests[0]["stop"] == ["\nASSISTANT:"]
    assert server.requests[0]["prompt"][0].endswith("\nCUSTOMER:")


def test_nothing_unasked_is_sent_to_a_chat_model(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    talk({"name": "openai:m", "seeded": False})
    assert server.requests[0].keys() - {"path", "authorization", "stream"} == {"model", "messages"}


def test_another_provider_of_langchain_gets_the_options_that_it_has(server, tmp_path, capsys):
    model = {"name": "azure_openai:m", "azure_endpoint": server.url, "api_version": "1", "api_key": "azure-key-12345"}
    assert talk(model | SAMPLING, out=tmp_path).end_reason == "user_done"
    request = server.requests[0]
    assert (request["temperature"], request["top_p"], isinstance(request["seed"], int)) == (0.3, 0.8, True)
    assert "has no top_k" in capsys.readouterr().err
    assert "azure-key" not in (tmp_path / "run.json").read_text()


def test_a_refused_key_stops_the_run_early_and_is_stored_nowhere(server, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-very-secret-1234")
    server.status = 401
    model = {"name": "openai:m", "base_url": server.url}
    run = simulate(
        strategy="zero-shot", model=model, system=echo, goals=[PIZZA], trials=100, concurrency=2, out=tmp_path
    )
    assert server.requests[0]["authorization"] == "Bearer sk-very-secret-1234"
    assert (run.summary["scored"], len(server.requests) < 20) == (0, True)
    assert "Refused: Bearer [hidden]" in run.dialogues[0].error
    assert not any("very-secret" in file.read_text() for file in tmp_path.iterdir())


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("gpt-4o", "is not a model"),
        ("openai:gpt-4o", "set OPENAI_API_KEY"),
        ("nobody:m", "Cannot set up the model"),
        ({"name": "openai:m", "base_url": "localhost:1"}, "should start with http"),
        ({"name": "openai:m", "temprature": 1}, "Did you mean `temperature`"),
        ({"name": "openai:m", "top_p": 2}, "model.top_p: should be less than or equal to 1"),
    ],
)
def test_a_wrong_model_is_bad_input(model, message):
    with pytest.raises(InputError, match=message):
        talk(model)
