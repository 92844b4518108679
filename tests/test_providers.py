"""Errors, finish reasons and limits, through the providers' own libraries."""

import asyncio
import json

import pytest
from helpers import BotServer, Scripted, completion, saying, talk
from providers import PROVIDERS, answer, ask, fill, hosted, isolate

from usergraph import InputError
from usergraph.evaluation.verdict.criteria import Judgement
from usergraph.models.complaints import nested_fields
from usergraph.models.failures import StatusError
from usergraph.models.model import Call, FormError
from usergraph.models.specs import build_model
from usergraph.schema.errors import SimulatorError

RULING = {"turn": 1, "quote": "so sorry", "verdict": "met"}
THINKING = {"thinking": {"type": "enabled", "budget_tokens": 9000}}
LIMITS = ("max_tokens", "max_completion_tokens", "maxOutputTokens", "maxTokens", "num_predict")


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    isolate(monkeypatch, tmp_path)


def limit(body):
    return next((value for key, value in nested_fields(body) if key in LIMITS), None)


def gemini_429(quota, delay="0s", value="15"):
    rpc = "type.googleapis.com/google.rpc."
    details = [
        {"@type": f"{rpc}QuotaFailure", "violations": [{"quotaId": quota, "quotaValue": value}]},
        {"@type": f"{rpc}RetryInfo", "retryDelay": delay},
    ]
    message = "You exceeded your current quota, please check your plan and billing details."
    return 429, {"error": {"code": 429, "message": message, "status": "RESOURCE_EXHAUSTED", "details": details}}


def error(status, /, **fields):
    return status, {"error": {"message": "No."} | fields}


def aws_error(status, code, message="No."):
    return status, {"message": message}, {"x-amzn-ErrorType": code}


def broken_off(**fault):
    status, body = completion("A large", "error")
    body["choices"][0] |= fault
    return status, body


PER_MINUTE = "GenerateRequestsPerMinutePerProjectPerModel"
FLAGGED = {"code": 403, "metadata": {"reasons": ["harassment"], "flagged_input": "Hello"}}


@pytest.mark.parametrize(
    ("provider", "failure", "is_throttled"),
    [
        ("google_genai", gemini_429(PER_MINUTE), True),
        ("google_genai", error(429, code=429, status="RESOURCE_EXHAUSTED", message="See billing."), True),
        ("google_genai", error(503, code=503, status="UNAVAILABLE"), False),
        ("google_genai", answer("google_genai", "A large", "OTHER"), False),
        ("bedrock_converse", aws_error(429, "ThrottlingException", "Too many tokens, please wait."), True),
        ("bedrock_converse", aws_error(400, "ServiceQuotaExceededException"), True),
        ("bedrock_converse", aws_error(503, "ServiceUnavailableException"), False),
        ("bedrock_converse", answer("bedrock_converse", "A large", "malformed_model_output"), False),
        ("bedrock", aws_error(429, "ThrottlingException"), True),
        ("anthropic", error(429, type="rate_limit_error"), True),
        ("anthropic", error(529, type="overloaded_error"), False),
        ("ollama", (200, {"error": "The runner has stopped."}), False),
        ("ollama", (200, {"model": "m", "message": {"role": "assistant", "content": "A"}, "done": False}), False),
        ("openai", error(200, code=429), True),
        ("openai", error(200, code="rate_limit_exceeded"), True),
        ("openai", error(200), False),
        ("openai", broken_off(), False),
        ("openai", broken_off(error={"code": 429, "message": "No."}), True),
        ("azure_openai", error(200, code=429), True),
    ],
)
def test_a_passing_failure_is_tried_again_by_the_gate(provider, failure, is_throttled, capsys):
    with hosted(provider, failure, answer(provider)) as (model, bodies):
        assert (ask(model).text, len(bodies)) == ("Fine.", 2)
    assert ("limiting our rate" in capsys.readouterr().err) == is_throttled


@pytest.mark.parametrize(
    ("provider", "failure", "named"),
    [
        ("google_genai", gemini_429("GenerateRequestsPerDayPerProjectPerModel"), "no quota left"),
        ("google_genai", gemini_429(PER_MINUTE, value="0"), "no quota left"),
        ("google_genai", gemini_429(PER_MINUTE, "7200s"), "a wait of 7200 s"),
        ("google_genai", error(400, code=400, details=[{"reason": "API_KEY_INVALID"}]), "key was refused"),
        ("google_genai", error(404, code=404, status="NOT_FOUND"), "no such model"),
        ("bedrock_converse", aws_error(403, "AccessDeniedException"), "key was refused"),
        ("bedrock_converse", aws_error(400, "ValidationException", "Input is too long."), "context_window"),
        ("anthropic", error(400, message="Your credit balance is too low."), "no quota left"),
        ("ollama", (404, {"error": "model 'm' not found"}), "no such model"),
        ("openai", error(429, type="insufficient_quota", code=None), "no quota left"),
        ("openai", error(403, **FLAGGED), "content filter refused"),
        ("openai", error(200, **FLAGGED), "content filter refused"),
        ("openai", error(403, code=403), "key was refused"),
        ("openai", error(200, code=402), "no quota left"),
    ],
)
def test_a_lasting_failure_is_named_and_not_tried_again(provider, failure, named):
    with hosted(provider, failure) as (model, bodies), pytest.raises(SimulatorError, match=named):
        ask(model)
    assert len(bodies) == 1


