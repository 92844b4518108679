"""usergraph and openevals in turn against one server: `python benchmarks/throughput.py [--reader R] [--tries N]`.

256 dialogues of 8 user turns, 64 at once, a model that answers in 200 ms and a Python bot: 6.4 s of waiting. Each try
is a new process. The clock starts once its imports are done, and usergraph's includes scoring, storing and the report,
and loading a reader's model. The server times the span from the first call to the last answer. It needs openevals.
"""

import argparse
import asyncio
import os
import subprocess
import sys
import tempfile
import time
from statistics import median
from typing import Any
from urllib.request import urlopen

from model_server import serving

DIALOGUES, TURNS, AT_ONCE, WAIT = 256, 8, 64, 0.2
WAITING = DIALOGUES / AT_ONCE * TURNS * WAIT
TASK = {"domain": "pizza", "constraints": {"size": "large"}, "requests": ["price"]}


def bot(message: str, session_id: str) -> str:
    return f"A large pizza costs 9 euros. You said {len(message)} letters. Anything else?"


def ours(url: str, reader: str = "rules") -> float:
    import usergraph.models.openai  # noqa: F401
    from usergraph import simulate

    goals, model = [{"id": n, "tasks": [TASK]} for n in range(DIALOGUES)], {"name": "openai:m", "base_url": url}
    with tempfile.TemporaryDirectory() as out:
        start = time.perf_counter()
        run = simulate(
            strategy="zero-shot",
            reader=reader,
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
    parser = argparse.ArgumentParser()
    parser.add_argument("--reader", default="rules")
    parser.add_argument("--tries", type=int, default=5)
    parser.add_argument("--one-try", nargs=2, metavar=("TOOL", "URL"))
    given = parser.parse_args()
    if given.one_try:
        tool, url = given.one_try
        sys.exit(print(ours(url, given.reader) if tool == "usergraph" else openevals(url)))
    results: dict[str, list[tuple[float, float, float]]] = {"usergraph": [], "openevals": []}
    with serving(WAIT) as address:
        for name in [*results] * given.tries:
            own, whole = timed(sys.executable, __file__, "--reader", given.reader, "--one-try", name, address)
            with urlopen(f"{address}/span") as answer:
                results[name].append((float(own), float(answer.read()), whole))
    medians = {name: [median(column) for column in zip(*tries, strict=True)] for name, tries in results.items()}
    for name, (seconds, span, whole) in medians.items():
        low, high = (extreme(own for own, _, _ in results[name]) / WAITING for extreme in (min, max))
        print(
            f"{name}: {seconds:.2f} s, {seconds / WAITING:.3f} times the waiting ({low:.2f} to {high:.2f}); "
            f"{span / WAITING:.3f} from the first call to the last; the whole process {whole:.1f} s"
        )
    print(f"usergraph is {medians['openevals'][0] / medians['usergraph'][0]:.2f} times as fast")
    print(f"usergraph --help: {median(timed('usergraph', '--help')[1] for _ in range(5)):.2f} s")
