"""Bots behind a WebSocket, on loopback."""

import asyncio
import json
import threading

import pytest
from aiohttp import web
from bot_servers import assert_never_mixed, handling, on_socket, replies, said
from helpers import saying, talk, texts

from usergraph import SetupError
from usergraph.systems.bot import BotError

TOKENS = {"reply": "delta", "until": "type == 'end'", "timeout": 5}


async def spell(socket, text):
    for letter in text:
        await socket.send_json({"type": "token", "delta": letter})
        await asyncio.sleep(0)
    await socket.send_json({"type": "end"})


async def recite(socket, _):
    heard = []
    async for frame in socket:
        heard.append(frame.json()["message"])
        await spell(socket, " ".join(heard))


def test_each_dialogue_has_a_socket_of_its_own():
    with handling(on_socket(recite)) as address:
        assert_never_mixed(f"ws://{address}", **TOKENS)


def test_a_run_closes_its_socket():
    closed = threading.Event()

    async def script(socket, request):
        try:
            await recite(socket, request)
        finally:
            closed.set()

    with handling(on_socket(script)) as address:
        dialogue = talk(saying("A pizza.", "Large."), {"name": f"ws://{address}", **TOKENS}, max_turns=2)
        assert closed.wait(5)
    assert texts(dialogue, "system") == ["A pizza.", "A pizza. Large."]


def test_without_until_a_silence_ends_the_reply_and_a_heartbeat_does_not_break_it():
    async def script(socket, _):
        await socket.receive()
        await socket.send_json({"type": "typing"})
        await asyncio.sleep(0.4)
        await socket.send_json({"reply": "Hello."})
        await socket.send_bytes(b'{"reply": "Which size?"}')
        while not socket.closed:
            await socket.send_json({"type": "heartbeat"})
            await asyncio.sleep(0.02)

    with handling(on_socket(script)) as address:
        assert said(f"ws://{address}", "Hi.", quiet=0.25, timeout=5) == ["Hello.\nWhich size?"]


def test_frames_may_be_bare_text():
    async def script(socket, _):
        async for frame in socket:
            for text in ("You said ", frame.data, "<END>"):
                await socket.send_str(text)

    with handling(on_socket(script)) as address:
        assert said(f"ws://{address}", "42", body="${message}", until="@ == '<END>'") == ["You said 42"]


def test_a_bot_may_open_after_a_first_frame():
    async def script(socket, request):
        await spell(socket, f"Hello, {(await socket.receive_json())['user']}.")
        await recite(socket, request)

    with handling(on_socket(script)) as address:
        options = {"start": {"body": {"user": "Ann"}}, "opens": True, **TOKENS}
        assert said(f"ws://{address}", None, "Hi.", **options) == ["Hello, Ann.", "Hi."]


def test_frames_that_come_late_begin_the_next_reply_and_pings_are_answered_meanwhile():
    async def handler(request):
        await (socket := web.WebSocketResponse(autoping=False)).prepare(request)
        await socket.receive()
        await spell(socket, "One.")
        await socket.send_json({"delta": "And two. "})
        await socket.ping()
        kinds = [(await socket.receive()).type.name for _ in range(2)]
        await spell(socket, " ".join(kinds))
        return socket

    with handling(handler) as address:
        assert said(f"ws://{address}", "a", 0.3, "b", **TOKENS) == ["One.", "And two. PONG TEXT"]


def test_a_server_that_closes_after_each_reply_is_connected_to_again():
    async def script(socket, _):
        await socket.send_json({"reply": (await socket.receive_json())["message"]})
        await socket.close()

    with handling(on_socket(script)) as address:
        assert said(f"ws://{address}", "One.", "Two.") == ["One.", "Two."]


async def drop(socket, request):
    await socket.send_json({"delta": "Your order is"})
    request.transport.close()


async def stop_short(socket, _):
    await socket.send_json({"delta": "Your order is"})
    await socket.close()


@pytest.mark.parametrize(
    ("failure", "error", "message"),
    [
        (drop, BotError, "broke"),
        (stop_short, BotError, "ended before"),
        (lambda socket, _: socket.close(), BotError, "closed the WebSocket"),
        (lambda socket, _: socket.close(code=1011), BotError, "code 1011"),
        (lambda socket, _: socket.close(code=1008), SetupError, "refused the credentials"),
        (lambda socket, _: socket.send_json({"error": "overloaded"}), BotError, "overloaded"),
        (lambda socket, _: socket.send_str("x" * 10_000_001), BotError, "larger than the limit"),
    ],
)
def test_a_message_that_may_have_arrived_is_not_sent_again(failure, error, message):
    heard = []

    async def script(socket, request):
        async for frame in socket:
            heard.append(frame.data)
            await failure(socket, request)

    with handling(on_socket(script)) as address, pytest.raises(error, match=message):
        replies(f"ws://{address}", "Book it.", **TOKENS)
    assert [json.loads(frame)["message"] for frame in heard] == ["Book it."]


def test_a_silent_bot_times_out():
    async def script(socket, _):
        async for _frame in socket:
            await socket.send_json({"type": "typing"})

    with handling(on_socket(script)) as address, pytest.raises(BotError, match=r"within 0\.3 s.*Frames came"):
        replies(f"ws://{address}", "Hi.", timeout=0.3)


@pytest.mark.parametrize(
    ("status", "error", "message"),
    [
        (401, SetupError, "credentials"),
        (404, BotError, "HTTP 404"),
        (200, BotError, "no WebSocket"),
        (307, BotError, "moved"),
    ],
)
def test_a_handshake_that_fails_says_why(status, error, message):
    paths = []

    async def handler(request):
        paths.append(request.path)
        return web.Response(status=status, headers={"Location": "/elsewhere"})

    with handling(handler) as address, pytest.raises(error, match=message):
        replies(f"ws://{address}/chat", "Hi.")
    assert paths == ["/chat"]


def test_a_token_that_the_handshake_refuses_is_renewed():
    tokens = ["stale-token", "fresh-token"]

    async def handler(request):
        if request.path == "/token":
            return web.json_response({"access_token": tokens.pop(0)})
        if request.query["token"] != "fresh-token":
            return web.Response(status=401)
        return await on_socket(recite)(request)

    with handling(handler) as address:
        assert said(f"ws://{address}/?token=${{token}}", "a", "b", auth={"url": "/token"}, **TOKENS) == ["a", "a b"]
