"""Bots that stream or use a WebSocket, on loopback, and a quick way to talk to any bot."""

import asyncio
import json
import threading
import uuid
from contextlib import contextmanager

from aiohttp import web

from usergraph.systems.bot import Session
from usergraph.systems.specs import build_bot

SSE = {"Content-Type": "text/event-stream"}
NDJSON = {"Content-Type": "application/x-ndjson"}


def sse(*events):
    """An answer for `BotServer`."""
    return 200, "".join(f"data: {json.dumps(event)}\n\n" for event in events).encode(), SSE


def ndjson(*events, headers=NDJSON):
    """An answer for `BotServer`."""
    return 200, "".join(f"{json.dumps(event)}\n" for event in events).encode(), headers


@contextmanager
def handling(handler):
    """The host and port of an aiohttp server that gives every request to `handler`."""
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()

    async def start():
        runner = web.ServerRunner(web.Server(handler, handler_cancellation=True), shutdown_timeout=1)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        return runner

    runner = asyncio.run_coroutine_threadsafe(start(), loop).result()
    try:
        yield f"127.0.0.1:{runner.addresses[0][1]}"
    finally:
        asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


def on_socket(script):
    """A handler that opens a WebSocket, and awaits `script(socket, request)`."""

    async def handler(request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await script(socket, request)
        return socket

    return handler


async def dialogue(bot, lines, **given):
    """The bot's replies. A line that is a number is a pause of so many seconds, and None asks for its greeting."""
    session, heard = Session(id=uuid.uuid4().hex, seed=0, **given), []
    try:
        await bot.open(session)
        for line in lines:
            if isinstance(line, float):
                await asyncio.sleep(line)
            else:
                heard.append(await bot.reply(line, session))
    finally:
        await bot.close(session)
    return heard


def replies(target, *lines, **options):
    """The replies of one dialogue with the bot that `--system` and its options describe."""
    return asyncio.run(dialogue(build_bot(target, options), lines))


def said(target, *lines, **options):
    return [reply.reply for reply in replies(target, *lines, **options)]


def side_by_side(target, scripts, **options):
    """The text of the replies in each of several dialogues at once with one bot."""

    async def together(bot):
        return await asyncio.gather(*(dialogue(bot, lines) for lines in scripts))

    return [[reply.reply for reply in each] for each in asyncio.run(together(build_bot(target, options)))]


def assert_never_mixed(target, **options):
    """For a bot that replies with all that the user has said so far, joined by spaces."""
    scripts = [[f"{name}{turn}" for turn in range(3)] for name in "abcdefgh"]
    expected = [[" ".join(lines[:turn]) for turn in (1, 2, 3)] for lines in scripts]
    assert side_by_side(target, scripts, **options) == expected
