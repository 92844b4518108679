"""`grounded` with the local model against `agenda`, on the same 100 goals: `python benchmarks/grounded.py SEED OUT`.

It also writes `OUT/sample.txt`: 100 user turns drawn at random, each with its plan and the reply before it, to be read.
"""

import json
import random
import sys
from pathlib import Path
from statistics import fmean
from typing import Any

from usergraph import Run, Turn, simulate


def user_turns(run: Run) -> list[Turn]:
    return [turn for dialogue in run.dialogues for turn in dialogue.turns if turn.speaker == "user"]


def figures(run: Run) -> dict[str, Any]:
    turns, summary = user_turns(run), run.summary
    return {
        "convlab success": summary["scores"]["convlab"]["success"]["mean"],
        **{key: summary[key] for key in ("success", "success_without_slips", "blame", "end_reasons")},
        "user turns": len(turns),
        "diversity": summary["diversity"],
        "templates": round(fmean(turn.source == "template" for turn in turns), 3),
        "copied": round(fmean(bool((turn.details or {}).get("copied")) for turn in turns), 3),
    }


def sample(run: Run, seed: int) -> str:
    places = [(d, n) for d in run.dialogues for n, turn in enumerate(d.turns) if turn.speaker == "user"]
    lines = []
    for number, (dialogue, place) in enumerate(random.Random(seed).sample(places, 100), start=1):
        turn, before = dialogue.turns[place], dialogue.turns[place - 1].text if place else ""
        plan = "; ".join(" ".join(filter(None, act)) for act in turn.details["planned"])
        lines.append(f"{number}. bot: {before}\n  plan: {plan}\n  user: {turn.text}\n")
    return "".join(lines)


if __name__ == "__main__":
    seed, out = int(sys.argv[1]), Path(sys.argv[2])
    for name in ("agenda", "grounded"):
        run = simulate(strategy=name, n=100, seed=seed, out=out / name)
        print(json.dumps({name: figures(run)}), flush=True)
    (out / "sample.txt").write_text(sample(run, seed), encoding="utf-8")
