"""`grounded`, with the local model, and `agenda` on 100 goals: `python benchmarks/grounded.py SEED OUT PEOPLE`.

The second half of the dialogues in PEOPLE is what the turns are compared with, and with `--develop` the first half.
`OUT/sample.txt` has 100 user turns drawn at random, each with its plan and the reply before it, to be labelled.
"""

import json
import random
import time
from pathlib import Path
from statistics import fmean
from typing import Any

import typer

from usergraph import Run, Turn, simulate
from usergraph.evaluation.metrics.telling_apart import discriminator_accuracy, trigram_ratio
from usergraph.inputs.transcript_files import read_transcripts


def user_turns(run: Run) -> list[Turn]:
    return [turn for dialogue in run.dialogues for turn in dialogue.turns if turn.speaker == "user"]


def figures(run: Run) -> dict[str, Any]:
    turns, summary = user_turns(run), run.summary
    return {
        "convlab success": summary["scores"]["convlab"]["success"]["mean"],
        **{key: summary[key] for key in ("success", "success_without_slips", "blame", "end_reasons")},
        "user turns": len(turns),
        "words a turn": summary["diversity"]["length"],
        "templates": round(fmean(turn.source == "template" for turn in turns), 3),
        "copied": round(fmean(bool((turn.details or {}).get("copied")) for turn in turns), 3),
    }


def likeness(ours: list[Any], theirs: list[Any]) -> dict[str, float | None]:
    sides = [[[turn.text for turn in d.turns if turn.speaker == "user"] for d in side] for side in (ours, theirs)]
    return {"told apart": discriminator_accuracy(*sides), "trigrams": trigram_ratio(*sides)}


def sample(run: Run, seed: int) -> str:
    places = [(d, n) for d in run.dialogues for n, turn in enumerate(d.turns) if turn.speaker == "user"]
    lines = []
    for number, (dialogue, place) in enumerate(random.Random(seed).sample(places, 100), start=1):
        turn, before = dialogue.turns[place], dialogue.turns[place - 1].text if place else ""
        plan = "; ".join(" ".join(filter(None, act)) for act in turn.details["planned"])
        lines.append(f"{number}. bot: {before}\n  plan: {plan}\n  user: {turn.text}\n")
    return "".join(lines)


def main(seed: int, out: Path, people: Path, phrasing: str = "model", develop: bool = False) -> None:
    """Print each user's figures, and the likeness of the other half of the people."""
    everyone = list(read_transcripts(str(people)))
    halves = everyone[: len(everyone) // 2], everyone[len(everyone) // 2 :]
    others, theirs = halves[::-1] if develop else halves
    print(json.dumps({"people": likeness(others[:100], theirs)}), flush=True)
    for strategy in ({"name": "agenda"}, {"name": "grounded", "phrasing": phrasing}):
        simulate(strategy=strategy, n=1, max_turns=1)
        started = time.perf_counter()
        run = simulate(strategy=strategy, n=100, seed=seed, out=out / strategy["name"], fresh=True)
        seconds = {"seconds a turn": (time.perf_counter() - started) / len(user_turns(run))}
        print(json.dumps({strategy["name"]: figures(run) | seconds | likeness(run.dialogues, theirs)}), flush=True)
    (out / "sample.txt").write_text(sample(run, seed), encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
