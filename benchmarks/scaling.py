"""How time grows with a run's size: `python benchmarks/scaling.py [dialogues | rows [ROWS...]]`, or both parts.

`dialogues` is time and memory from 1,000 to 10,000 dialogues, and from 5 to 50 turns. Each command is a process of its
own, with `zero-shot`, a server that answers at once, a Python bot and a goal for each dialogue. Resuming finds all but
ten dialogues stored. Start-up, timed on ten dialogues, is taken off each time.

`rows` is the processor time for a dialogue at 2,000 and 200,000 rows of a database, with `grounded` by templates and
`rules`. The dialogues' clock runs from the bot's first reply to the last verdict. It fails if their time over doubles.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from large_database import Directory, goals_for, restaurants, write_ontology
from model_server import serving
from throughput import TASK

ROWS, DIALOGUES = (2000, 200_000), 400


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


def dialogue_time(count: int) -> float:
    """Processor seconds for a dialogue with a database of `count` rows. It prints those, and what comes only once."""
    from usergraph import Dialogue, simulate

    rows, clock = restaurants(count), dict[str, float]()
    directory, goals = Directory(rows), goals_for(rows, DIALOGUES)

    def bot(message: str, session_id: str) -> str:
        clock.setdefault("first", time.process_time())
        return directory.reply(message, session_id)

    def stopwatch(dialogue: Dialogue) -> dict[str, float]:
        clock["last"] = time.process_time()
        return {}

    with tempfile.TemporaryDirectory() as name:
        ontology, out, start = write_ontology(Path(name), rows), Path(name) / "run", time.process_time()
        parts = {"strategy": {"name": "grounded", "phrasing": "template"}, "reader": "rules", "scorer": [stopwatch]}
        done = simulate(**parts, system=bot, goals=goals, ontology=ontology, workers=1, out=out)
        ending, each = time.process_time() - clock["last"], (clock["last"] - clock["first"]) / DIALOGUES
        sizes = ", ".join(f"{file.name} {file.stat().st_size / 1000:,.0f} kB" for file in sorted(out.glob("[!.]*")))
        failed = sum(dialogue.success is False for dialogue in done.dialogues)
        turns = sum(len(dialogue.turns) for dialogue in done.dialogues) / DIALOGUES
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(f"{count:,} rows: {1000 * each:.1f} ms a dialogue ({turns:.1f} turns, {failed} of {DIALOGUES} failed)")
    print(f"  start-up {clock['first'] - start:.1f} s, summary and report {ending:.1f} s, {megabytes:,.0f} MB")
    print(f"  {sizes}", flush=True)
    return each


def by_rows(counts: list[int]) -> None:
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as processes:
        times = list(processes.map(dialogue_time, counts))
    print(f"A dialogue takes {times[-1] / times[0]:.2f} times as long.")
    assert times[-1] <= 2 * times[0]


def by_dialogues() -> None:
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


if __name__ == "__main__":
    for part in sys.argv[1:2] or ["dialogues", "rows"]:
        {"dialogues": by_dialogues, "rows": lambda: by_rows([*map(int, sys.argv[2:] or ROWS)])}[part]()
