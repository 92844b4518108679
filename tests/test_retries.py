import json
import threading
import time

import pytest
from command import usergraph
from helpers import PIZZA, BotServer, completion, echo, talk

from usergraph import simulate


def complaint(status, message, headers=()):
    return status, {"error": {"message": message}}, dict(headers)


def answering(*answers):
    """A model's server that gives these answers in turn, and then a good one."""
    left = list(answers)

    def script(path, body):
        answer = left.pop(0) if left else completion("Goodbye. [END]")
        return answer() if callable(answer) else answer

    return BotServer(script)


def model_at(server, **options):
    return {"name": "openai:m", "base_url": server.url, **options}


def many(server, trials, **flags):
    flags.setdefault("model", model_at(server))
    return simulate(strategy="zero-shot", system=echo, goals=[PIZZA], trials=trials, **flags)


@pytest.mark.parametrize(
    "failure",
    [
        complaint(503, "overloaded"),
        complaint(429, "Rate limit reached. See your billing page."),
        (200, b'{"choices": [{"mess'),
        (200, {"choices": []}),
        (200, b"<html>Bad gateway</html>"),
        lambda: 1 / 0,
    ],
)
def test_what_may_pass_is_tried_again(failure):
    with answering(failure) as server:
        assert (talk(model_at(server)).end_reason, len(server.requests)) == ("user_done", 2)


def test_a_call_that_hangs_is_tried_again():
    with answering(lambda: time.sleep(60)) as server:
        assert (talk(model_at(server, timeout=1)).end_reason, len(server.requests) > 1) == ("user_done", True)


@pytest.mark.parametrize(
    ("failure", "named"),
    [
        (complaint(401, "Incorrect API key"), "key was refused"),
        (complaint(429, "You exceeded your current quota: insufficient_quota"), "no quota left"),
        (complaint(400, "This model's maximum context length is 4096 tokens"), "--set model.context_window="),
        (complaint(404, "The model does not exist"), "no such model"),
        (complaint(429, "Slow down", {"Retry-After": "86400"}), "a wait of 86400 s"),
    ],
)
def test_what_cannot_succeed_is_named_and_not_tried_again(failure, named):
    with answering(failure) as server:
        dialogue = talk(model_at(server))
    assert (dialogue.end_reason, len(server.requests)) == ("simulator_error", 1)
    assert named in dialogue.error


@pytest.mark.parametrize("name", ["temperature", "seed", "top_k", "max_tokens", "thinking"])
def test_the_set_that_is_advised_removes_a_rejected_parameter(name):
    def script(path, body):
        return complaint(400, f"Unsupported parameter: '{name}'") if name in body else completion("Bye. [END]")

    with BotServer(script) as server:
        model = model_at(server, temperature=0.5, top_k=3, max_tokens=9, extra_body={"thinking": True})
        key, value = talk(model).error.split("--set ")[1].split(". ")[0].split("=")
        assert talk(model, set={key: {"null": None, "false": False}[value]}).end_reason == "user_done"


def test_retries_run_out():
    with BotServer(lambda *_: complaint(500, "broken")) as server:
        assert "kept failing" in talk(model_at(server, retries=1)).error
    assert len(server.requests) == 2


def test_retry_after_is_honoured():
    times = []

    def script(path, body):
        times.append(time.monotonic())
        return completion("Bye. [END]") if times[1:] else complaint(429, "Slow down", {"Retry-After": "1.5"})

    with BotServer(script) as server:
        talk(model_at(server))
    assert times[1] - times[0] >= 1.5


def test_concurrency_falls_under_sustained_429s_and_recovers():
    lock, counts = threading.Lock(), {"now": 0, "served": 0, "refused": 0, "most": 0}

    def script(path, body):
        with lock:
            if counts["served"] < 60 and counts["now"] >= 3:
                counts["refused"] += 1
                return complaint(429, "Too many at once")
            counts["now"] += 1
            counts["most"] = max(counts["most"], counts["now"])
        time.sleep(0.05 if counts["served"] < 60 else 0.4)
        with lock:
            counts["now"] -= 1
            counts["served"] += 1
        return completion("Bye. [END]")

    with BotServer(script) as server:
        assert many(server, 160, concurrency=24, workers=1).summary["scored"] == 160
    assert 0 < counts["refused"] < 60
    assert counts["most"] > 4


def test_requests_a_minute_are_limited():
    with answering() as server:
        start = time.monotonic()
        many(server, 6, rpm=300)
    assert time.monotonic() - start >= 5 * 0.2


def test_a_budget_of_tokens_stops_the_run_and_a_larger_one_carries_on(tmp_path, capsys):
    with answering() as server:
        assert many(server, 10, budget_tokens=37 * 4 + 5, out=tmp_path).summary["scored"] == 4
        assert "--budget-tokens" in capsys.readouterr().err
        assert many(server, 10, budget_tokens=1000, out=tmp_path).summary["scored"] == 10
    assert len(server.requests) == 10


def test_a_model_that_is_of_no_use_to_grounded_is_pointed_out(server, tmp_path):
    server.script = lambda _: ""
    (tmp_path / "goals.json").write_text(json.dumps([PIZZA]))
    flags = ["--model=openai:m", f"--set=model.base_url={server.url}", "--system=python:helpers:echo", "--max-turns=2"]
    assert "In 2 of 2 turns" in usergraph("run", *flags, "--goals=goals.json", "--out=run", cwd=tmp_path).stderr