def test_a_credential_that_a_server_echoes_is_hidden_whatever_it_is_called(monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "dummy-id-of-a-key")
    refusal = aws_error(403, "UnrecognizedClientException", "Who is dummy-id-of-a-key?")
    with hosted("bedrock_converse", refusal) as (model, _), pytest.raises(SimulatorError, match=r"Who is \[hidden\]"):
        ask(model)


def test_the_client_raises_an_error_inside_a_200_and_passes_on_lists_and_tool_calls():
    status, body = completion([{"type": "text", "text": "One moment."}], "tool_calls")
    call = {"id": "1", "type": "function", "function": {"name": "book", "arguments": '{"people": 2}'}}
    body["choices"][0]["message"]["tool_calls"] = [call]
    with hosted("openai", (status, body), error(200, code=502), broken_off()) as (model, _):
        message = asyncio.run(model.llm.ainvoke("Hello"))
        assert (message.text, message.tool_calls[0]["args"]) == ("One moment.", {"people": 2})
        with pytest.raises(StatusError, match="502"):
            asyncio.run(model.llm.ainvoke("Hello"))
        with pytest.raises(SimulatorError, match="finish reason `error`"):
            asyncio.run(model.llm.ainvoke("Hello"))


@pytest.mark.parametrize(
    ("provider", "reason", "ending"),
    [
        *((provider, None, "whole") for provider in PROVIDERS),
        ("openai", "eos", "whole"),
        ("openai", "length", "truncated"),
        ("openai", "content_filter", "filtered"),
        ("anthropic", "max_tokens", "truncated"),
        ("anthropic", "model_context_window_exceeded", "truncated"),
        ("anthropic", "refusal", "filtered"),
        ("google_genai", "MAX_TOKENS", "truncated"),
        ("google_genai", "SAFETY", "filtered"),
        ("google_genai", "RECITATION", "filtered"),
        ("bedrock", "max_tokens", "truncated"),
        ("bedrock_converse", "max_tokens", "truncated"),
        ("bedrock_converse", "guardrail_intervened", "filtered"),
        ("ollama", "length", "truncated"),
    ],
)
def test_only_a_whole_answer_passes_as_one(provider, reason, ending):
    answers = answer(provider, "A large", reason), answer(provider, ending=reason, form=RULING)

    async def complete_and_fill(model):
        written = await model.complete(Call("Hello"))
        assert (written.truncated, written.filtered) == (ending == "truncated", ending == "filtered")
        assert written.text == ("" if ending == "filtered" else "A large")
        return await model.fill(Call("Hello"), Judgement, written.usage)

    with hosted(provider, *answers) as (model, bodies):
        if ending == "whole":
            assert asyncio.run(complete_and_fill(model)) == Judgement(**RULING)
        else:
            with pytest.raises(FormError, match="raise model.max_tokens" if ending == "truncated" else "refused"):
                asyncio.run(complete_and_fill(model))
    assert len(bodies) == 2


def test_a_refusal_without_a_finish_reason_is_filtered():
    status, refusal = completion(None)
    refusal["choices"][0]["message"]["refusal"] = "I cannot help with that."
    blocked = 200, {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}
    for provider, given in (("openai", (status, refusal)), ("google_genai", blocked)):
        with hosted(provider, given) as (model, _):
            assert ask(model).filtered


def test_a_form_that_ends_in_an_error_is_asked_for_again_with_its_seed():
    spoilt = answer("google_genai", ending="MALFORMED_RESPONSE", form=RULING | {"verdict": "not met"})
    with hosted("google_genai", spoilt, answer("google_genai", form=RULING)) as (model, bodies):
        assert fill(model, Judgement).verdict == "met"
    assert [body["generationConfig"]["seed"] for body in bodies] == [7, 7]


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_calls_cap_holds_only_where_the_model_was_given_no_limit(provider):
    for options, sent in (({}, 256), ({"max_tokens": 3000}, 3000)):
        with hosted(provider, answer(provider), **options) as (model, bodies):
            ask(model, max_tokens=256)
        assert list(map(limit, bodies)) == [sent]


