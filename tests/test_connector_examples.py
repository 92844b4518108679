"""The files in `examples/connectors`, each against its makers' server or against answers that their SDK builds."""

import json
import re
import socket
import subprocess
import threading
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

import ollama
import openai
import pytest
import uvicorn
from a2a import helpers as a2a
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCard
from ag_ui import core as ag
from ag_ui.encoder import EventEncoder
from bot_servers import SSE, assert_never_mixed, ndjson, replies, said
from helpers import EXAMPLES, PIZZA, TEMPLATES, BotServer, serving
from ollama._types import ChatRequest
from openai.types.responses import ResponseStreamEvent
from openai.types.responses.response_create_params import ResponseCreateParamsStreaming
from pydantic import TypeAdapter
from starlette.applications import Starlette

from usergraph import simulate
from usergraph.systems.bot import BotError
from usergraph.systems.specs import build_bot

A2A, AG_UI, OLLAMA, RESPONSES, STATELESS, VERCEL = FILES = [
    str(EXAMPLES / "connectors" / f"{name}.yaml")
    for name in ("a2a", "ag-ui", "ollama", "openai-responses", "stateless", "vercel-ai")
]
ORDER = {"name": "order", "arguments": {"size": "large"}}
NOT_APPROVED = {"approved": False, "error": "not approved"}


def test_every_file_is_tested_here():
    assert sorted(map(str, (EXAMPLES / "connectors").glob("*.yaml"))) == FILES


def test_the_manuals_connectors_load(tmp_path, monkeypatch):
    for name in ("BOT_TOKEN", "CLIENT_SECRET"):
        monkeypatch.setenv(name, "for-the-test")
    manual = (EXAMPLES.parent / "docs" / "connectors.md").read_text()
    connectors = re.findall(r'```yaml title="(\S+)"\n(url:.*?)```', manual, re.DOTALL)
    assert len(connectors) == 4
    for name, text in connectors:
        (tmp_path / name).write_text(text)
        assert build_bot(str(tmp_path / name), {}).files == (str(tmp_path / name),)


def test_the_stateless_bot_reaches_a_verdict():
    with serving("connectors/stateless_bot.py") as url:
        run = simulate(system={"name": STATELESS, "url": url}, goals=[PIZZA], strategy=TEMPLATES)
        assert said(STATELESS, "A small one.", "How much?", url=url)[1] == "The price of a small pizza is 6 euros."
    assert run.dialogues[0].success


class Pizzeria(AgentExecutor):
    """`order` starts a task that asks for the size. Other words are recited, with all of their context's."""

    def __init__(self):
        self.heard = defaultdict(list)

    async def execute(self, context, event_queue):
        self.heard[context.context_id].append(text := context.get_user_input())
        task = TaskUpdater(event_queue, context.task_id, context.context_id)
        if context.current_task:
            await task.add_artifact([a2a.new_data_part({"size": text})])
            await task.add_artifact([a2a.new_text_part("One ")], artifact_id="receipt")
            await task.add_artifact([a2a.new_text_part(f"{text} pizza.")], artifact_id="receipt", append=True)
            return await task.complete(task.new_agent_message([a2a.new_text_part("Anything else?")]))
        if text not in ("order", "fail"):
            recital = a2a.new_text_message(" ".join(self.heard[context.context_id]), context_id=context.context_id)
            return await event_queue.enqueue_event(recital)
        await event_queue.enqueue_event(a2a.new_task_from_user_message(context.message))
        if text == "fail":
            return await task.failed(task.new_agent_message([a2a.new_text_part("overloaded")]))
        return await task.requires_input(task.new_agent_message([a2a.new_text_part("Which size?")]))

    async def cancel(self, context, event_queue):
        raise NotImplementedError


