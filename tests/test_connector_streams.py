"""What is read from a bot's answer: streams, errors, tool calls, threads, character sets and Rasa's messages."""

import asyncio
import json
from collections import defaultdict

import pytest
from aiohttp import web
from bot_servers import NDJSON, SSE, assert_never_mixed, handling, ndjson, replies, said, sse
from helpers import BotServer, saying, talk, texts

from usergraph.systems.bot import BotError

RASA = "/webhooks/rest/webhook"
CHAT_COMPLETIONS = {"reply": "choices[0].delta.content", "tool_calls": "choices[0].delta.tool_calls"}


def reply_to(answer, path="", **options):
    with BotServer(lambda *_: answer) as bot:
        return replies(bot.url + path, "A pizza.", **options)[0]


@pytest.mark.parametrize("label", ["application/x-ndjson", "application/jsonl", "text/event-stream", "text/plain"])
def test_json_lines_are_a_stream_under_any_label(label):
    answer = ndjson({"t": "Hel"}, {"other": 1}, {"t": "lo."}, headers={"Content-Type": label})
    assert reply_to(answer, reply="t").reply == "Hello."


@pytest.mark.parametrize("frame", [sse, ndjson])
def test_streams_side_by_side_never_mix(frame):
    heard = defaultdict(list)

    async def handler(request):
        body = await request.json()
        heard[body["session_id"]].append(body["message"])
        _, content, headers = frame(*({"reply": letter} for letter in " ".join(heard[body["session_id"]])))
        await (response := web.StreamResponse(headers=headers)).prepare(request)
        for start in range(0, len(content), 25):
            await response.write(content[start : start + 25])
            await asyncio.sleep(0.001)
        return response

    with handling(handler) as address:
        assert_never_mixed(f"http://{address}")


@pytest.mark.parametrize(("content", "headers"), [(b'data: {"reply": "Do"}\n\n', SSE), (b'{"reply": "Do"}\n', NDJSON)])
def test_a_stream_that_breaks_is_no_reply_and_is_not_asked_for_again(content, headers):
    heard = []

    async def handler(request):
        heard.append(await request.json())
        await (response := web.StreamResponse(headers=headers)).prepare(request)
        await response.write(content)
        request.transport.close()
        return response

    with handling(handler) as address, pytest.raises(BotError, match="not sent again"):
        replies(f"http://{address}", "Book it.")
    assert len(heard) == 1


@pytest.mark.parametrize("early", [None, False, "", []])
def test_until_ends_a_stream_that_the_server_keeps_open(early):
    async def handler(request):
        await (response := web.StreamResponse(headers=SSE)).prepare(request)
        await response.write(sse({"t": "Hel", "why": early}, {"t": "lo.", "why": "stop"}, {"t": "late"})[1])
        await asyncio.Event().wait()

    with handling(handler) as address:
        assert said(f"http://{address}", "Hi.", reply="t", until="why", timeout=5) == ["Hello."]


def test_a_stream_that_stops_short_of_until_is_no_reply():
    with pytest.raises(BotError, match="ended before `done` was true"):
        reply_to(ndjson({"t": "Your order is", "done": False}), reply="t", until="done")


@pytest.mark.parametrize(
    ("answer", "options"),
    [
        (sse({"t": "Your order is"}, {"error": {"message": "overloaded"}}), {}),
        (ndjson({"t": "Your order is"}, {"error": "overloaded"}), {}),
        (sse({"t": "Your order is"}, {"type": "error", "why": "overloaded"}), {}),
        ((200, b'data: {"t": "Your order is"}\n\nevent: error\ndata: overloaded\n\n', SSE), {}),
        (sse({"t": "Your order is"}, {"status": "failed", "why": "overloaded"}), {"error": "status == 'failed'"}),
        ({"error": "overloaded"}, {}),
        ({"t": "Sorry.", "fault": "overloaded"}, {"error": "fault"}),
    ],
)
def test_an_error_in_the_answer_is_the_bots_failure_and_half_a_sentence_is_no_reply(answer, options):
    with BotServer(lambda *_: answer) as bot:
        dialogue = talk(saying("A pizza."), {"name": bot.url, "reply": "t", **options})
    assert (dialogue.end_reason, texts(dialogue, "system"), len(bot.requests)) == ("system_error", [], 1)
    assert "overloaded" in dialogue.error


def test_an_empty_error_or_a_tools_error_is_not_the_bots():
    answer = sse({"t": "It ", "error": None}, {"tool": "pay", "error": "declined"}, {"t": "failed.", "error": ""})
    reply = reply_to(answer, reply="t", tool_calls="tool && {name: tool, error: error}")
    assert (reply.reply, reply.tool_calls) == ("It failed.", [{"name": "pay", "arguments": {}, "error": "declined"}])


def chunks(*pieces):
    return sse(*({"choices": [{"delta": {"tool_calls": [piece]}}]} for piece in pieces), {"choices": []})


def test_openais_streamed_tool_calls_are_put_together():
    answer = chunks(
        {"index": 0, "id": "a", "type": "function", "function": {"name": "order", "arguments": ""}},
        {"index": 0, "function": {"arguments": '{"size": '}},
        {"index": 1, "id": "b", "type": "function", "function": {"name": "order", "arguments": '{"si'}},
        {"index": 0, "id": None, "function": {"name": None, "arguments": '"large"}'}},
        {"index": 1, "function": {"arguments": 'ze": "small"}'}},
    )
    calls = reply_to(answer, **CHAT_COMPLETIONS).tool_calls
    assert calls == [{"name": "order", "arguments": {"size": size}} for size in ("large", "small")]


