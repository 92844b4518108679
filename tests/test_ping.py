"""`usergraph ping`, against bots on loopback."""

import json
import shlex

import pytest
from bot_servers import SSE, handling, ndjson, on_socket, sse
from helpers import BotServer, completion
from shop import shop
from typer.testing import CliRunner

from usergraph import InputError
from usergraph.cli.main import app

HELLO = "Which size would you like?"
SHOP = ["--environment", "python:shop:shop"]


def ping(*arguments):
    return CliRunner().invoke(app, ["ping", *map(str, arguments)], catch_exceptions=False)


def report(*arguments):
    return json.loads(ping(*arguments, "--json").stdout)


def suggested(done):
    return shlex.split(done.stdout.partition("\nTry\n")[2].partition("\n")[0])


def test_it_shows_the_request_the_raw_answer_and_what_was_read():
    with BotServer(lambda *_: (200, b'{"reply":"Done.",  "tool_calls": ["order"], "debug": 1}')) as bot:
        done = ping("--system", f"{bot.url}/chat", "A", "pizza.")
    (request,) = bot.requests
    assert done.exit_code == 0
    assert done.stdout.splitlines() == [
        "Request",
        f"  POST {bot.url}/chat",
        f'  {{"session_id": "{request.body["session_id"]}", "message": "A pizza."}}',
        "",
        "Answer",
        "  HTTP 200 application/json",
        '  {"reply":"Done.",  "tool_calls": ["order"], "debug": 1}',
        "",
        "Read",
        "  reply: Done.",
        '  tool_calls: [{"name": "order", "arguments": {}}]',
        f"  session_id: {request.body['session_id']}",
    ]


@pytest.mark.parametrize(
    ("answer", "path"),
    [
        ({"id": "a b c d e f", "answer": HELLO}, None),
        ({"data": {"query": "Hello.", "reasoning": "They greet me, so I should ask.", "text": HELLO}}, "data.txt"),
        ({"data": {"text": HELLO}}, "data"),
        ({"data": {"query": "Hello.", "text": HELLO}}, "data.query"),
        ([{"recipient_id": "s", "text": HELLO}], None),
        ({"messages": [{"role": "user", "content": "Hello."}, {"role": "assistant", "content": HELLO}]}, None),
        ((200, HELLO.encode(), {"Content-Type": "text/plain"}), None),
        (ndjson({"message": {"content": HELLO[:9]}}, {"message": {"content": HELLO[9:]}}), None),
        (sse({"type": "reasoning", "delta": "They greet me, so I ask."}, {"type": "text", "delta": HELLO}), "text"),
        ((200, f'event: thought\ndata: {{"t": "Let me see."}}\n\ndata: {{"t": "{HELLO}"}}\n\n'.encode(), SSE), None),
    ],
)
def test_for_a_wrong_path_it_suggests_flags_that_work(answer, path):
    with BotServer(lambda *_: answer) as bot:
        flags = ["--system", bot.url, *(["--set", f"system.reply={path}"] if path else [])]
        wrong = ping(*flags)
        right = ping(*flags, *suggested(wrong))
    assert (wrong.exit_code, right.exit_code, len(bot.requests)) == (3, 0, 2)
    assert f"which reads: {HELLO}" in wrong.stdout
    assert f"  reply: {HELLO}\n" in right.stdout


@pytest.mark.parametrize(
    "answer", [sse({"reply": "Your order is"}, {"error": "we are overloaded"}), (500, {"detail": "we are overloaded"})]
)
def test_for_a_failure_it_shows_the_answer_and_suggests_no_path(answer):
    with BotServer(lambda *_: answer) as bot:
        shown = report("--system", bot.url)
    assert "we are overloaded" in shown["error"]
    assert "we are overloaded" in shown["exchanges"][0]["answer"]["text"]
    assert (shown["read"], shown["suggestion"]) == (None, None)


def test_it_shows_a_sockets_frames():
    async def script(socket, _):
        async for _frame in socket:
            await socket.send_json({"answer": HELLO})

    with handling(on_socket(script)) as address:
        done = ping("--system", f"ws://{address}", "--set", "system.timeout=0.3")
    assert f"WEBSOCKET ws://{address}" in done.stdout
    assert f'HTTP 101\n  {{"answer": "{HELLO}"}}' in done.stdout
    assert suggested(done) == ["--set", "system.reply=answer"]