@pytest.mark.parametrize(
    ("provider", "options"),
    [("ollama", {"num_predict": 99}), ("openai", {"extra_body": {"max_completion_tokens": 99}})],
)
def test_a_limit_under_the_providers_own_name_is_kept(provider, options):
    with hosted(provider, answer(provider), **options) as (model, bodies):
        ask(model, max_tokens=256)
    assert [value for key, value in nested_fields(bodies) if key in LIMITS] == [99]


def test_a_model_of_ones_own_keeps_its_limit():
    class Telling(Scripted):
        def _generate(self, messages, **_):
            self.script = lambda *_: str(self.max_tokens)
            return super()._generate(messages)

    for given, sent in (({}, "256"), ({"max_tokens": 3000}, "3000")):
        assert ask(build_model(Telling(script=str, prompts=[], **given), {}), max_tokens=256).text == sent


@pytest.mark.parametrize(("options", "sent"), [({}, None), ({"max_tokens": 4000}, 4000), ({"api": "completions"}, 512)])
def test_a_form_in_text_has_room(options, sent):
    with hosted("openai", answer("openai", form=RULING), structured_output=False, **options) as (model, bodies):
        assert fill(model, Judgement).verdict == "met"
    assert list(map(limit, bodies)) == [sent]


@pytest.mark.parametrize(
    ("provider", "cut_off"),
    [
        ("openai", answer("openai", "", "length")),
        ("openai", answer("openai", "<think>The customer", "length")),
        ("openai", answer("openai", "<think>Hm.</think> The", "length")),
        ("google_genai", answer("google_genai", "", "MAX_TOKENS")),
        ("ollama", answer("ollama", "", "length")),
    ],
)
def test_a_cap_that_went_on_thinking_is_lifted_from_then_on(provider, cut_off):
    async def twice(model):
        return [await model.complete(Call("Hello", max_tokens=256)) for _ in range(2)]

    with hosted(provider, lambda body: cut_off if limit(body) else answer(provider)) as (model, bodies):
        assert [(each.text, each.usage.calls) for each in asyncio.run(twice(model))] == [("Fine.", 2), ("Fine.", 1)]
    assert list(map(limit, bodies)) == [256, None, None]


def test_a_cap_is_lifted_for_hidden_thinking_and_not_for_a_long_answer():
    status, thought = completion("The", "length")
    thought["usage"]["completion_tokens_details"] = {"reasoning_tokens": 255}
    for cut_off, text in (((status, thought), "Fine."), (completion("The", "length"), "The")):
        with hosted("openai", cut_off, answer("openai")) as (model, _):
            assert ask(model, max_tokens=256).text == text


def test_cot_is_never_silently_without_its_reasoning(capsys):
    def thinking(path, body):
        return completion("", "length") if limit(body) else completion("The size first. [END]")

    with BotServer(thinking) as server:
        model = {"name": "openai:m", "base_url": server.url}
        assert "The size first." in talk(model, strategy="cot").turns[0].details["reasoning"]
        starved = talk(model | {"max_tokens": 300}, strategy="cot")
    assert (starved.end_reason, "any reasoning: raise model.max_tokens" in starved.error) == ("simulator_error", True)
    assert talk(saying("", "A pizza.", "", "Bye. [END]"), strategy="cot").end_reason == "user_done"
    assert capsys.readouterr().err.count("gave no reasoning") == 1


@pytest.mark.parametrize(
    ("provider", "options"),
    [
        ("anthropic", THINKING),
        ("bedrock", {"model_kwargs": THINKING}),
        ("bedrock_converse", {"additional_model_request_fields": THINKING}),
    ],
)
def test_claudes_limit_stays_above_its_thinking_budget(provider, options):
    with hosted(provider, answer(provider), **options) as (model, bodies):
        ask(model, max_tokens=256)
    assert limit(bodies[0]) > 9000 == dict(nested_fields(bodies[0]))["budget_tokens"]
    with pytest.raises(InputError, match="budget_tokens is 9000"), hosted(provider, max_tokens=9000, **options):
        pass


def test_a_judge_that_thinks_and_calls_no_tool_is_asked_for_json():
    with hosted("anthropic", answer("anthropic", f"So: {json.dumps(RULING)}"), **THINKING) as (model, bodies):
        assert fill(model, Judgement).verdict == "met"
    assert all(limit(body) > 9000 for body in bodies)


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, param="max_tokens", code="unsupported_parameter"),
        error(400, message="A proxy says: 'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
    ],
)
def test_a_server_that_refuses_max_tokens_gets_its_newer_name_from_then_on(refusal):
    def azure(body):
        return refusal if "max_tokens" in body else answer("openai", form=RULING)

    with hosted("openai", azure, max_tokens=900) as (model, bodies):
        assert (fill(model, Judgement).verdict, ask(model).truncated) == ("met", False)
    assert [body.get("max_completion_tokens") for body in bodies] == [None, 900, 900]
