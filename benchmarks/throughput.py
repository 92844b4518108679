"""usergraph and openevals in turn against one server: `python benchmarks/throughput.py`, with openevals installed.

256 dialogues of 8 user turns, 64 at once, a model that answers in 200 ms and a Python bot: 6.4 s of waiting. Each try
is a new process. The clock starts once its imports are done, and usergraph's includes scoring, storing and the report.
"""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from statistics import median
from typing import Any

from model_server import serving

DIALOGUES, TURNS, AT_ONCE, WAIT, TRIES = 256, 8, 64, 0.2, 5
TASK = {"domain": "pizza", "constraints": {"size": "large"}, "requests": ["price"]}


def bot(message: str, session_id: str) -> str:
    return f"A large pizza costs 9 euros. You said {len(message)} letters. Anything else?"


def ours(url: str) -> float:
    import usergraph.models.openai  # noqa: F401
    from usergraph import simulate

    goals, model = [{"id": n, "tasks": [TASK]} for n in range(DIALOGUES)], {"name": "openai:m", "base_url": url}
    with tempfile.TemporaryDirectory() as out:
        start = time.perf_counter()
        run = simulate(
            strategy="zero-shot",
            reader="rules",
            model=model,
            system=bot,
            goals=goals,
            max_turns=TURNS,
            concurrency=AT_ONCE,
            out=out,
        )
        assert (run.summary["scored"], run.summary["usage"]["calls"]) == (DIALOGUES, DIALOGUES * TURNS)
        return time.perf_counter() - start


def openevals(url: str) -> float:
    from langchain_openai import ChatOpenAI
    from openevals.simulators import create_async_llm_simulated_user, run_multiturn_simulation_async

    async def app(message: Any, *, thread_id: str, **_: Any) -> dict[str, str]:
        return {"role": "assistant", "content": bot(message["content"], thread_id)}

    async def everything() -> None:
        client, room = ChatOpenAI(model="m", base_url=url, api_key="none"), asyncio.Semaphore(AT_ONCE)
        user = create_async_llm_simulated_user(system="You want a large pizza, and its price.", client=client)

        async def one() -> int:
            async with room:
                return len((await run_multiturn_simulation_async(app=app, user=user, max_turns=TURNS))["trajectory"])

        assert await asyncio.gather(*(one() for _ in range(DIALOGUES))) == [2 * TURNS] * DIALOGUES

    start = time.perf_counter()
    asyncio.run(everything())
    return time.perf_counter() - start


def timed(*command: str) -> tuple[str, float]:
    start = time.perf_counter()
    done = subprocess.run(
        command, capture_output=True, text=True, check=True, env=os.environ | {"LANGSMITH_TRACING": "0"}
    )
    return done.stdout, time.perf_counter() - start


if __name__ == "__main__":
    if sys.argv[1:]:
        sys.exit(print({"usergraph": ours, "openevals": openevals}[sys.argv[1]](sys.argv[2])))
    results: dict[str, list[tuple[str, float]]] = {"usergraph": [], "openevals": []}
    with serving(WAIT) as address:
        for name in [*results] * TRIES:
            results[name].append(timed(sys.executable, __file__, name, address))
    for name, tries in results.items():
        seconds, whole = median(float(own) for own, _ in tries), median(whole for _, whole in tries)
        print(f"{name}: {seconds:.1f} s, {seconds / 6.4:.2f} times the waiting; the whole process {whole:.1f} s")
    print(f"usergraph --help: {median(timed('usergraph', '--help')[1] for _ in range(5)):.2f} s")
