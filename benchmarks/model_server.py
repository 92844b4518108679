"""A chat completions server on loopback that answers after a fixed wait: `python model_server.py SECONDS`.

`/span` gives the seconds from the first request to the last answer, since it was last asked.
"""

import asyncio
import itertools
import socket
import subprocess
import sys
import time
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
    numbers, times = itertools.count(), list[float]()

    async def complete(request: web.Request) -> web.Response:
        times.append(time.perf_counter())
        read = len(await request.read()) // 4
        await asyncio.sleep(float(sys.argv[1]))
        times.append(time.perf_counter())
        text = f"I would like a large pizza for order {next(numbers)}. What is the price?"
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": text}}
        usage = {"prompt_tokens": read, "completion_tokens": 15, "total_tokens": read + 15}
        return web.json_response({"id": "1", "created": 0, "model": "m", "choices": [choice], "usage": usage})

    async def span(_: web.Request) -> web.Response:
        seconds = times[-1] - times[0]
        times.clear()
        return web.json_response(seconds)

    app, listener = web.Application(), socket.create_server(("127.0.0.1", 0), backlog=1024)
    app.router.add_post("/chat/completions", complete)
    app.router.add_get("/span", span)
    print(listener.getsockname()[1], flush=True)
    web.run_app(app, sock=listener, print=None, access_log=None)
