"""Bots over HTTP, on loopback."""

import asyncio
import json
import socket
from collections import defaultdict

import pytest
from command import usergraph
from helpers import PIZZA, BotServer, Scripted, saying, talk, texts
from hypothesis import given
from hypothesis import strategies as st

from usergraph import InputError, simulate
from usergraph.systems.http.placeholders import fill_placeholders
from usergraph.systems.http.streams import parse_events

SSE = {"Content-Type": "text/event-stream"}
SECRET = "s3cret-t0ken-1234"


def once(system, goal=PIZZA, said="A large pizza."):
    return talk(saying(said), system, goal, max_turns=1)


def connector(tmp_path, text):
    (tmp_path / "bot.yaml").write_text(text)
    return str(tmp_path / "bot.yaml")


@pytest.mark.parametrize(
    ("answer", "text"),
    [({"reply": "Hi."}, "Hi."), ({"reply": ["Hi.", "Yes?"]}, "Hi.\nYes?"), ({"reply": []}, ""), ((204, b""), "")],
)
def test_a_reply_may_be_several_messages_or_none(answer, text):
    with BotServer(lambda *_: answer) as bot:
        dialogue = once(bot.url)
    assert (texts(dialogue, "system"), dialogue.error) == ([text], None)
    assert bot.requests[0].body.keys() == {"session_id", "message"}


def test_text_comes_with_tool_calls_and_a_handover():
    call = {"type": "function", "function": {"name": "order", "arguments": '{"size": "large"}'}}
    with BotServer(lambda *_: {"reply": "Done.", "tool_calls": [call], "handover": True}) as bot:
        dialogue = talk(saying("A large pizza."), bot.url)
    assert dialogue.turns[1].tool_calls == [{"name": "order", "arguments": {"size": "large"}}]
    assert dialogue.end_reason == "handover"


def test_sessions_never_mix():
    heard = defaultdict(list)

    def script(_, body):
        heard[body["session_id"]].append(body["message"])
        return {"reply": f"Noted: {body['message']}"}

    model = Scripted(script=lambda _, seed: f"I want pizza number {seed}.", prompts=[], jitter=0.02)
    with BotServer(script) as bot:
        run = simulate(strategy="zero-shot", model=model, system=bot.url, goals=[PIZZA], trials=12, max_turns=3)
    assert sorted(heard.values()) == sorted(texts(dialogue, "user") for dialogue in run.dialogues)
    assert len(heard) == 12


def test_a_connector_file_reaches_another_api(tmp_path, monkeypatch):
    monkeypatch.setenv("BOT_TOKEN", SECRET)

    def script(path, body):
        if path == "/v2/conversations":
            return {"conversation": {"id": "c/7"}}
        return {"data": {"messages": [{"text": "One."}, {"text": f"Your key is {SECRET}."}]}}

    with BotServer(script) as bot:
        system = connector(
            tmp_path,
            f"""
            url: {bot.url}/v2/conversations/${{session_id}}/messages
            headers: {{Authorization: "Bearer ${{BOT_TOKEN}}"}}
            body: {{input: {{text: "${{message}}"}}, account: "${{variables.account}}"}}
            reply: data.messages[*].text
            session_id: conversation.id
            start: {{url: /v2/conversations}}
            """,
        )
        said = 'A "large" one, ${BOT_TOKEN}.'
        goals, out = [PIZZA | {"variables": {"account": 42}}], tmp_path / "run"
        run = simulate(strategy="zero-shot", model=saying(said), system=system, goals=goals, max_turns=1, out=out)
    start, message = bot.requests
    assert start.headers["Authorization"] == f"Bearer {SECRET}"
    assert message.path == "/v2/conversations/c%2F7/messages"
    assert message.body == {"input": {"text": said}, "account": 42}
    assert texts(run.dialogues[0], "system")[0].startswith("One.\nYour key is")
    assert not any(SECRET in file.read_text() for file in out.iterdir())


@pytest.mark.parametrize(
    ("stream", "options"),
    [
        (b"data: Hel\r\n\r\n: ping\n\ndata: lo.\n\ndata: [DONE]\n\ndata: late\n\n", {}),
        (b'data: {"d": {"t": "Hel"}}\n\ndata: {"other": 1}\n\ndata: {"d": {"t": "lo."}}', {"reply": "d.t"}),
        (b"event: thought\ndata: hm\n\nevent: token\ndata: Hello.\n\n", {"events": "token"}),
    ],
)
def test_a_reply_may_be_streamed(stream, options):
    with BotServer(lambda *_: (200, stream, SSE)) as bot:
        assert texts(once({"name": bot.url, **options}), "system") == ["Hello."]


def drop(*_):
    raise ConnectionError


@pytest.mark.parametrize("method", ["post", "put"])
@pytest.mark.parametrize("script", [drop, lambda *_: (503, {}), lambda *_: (307, {}, {"Location": "/again"})])
def test_a_message_that_may_have_been_delivered_is_not_sent_again(script, method):
    with BotServer(script) as bot:
        dialogue = once({"name": bot.url, "method": method})
    assert len(bot.requests) == 1
    assert (dialogue.end_reason, dialogue.blame.party) == ("system_error", "system")


def test_a_message_that_was_turned_away_is_sent_again():
    answers = [(429, {}), {"reply": "Now."}]
    with BotServer(lambda *_: answers.pop(0)) as bot:
        assert texts(once(bot.url), "system") == ["Now."]