@contextmanager
def running(app):
    """The URL of an ASGI application."""
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, loop="asyncio", ws="none", lifespan="off"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        (thread := threading.Thread(target=server.run, args=[[listener]], daemon=True)).start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="module")
def a2a_url():
    handler = DefaultRequestHandler(Pizzeria(), InMemoryTaskStore(), AgentCard(name="Pizzeria"))
    with running(Starlette(routes=create_jsonrpc_routes(handler, "/"))) as url:
        yield url


def test_a2a_keeps_a_context_for_each_dialogue(a2a_url):
    assert_never_mixed(A2A, url=a2a_url)


def test_a2a_goes_on_with_a_task_only_while_it_waits_for_the_user(a2a_url):
    heard = said(A2A, "order", "large", "bye", url=a2a_url)
    assert heard == ["Which size?", "One large pizza.\nAnything else?", "order large bye"]


@pytest.mark.parametrize(
    ("options", "message"), [({}, "TASK_STATE_FAILED.*overloaded"), ({"body": {"method": "Send"}}, "-32601")]
)
def test_a2a_reports_a_failed_task_or_call(a2a_url, options, message):
    with pytest.raises(BotError, match=message):
        replies(A2A, "fail", url=a2a_url, **options)


def ag_ui(script):
    """A server that validates its input, and encodes the events of `script(input)`, as the SDK does."""

    def answer(_, body):
        run = ag.RunAgentInput.model_validate(body)
        ids = {"thread_id": run.thread_id, "run_id": run.run_id}
        events = [ag.RunStartedEvent(**ids), *script(run)]
        events += [] if events[-1].type.startswith("RUN_") else [ag.RunFinishedEvent(**ids)]
        return 200, "".join(map(EventEncoder().encode, events)).encode(), SSE

    return BotServer(answer)


def ag_message(*pieces):
    contents = (ag.TextMessageContentEvent(message_id="m", delta=piece) for piece in pieces)
    return [ag.TextMessageStartEvent(message_id="m"), *contents, ag.TextMessageEndEvent(message_id="m")]


AG_CALLS = [
    [
        ag.ToolCallStartEvent(tool_call_id="c", tool_call_name="order"),
        *(ag.ToolCallArgsEvent(tool_call_id="c", delta=piece) for piece in ('{"size":', '"large"}')),
        ag.ToolCallEndEvent(tool_call_id="c"),
    ],
    [
        ag.ToolCallChunkEvent(tool_call_id="c", tool_call_name="order", delta='{"size":'),
        ag.ToolCallChunkEvent(delta='"large"}'),
    ],
]


def test_ag_ui_gets_each_dialogues_own_messages():
    with ag_ui(lambda run: ag_message(*" ".join(m.content for m in run.messages if m.role == "user"))) as bot:
        assert_never_mixed(AG_UI, url=bot.url)


@pytest.mark.parametrize("call", AG_CALLS)
def test_ag_ui_gives_text_calls_and_usage(call):
    usage = [ag.TokenUsage(input_tokens=20, output_tokens=3)] * 2
    events = [ag.ReasoningMessageContentEvent(message_id="r", delta="Hm."), *ag_message("One ", "moment."), *call]
    events += [ag.ToolCallResultEvent(message_id="t", tool_call_id="c", content="ordered")]
    events += [ag.TextMessageChunkEvent(delta="Done."), ag.RunFinishedEvent(thread_id="t", run_id="r", usage=usage)]
    with ag_ui(lambda _: events) as bot:
        (reply,) = replies(AG_UI, "order", url=bot.url)
    assert (reply.reply, reply.tool_calls) == ("One moment.\nDone.", [ORDER | {"result": "ordered"}])
    assert (reply.usage.input_tokens, reply.usage.output_tokens) == (40, 6)


def test_ag_ui_gets_its_state_back():
    with ag_ui(lambda run: [ag.StateSnapshotEvent(snapshot={"before": run.state}), *ag_message("Yes?")]) as bot:
        assert replies(AG_UI, "a", "b", url=bot.url)[1].state == {"before": {"before": None}}