def test_of_a_poll_it_shows_the_last_answer():
    answers = [{}, {"status": "working"}, {"reply": HELLO}]
    with BotServer(lambda *_: answers.pop(0)) as bot:
        done = ping("--system", bot.url, "--set", "system.poll.url=/job", "--set", "system.until=reply")
    assert (done.stdout.count("Request\n"), "working" in done.stdout, done.exit_code) == (2, False, 0)


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_it_shows_no_secret(tmp_path, monkeypatch, flags):
    secrets = token, key, password = f"t0ken/{len(flags)}-fetched", f"key-{len(flags)}-of-the-team", "pass-w0rd-of-ann"
    monkeypatch.setenv("TEAM", key)
    echo = {"reply": f"You sent {token}, {key} and {password}."}
    with BotServer(lambda path, _: {"access_token": token} if path == "/login" else echo) as bot:
        connector = {"url": f"{bot.url}/?t=${{token}}", "headers": {"X-Api-Key": "${TEAM}", "X-Pass": "${token}"}}
        connector |= {"body": ["${message}", "${token}"], "auth": {"url": "/login", "body": {"password": password}}}
        (tmp_path / "bot.json").write_text(json.dumps(connector))
        done = ping("--system", tmp_path / "bot.json", *flags)
    assert bot.requests[1].body == ["Hello.", token]
    assert "You sent [hidden], [hidden] and [hidden]." in done.stdout
    assert not [secret for secret in (*secrets, "-fetched") if secret in done.output]


def test_a_goal_gives_the_opening_the_variables_and_the_history(tmp_path):
    goal = {"description": "Order.", "opening": "A pizza.", "variables": {"user": "ann"}, "history": [{"user": "Hi."}]}
    (tmp_path / "goals.json").write_text(json.dumps([{"id": "a", "description": "Other."}, {"id": "b", **goal}]))
    body = 'system.body={user: "${variables.user}", messages: "${history}"}'
    with BotServer(lambda *_: {"reply": HELLO}) as bot:
        ping("--system", bot.url, "--set", body, "--goals", tmp_path / "goals.json", "--only", "b", "--trials", 3)
    messages = [{"role": "user", "content": text} for text in ("Hi.", "A pizza.")]
    assert [request.body for request in bot.requests] == [{"user": "ann", "messages": messages}]


def test_a_connector_file_in_the_place_of_an_experiment_is_pointed_to_its_flag(tmp_path):
    (tmp_path / "bot.yaml").write_text("url: http://127.0.0.1/never-asked\nreply: text")
    with pytest.raises(InputError, match=r"--system .*bot\.yaml"):
        ping(tmp_path / "bot.yaml")


def refunder(message, session_id):
    return shop.tools[1].invoke({"order": message})


def test_a_python_bot_reaches_the_environments_tools():
    read = report("--system", f"python:{__name__}:refunder", *SHOP, "W1")["read"]
    (call,) = read["tool_calls"]
    assert (read["reply"], call["name"], call["changes"]["orders.W1.status"]) == ("refunded", "refund", "refunded")


def test_a_chat_endpoint_reaches_the_environments_tools():
    def model(_, body):
        if (last := body["messages"][-1])["role"] == "tool":
            return completion(f"It is {json.loads(last['content'])['status']}.")
        status, answer = completion("", "tool_calls")
        call = {"id": "c", "type": "function", "function": {"name": "get_order", "arguments": '{"order": "W1"}'}}
        answer["choices"][0]["message"]["tool_calls"] = [call]
        return status, answer

    with BotServer(model) as server:
        read = report("--system", "openai:shop", "--set", f"system.base_url={server.url}", *SHOP)["read"]
    assert (read["reply"], [call["name"] for call in read["tool_calls"]]) == ("It is paid.", ["get_order"])


def test_a_bot_over_http_cannot_reach_an_environment():
    with BotServer(lambda *_: {}) as bot, pytest.raises(InputError, match="cannot reach"):
        ping("--system", bot.url, *SHOP)
    assert not bot.requests
