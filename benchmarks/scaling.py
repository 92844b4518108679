"""Time and memory from 1,000 to 10,000 dialogues, and from 5 to 50 turns: `python benchmarks/scaling.py`.

Each command is a process of its own, with `zero-shot`, a server that answers at once, a Python bot and a goal for each
dialogue. Resuming finds all but ten dialogues stored. Start-up, timed on ten dialogues, is taken off each time.
"""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from model_server import serving
from throughput import TASK


def measured(*arguments: object) -> tuple[float, float]:
    """Seconds, and the peak megabytes of its largest process."""
    start, quiet = time.perf_counter(), {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(["usergraph", *map(str, arguments)], cwd=Path(__file__).parent, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return time.perf_counter() - start, usage.ru_maxrss / 1000


def run(folder: Path, url: str, goals: int, turns: int) -> list[object]:
    folder.mkdir()
    (folder / "goals.json").write_text(json.dumps([{"id": n, "tasks": [TASK]} for n in range(goals)]))
    flags = ["--strategy=zero-shot", "--model=openai:m", f"--set=model.base_url={url}", "--concurrency=64"]
    flags += ["--system=python:throughput:bot", f"--goals={folder}/goals.json", f"--max-turns={turns}"]
    return ["run", "--reader=rules", *flags, f"--out={folder}"]


def commands(folder: Path, url: str, goals: int) -> dict[str, tuple[float, float]]:
    found = {"run": measured(*(command := run(folder, url, goals, turns=2)))}
    lines = (folder / "dialogues.jsonl").read_bytes().splitlines(keepends=True)
    (folder / "dialogues.jsonl").write_bytes(b"".join(lines[:-10]))
    found["resume"] = measured(*command)
    found["score"] = measured("score", folder, "--out", folder / "scored")
    found["report"] = measured("report", folder, "--out", folder / "again.html")
    return found


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, serving(0) as address:
        idle = commands(Path(name) / "idle", address, 10)
        for size in (1000, 10_000):
            for command, (seconds, megabytes) in commands(Path(name) / str(size), address, size).items():
                each = 1000 * (seconds - idle[command][0]) / size
                print(f"{command}, {size}: {seconds:.1f} s, {each:.2f} ms a dialogue, {megabytes:.0f} MB", flush=True)
        for turns in (5, 50):
            seconds, _ = measured(*run(Path(name) / f"{turns} turns", address, 200, turns))
            read = json.loads((Path(name) / f"{turns} turns" / "summary.json").read_text())["usage"]["input_tokens"]
            print(f"200 dialogues of {turns} turns: {seconds - idle['run'][0]:.1f} s, {read} tokens of prompts")