def test_ag_ui_does_not_count_an_interrupted_call_as_made():
    interrupt = ag.Interrupt(id="i", reason="tool_call", message="Shall I order?", tool_call_id="c")
    end = ag.RunFinishedEvent(thread_id="t", run_id="r", outcome=ag.RunFinishedInterruptOutcome(interrupts=[interrupt]))
    with ag_ui(lambda _: [*AG_CALLS[0], end]) as bot:
        (reply,) = replies(AG_UI, "order", url=bot.url)
    assert (reply.reply, reply.tool_calls) == ("Shall I order?", [ORDER | NOT_APPROVED])


def test_ag_ui_reports_a_failed_run():
    with ag_ui(lambda _: [*ag_message("Your order is"), ag.RunErrorEvent(message="overloaded")]) as bot:
        with pytest.raises(BotError, match="overloaded"):
            replies(AG_UI, "order", url=bot.url)
        assert len(bot.requests) == 1


@pytest.fixture(scope="module")
def vercel_url():
    folder = Path(__file__).parent / "vercel"
    if not (folder / "node_modules" / "ai").is_dir():
        pytest.skip("the Vercel AI SDK is not installed: run `make vercel`")
    with subprocess.Popen(["node", folder / "server.js"], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


def test_vercel_gets_each_dialogues_own_messages(vercel_url):
    assert_never_mixed(VERCEL, url=vercel_url)


@pytest.mark.parametrize(
    ("tool", "text", "outcome"),
    [
        ("order", "One moment.\nThat is all.", {"result": {"ordered": "large"}}),
        ("pay", "One moment.\nThat is all.", {"error": "card declined"}),
        ("refund", "One moment.", NOT_APPROVED),
    ],
)
def test_vercel_gives_each_call_with_what_came_of_it(vercel_url, tool, text, outcome):
    (reply,) = replies(VERCEL, tool, url=vercel_url)
    assert (reply.reply, reply.tool_calls) == (text, [ORDER | {"name": tool} | outcome])


def test_vercel_reports_a_failed_model(vercel_url):
    with pytest.raises(BotError, match="overloaded"):
        replies(VERCEL, "fail", url=vercel_url)


@pytest.fixture(scope="module")
def responses():
    """A server whose requests and events are valid by the types of OpenAI's SDK. It recites, calls or fails."""
    requests, events = TypeAdapter(ResponseCreateParamsStreaming), TypeAdapter(ResponseStreamEvent)

    def answer(_, body):
        assert requests.validate_python(body).keys() == body.keys()
        heard = [item["content"] for item in body["input"] if item["role"] == "user"]
        numbered = (event | {"sequence_number": n} for n, event in enumerate(response_events(heard)))
        valid = (events.validate_python(event).to_dict() for event in numbered)
        return 200, "".join(f"event: {each['type']}\ndata: {json.dumps(each)}\n\n" for each in valid).encode(), SSE

    with BotServer(answer) as bot, pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENAI_API_KEY", "sk-for-the-test")
        yield bot


def response_events(heard):
    response = {"id": "r", "created_at": 0, "model": "m", "object": "response", "output": [], "tools": []}
    response |= {"parallel_tool_calls": True, "tool_choice": "auto", "error": None}
    part, place = {"type": "output_text", "text": "", "annotations": []}, {"item_id": "m", "output_index": 0}
    message = {"id": "m", "type": "message", "role": "assistant", "status": "completed", "content": []}
    yield {"type": "response.created", "response": response}
    yield {"type": "response.output_item.added", "item": message, "output_index": 0}
    yield {"type": "response.content_part.added", "part": part, "content_index": 0, **place}
    for letter in (text := " ".join(heard)):
        yield {"type": "response.output_text.delta", "delta": letter, "logprobs": [], "content_index": 0, **place}
    yield {"type": "response.content_part.done", "part": part | {"text": text}, "content_index": 0, **place}
    call = {"id": "c", "name": "order", "arguments": '{"size": "large"}', "server_label": "shop"}
    calls = [call | {"type": "mcp_call", "output": "ordered"}, call | {"id": "a", "type": "mcp_approval_request"}]
    usage = {
        "input_tokens": 20,
        "output_tokens": 3,
        "total_tokens": 23,
        "output_tokens_details": {"reasoning_tokens": 0},
    }
    usage["input_tokens_details"] = {"cached_tokens": 0, "cache_write_tokens": 0}
    output = [message | {"content": [part | {"text": text}]}, *(calls if text == "order" else [])]
    failure, cut = {"code": "server_error", "message": "server_error"}, {"reason": "max_output_tokens"}
    yield {
        "overloaded": {"type": "error", "message": "overloaded"},
        "server_error": {"type": "response.failed", "response": response | {"error": failure}},
        "max_output_tokens": {"type": "response.incomplete", "response": response | {"incomplete_details": cut}},
    }.get(text, {"type": "response.completed", "response": response | {"output": output, "usage": usage}})


def test_responses_gets_each_dialogues_own_messages(responses):
    assert_never_mixed(RESPONSES, url=responses.url)
    assert responses.requests[-1].headers["Authorization"] == "Bearer sk-for-the-test"


def test_responses_is_read_as_openais_client_reads_it(responses):
    (reply,) = replies(RESPONSES, "order", url=responses.url)
    asked = {"model": "m", "input": [{"role": "user", "content": "order"}]}
    with openai.OpenAI(base_url=responses.url) as client, client.responses.stream(**asked) as stream:
        theirs = stream.get_final_response()
    assert (reply.reply, reply.usage.input_tokens) == (theirs.output_text, theirs.usage.input_tokens) == ("order", 20)
    assert reply.tool_calls == [ORDER | {"result": "ordered"}]


@pytest.mark.parametrize("failure", ["overloaded", "server_error", "max_output_tokens"])
def test_responses_reports_each_way_to_fail(responses, failure):
    with pytest.raises(BotError, match=f"reported an error.*{failure}"):
        replies(RESPONSES, failure, url=responses.url)


@pytest.fixture(scope="module")
def ollama_url():
    """A server whose requests and lines are those of the `ollama` client's types. It recites, calls or fails."""

    def line(content="", done=False, tool_calls=None, thinking=None, **counts):
        message = ollama.Message(role="assistant", content=content, tool_calls=tool_calls, thinking=thinking)
        return ollama.ChatResponse(model="m", message=message, done=done, **counts).model_dump(exclude_none=True)

    def answer(_, body):
        text = " ".join(each["content"] for each in ChatRequest(**body).model_dump()["messages"][::2])
        calls = [line(tool_calls=[{"function": ORDER}])] * 2 if text == "order" else []
        end = {"error": "overloaded"} if text == "fail" else line(done=True, prompt_eval_count=20, eval_count=3)
        return ndjson(line(thinking="Hm."), *map(line, text), *calls, end)

    with BotServer(answer) as bot:
        yield bot.url


def test_ollama_gets_each_dialogues_own_messages(ollama_url):
    assert_never_mixed(OLLAMA, url=ollama_url)


def test_ollama_is_read_as_its_client_reads_it(ollama_url):
    (reply,) = replies(OLLAMA, "order", url=ollama_url)
    theirs = list(ollama.Client(ollama_url).chat("m", [{"role": "user", "content": "order"}], stream=True))
    calls = [call.function.model_dump() for each in theirs for call in each.message.tool_calls or []]
    assert reply.reply == "".join(each.message.content for each in theirs) == "order"
    assert reply.tool_calls == calls == [ORDER, ORDER]
    assert (reply.usage.input_tokens, reply.usage.output_tokens) == (20, 3)


def test_ollama_reports_an_error_in_mid_stream(ollama_url):
    with pytest.raises(BotError, match="overloaded"):
        replies(OLLAMA, "fail", url=ollama_url)