def test_whole_calls_that_share_an_index_stay_apart():
    call = {"index": 0, "function": {"name": "order", "arguments": '{"size": "large"}'}}
    assert len(reply_to(chunks(call, call), **CHAT_COMPLETIONS).tool_calls) == 2


def test_a_piece_with_no_name_id_or_index_goes_on_with_the_last_call():
    answer = chunks({"id": "a", "name": "order", "arguments": '{"size": '}, {"arguments": '"large"}'})
    assert reply_to(answer, **CHAT_COMPLETIONS).tool_calls == [{"name": "order", "arguments": {"size": "large"}}]


@pytest.mark.parametrize("has_ids", [True, False])
def test_of_a_whole_thread_only_the_new_replies_and_calls_count(has_ids):
    thread = []

    def script(_, body):
        call = {"name": "order", "args": {"size": body["message"]}} | ({"id": f"c{len(thread)}"} if has_ids else {})
        thread.append({"type": "human", "content": body["message"]})
        thread.append({"type": "ai", "content": f"One {body['message']}.", "tool_calls": [call]})
        return {"messages": thread}

    with BotServer(script) as bot:
        paths = {"reply": "messages[?type == 'ai'].content", "tool_calls": "messages[].tool_calls[]"}
        turns = replies(bot.url, "large", "small", "small", **paths)
    assert [(turn.reply, turn.tool_calls) for turn in turns] == [
        (f"One {size}.", [{"name": "order", "arguments": {"size": size}}]) for size in ("large", "small", "small")
    ]


def test_a_list_of_all_calls_so_far_counts_each_once():
    calls = []

    def script(_, body):
        calls.extend([{"id": len(calls), "name": "order"}] if body["message"] == "Order." else [])
        return {"reply": "Yes.", "tool_calls": calls}

    with BotServer(script) as bot:
        assert [len(turn.tool_calls) for turn in replies(bot.url, "Order.", "Hm.", "Order.")] == [1, 0, 1]


def test_the_same_call_without_an_id_counts_in_each_turn():
    with BotServer(lambda *_: {"reply": "Paid.", "tool_calls": [{"name": "pay"}]}) as bot:
        assert [len(turn.tool_calls) for turn in replies(bot.url, "Pay.", "Pay.")] == [1, 1]


def test_a_first_turn_may_have_a_state_and_no_words():
    assert reply_to({"state": {"step": "ask the size"}}).state == {"step": "ask the size"}


@pytest.mark.parametrize(("kind", "form"), [("application/json", "{}"), ("text/event-stream", "data: {}\n\n")])
@pytest.mark.parametrize(
    ("text", "label", "encoding"),
    [
        ("£5", "iso-8859-1", "iso-8859-1"),
        ("5 €", "ISO-8859-1", "cp1252"),
        ("五円", "shift_jis", "shift_jis"),
        ("£5", "utf-16", "utf-16"),
        ("£5", "iso-8859-1", "utf-8"),
        ("£5", "utf8mb4", "utf-8"),
        ("£5", "base64", "utf-8"),
    ],
)
def test_the_character_set_is_heeded_unless_it_is_plainly_wrong(kind, form, text, label, encoding):
    content = form.format(json.dumps({"reply": text}, ensure_ascii=False)).encode(encoding)
    assert reply_to((200, content, {"Content-Type": f"{kind}; charset={label}"})).reply == text


def test_rasa_may_stream_and_its_sessions_never_mix():
    heard = defaultdict(list)

    def script(_, body):
        heard[body["sender"]].append(body["message"])
        return ndjson({"recipient_id": body["sender"], "text": " ".join(heard[body["sender"]])}, headers=SSE)

    with BotServer(script) as bot:
        assert_never_mixed(f"{bot.url}{RASA}?stream=true")
    assert reply_to(ndjson({"text": "Hi."}, {"text": "Yes?"}, headers=SSE), f"{RASA}?stream=true").reply == "Hi.\nYes?"


@pytest.mark.parametrize(
    ("message", "text"),
    [
        ({"custom": {"blocks": [{"text": "It is 9 euros.", "id": "b1"}]}}, "It is 9 euros."),
        ({"custom": {"map": [52, 13]}}, "(a custom message)"),
        ({"attachment": "menu.pdf"}, "(an attachment)"),
        (
            {"attachment": {"payload": {"elements": [{"title": "Funghi", "buttons": [{"title": "Buy"}]}]}}},
            "Funghi [Buy]",
        ),
    ],
)
def test_a_rasa_message_without_text_is_not_empty(message, text):
    assert reply_to([{"recipient_id": "s", **message}], RASA).reply == text


def test_a_rasa_button_may_have_an_object_as_its_payload():
    with BotServer(lambda *_: [{"text": "Size?", "buttons": [{"title": "Large", "payload": {"size": 3}}]}]) as bot:
        assert said(bot.url + RASA, "A pizza.", "Large.")[0] == "Size? [Large]"
    assert json.loads(bot.requests[1].body["message"]) == {"size": 3}