def test_refused_credentials_are_not_held_against_the_bot():
    with BotServer(lambda *_: (401, {})) as bot:
        dialogue = once(bot.url)
    assert (dialogue.end_reason, dialogue.blame) == ("setup_error", None)


def test_a_reply_in_another_place_says_how_to_find_it():
    with BotServer(lambda *_: {"answer": "Hi."}) as bot:
        assert "it has the keys answer. Say where the reply is with --set system.reply=" in once(bot.url).error


def test_a_bot_that_is_down_is_no_result(tmp_path):
    (tmp_path / "goals.json").write_text(json.dumps([PIZZA]))
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        flags = ["--goals", "goals.json", "--set", "strategy.phrasing=template", "--out", "run"]
        done = usergraph("run", "--system", url, *flags, cwd=tmp_path)
    assert done.returncode == 3
    assert "never answered" in done.stderr


def test_hooks_go_around_each_dialogue_and_an_account_is_used_by_one_at_a_time(tmp_path):
    with BotServer(lambda path, _: {"cart": 7} if path == "/reset/ann" else {"reply": "Hm."}) as bot:
        system = connector(
            tmp_path,
            f"""
            url: {bot.url}/chat
            body: {{text: "${{message}}", cart: "${{variables.cart}}"}}
            setup: {{url: "/reset/${{variables.user}}"}}
            teardown: {{url: /carts, method: DELETE}}
            """,
        )
        goals = [PIZZA | {"variables": {"user": "ann"}}]
        simulate(strategy="zero-shot", model=saying("Hi."), system=system, goals=goals, trials=3, max_turns=1)
    assert [request.path for request in bot.requests] == ["/reset/ann", "/chat", "/carts"] * 3
    assert bot.requests[1].body == {"text": "Hi.", "cart": 7}


def test_a_hook_that_fails_is_not_held_against_the_bot():
    torn_down = []
    hooks = {"setup": lambda: 1 / 0, "teardown": lambda session_id: torn_down.append(session_id)}
    dialogue = once({"name": lambda message, session_id: "Hi.", **hooks})
    assert (dialogue.end_reason, dialogue.success, len(torn_down)) == ("setup_error", None, 1)


@pytest.mark.parametrize(
    ("said", "sent"),
    [("Large, please.", "/size_large"), ("Not large.", "Not large."), ("Large or small?", "Large or small?")],
)
def test_rasa_shows_buttons_and_a_choice_presses_one(said, sent):
    buttons = [{"title": "Large", "payload": "/size_large"}, {"title": "Small", "payload": "/size_small"}]
    with BotServer(lambda *_: [{"text": "Hello."}, {"text": "Which size?", "buttons": buttons}]) as bot:
        dialogue = talk(saying("A pizza.", said), f"{bot.url}/webhooks/rest/webhook", max_turns=2)
    assert dialogue.turns[1].text == "Hello.\nWhich size? [Large] [Small]"
    assert [request.body["message"] for request in bot.requests] == ["A pizza.", sent]
    assert len({request.body["sender"] for request in bot.requests}) == 1


def test_a_chat_endpoint_gets_its_prompt_and_the_history(server):
    server.script = lambda request: f"Reply {len(request['messages'])}."
    system = {"name": "openai:shop", "base_url": server.url, "prompt": "You sell pizza."}
    talk(saying("A pizza.", "Large."), system, max_turns=2)
    assert [(m["role"], m["content"]) for m in server.requests[-1]["messages"]] == [
        ("system", "You sell pizza."),
        ("user", "A pizza."),
        ("assistant", "Reply 2."),
        ("user", "Large."),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("replly: text", "Did you mean `reply`"),
        ("body: {text: '{message}'}", r"write the placeholder as \$\{message\}"),
        ("body: {text: '${mesage}'}", "Did you mean `message`"),
        ("body: {text: hello}", "the bot would hear nothing"),
        ("headers: {X-Key: '${NO_SUCH_KEY}'}", "NO_SUCH_KEY is not set"),
        ("reply: 'a[['", "not a JMESPath"),
        ("body: {text: '${message}', user: '${variables.user}'}", "has no variable `user`"),
    ],
)
def test_a_wrong_connector_is_refused_before_anything_is_sent(tmp_path, text, message):
    with BotServer(drop) as bot, pytest.raises(InputError, match=message):
        once(connector(tmp_path, f"url: {bot.url}\n{text}"))
    assert not bot.requests


@given(st.lists(st.text().filter(lambda data: data != "[DONE]")))
def test_events_carry_any_text(sent):
    async def lines():
        for data in sent:
            for line in (*(f"data: {part}" for part in data.split("\n")), ""):
                yield line

    async def read():
        return [event.data async for event in parse_events(lines())]

    assert asyncio.run(read()) == sent


@given(st.text() | st.sampled_from(["${session_id}", "${PATH}", "${variables.x}"]))
def test_a_message_is_never_taken_for_a_template(message):
    known = {"message": message, "session_id": "s", "variables": {}}
    assert fill_placeholders({"a": ["${message}", "<${message}>"]}, known) == {"a": [message, f"<{message}>"]}


@pytest.mark.parametrize("options", [{"reply": "txt"}, {"reply": "text", "events": "deltas"}])
def test_a_stream_in_which_no_reply_is_found_says_so(options):
    with BotServer(lambda *_: (200, b'event: delta\ndata: {"text": "Hi."}\n\n', SSE)) as bot:
        assert 'One is `delta`, with {"text": "Hi."}' in once({"name": bot.url, **options}).error
