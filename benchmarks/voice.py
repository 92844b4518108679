"""The local voice against examples and templates, in domains that are new to all: `python benchmarks/voice.py OUT`.

OUT/sample.txt has the turns of all, goodbyes aside and shuffled, to be labelled. OUT/key.json says whose each is.
"""

import json
import random
import time
from collections import Counter
from pathlib import Path
from statistics import fmean
from typing import Any

import typer
from ruamel.yaml import YAML

from usergraph import simulate
from usergraph.training.voice.lines import written_lines

_replies_sent = Counter[str]()


def clerk(message: str, session_id: str, variables: dict[str, Any]) -> str:
    """A bot that asks for the last value again, sums up with the first one wrong, and then does as it is told."""
    (first, wanted), (last, value) = variables["booking"].items()
    replies = [
        f"Certainly. What is the {last}?",
        f"Here is what I have:\n\n- {first}: 77\n- {last}: {value}\n\nShall I go ahead?",
        f"Here is what I have:\n\n- {first}: {wanted}\n- {last}: {value}\n\nShall I go ahead?",
        f"That is done: your request to {variables['intent']} the {variables['domain']} has been carried out.",
    ]
    _replies_sent[session_id] += 1
    return replies[min(_replies_sent[session_id], len(replies)) - 1]


def main(out: Path, seed: int = 0) -> None:
    """Print, for each phrasing, how many turns fell back on a template, and the seconds a turn."""
    written = YAML(typ="safe").load(Path(__file__).parent / "unseen.yaml")
    if seen := {goal["tasks"][0]["domain"] for goal in written} & {line.topic for line in written_lines()}:
        raise SystemExit(f"The voice was trained on {seen}.")
    goals, items = [goal | {"variables": goal["tasks"][0]} for goal in written], []
    for phrasing in ("voice", "examples", "template"):
        flags = {"strategy": {"name": "grounded", "phrasing": phrasing}, "system": clerk, "max_turns": 5, "seed": seed}
        _replies_sent.clear()
        simulate(goals=goals[:1], **flags)
        _replies_sent.clear()
        started, run = time.perf_counter(), simulate(goals=goals, **flags)
        places = [(dialogue, at) for dialogue in run.dialogues for at in range(0, len(dialogue.turns), 2)]
        templates = fmean(dialogue.turns[at].source == "template" for dialogue, at in places)
        print(phrasing, {"templates": templates, "seconds a turn": (time.perf_counter() - started) / len(places)})
        for dialogue, at in (each for each in places if each[0].turns[each[1]].details["move"] != "goodbye"):
            before = " ".join(dialogue.turns[at - 1].text.split()) if at else ""
            text = f"goal: {json.dumps(dialogue.goal.variables)}\nbot: {before}\nTURN: {dialogue.turns[at].text}"
            items.append((f"{phrasing}, {dialogue.turns[at].source}", text))
    random.Random(seed).shuffle(items)
    out.mkdir(parents=True, exist_ok=True)
    (out / "key.json").write_text(json.dumps([whose for whose, _ in items]), encoding="utf-8")
    lines = (f"=== {number}\n{text}\n" for number, (_, text) in enumerate(items, start=1))
    (out / "sample.txt").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
