"""A chat completions server on loopback that answers after a fixed wait: `python model_server.py SECONDS`."""

import asyncio
import itertools
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from aiohttp import web


@contextmanager
def serving(seconds: float) -> Iterator[str]:
    with subprocess.Popen([sys.executable, __file__, str(seconds)], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield f"http://127.0.0.1:{int(next(process.stdout or iter(())))}"
        finally:
            process.kill()


if __name__ == "__main__":
    numbers = itertools.count()

    async def complete(request: web.Request) -> web.Response:
        read = len(await request.read()) // 4
        await asyncio.sleep(float(sys.argv[1]))
        text = f"I would like a large pizza for order {next(numbers)}. What is the price?"
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": text}}
        usage = {"prompt_tokens": read, "completion_tokens": 15, "total_tokens": read + 15}
        return web.json_response({"id": "1", "created": 0, "model": "m", "choices": [choice], "usage": usage})

    app, listener = web.Application(), socket.create_server(("127.0.0.1", 0), backlog=1024)
    app.router.add_post("/chat/completions", complete)
    print(listener.getsockname()[1], flush=True)
    web.run_app(app, sock=listener, print=None, access_log=None)
