"""`grounded` before and after it learns from DSTC2's callers: `python benchmarks/tuned_user.py DSTC2 OUT`.

The callers are terse, and transcribed in lower case without punctuation. The goals are MultiWOZ's, in all its domains.
"""

import json
import sys
from itertools import islice
from pathlib import Path
from statistics import fmean

from dstc2_verdict import calls

from usergraph import Turn, simulate
from usergraph.cli.train import TrainablePart, train

CALLS, MINUTES, GOALS = 30, 3, 10


def describe(name: str, turns: list[Turn], more: str = "") -> None:
    said = [turn for turn in turns if turn.speaker == "user" and turn.text]
    words, lower = fmean(len(turn.text.split()) for turn in said), fmean(turn.text.islower() for turn in said)
    templates = fmean(turn.source == "template" for turn in said)
    print(f"{name}: {len(said)} turns, {words:.1f} words, {lower:.2f} in lower case, {templates:.2f} by template{more}")


if __name__ == "__main__":
    corpus, out = map(Path, sys.argv[1:])
    heard = [dialogue.turns for dialogue, _ in islice(calls(corpus), CALLS)]
    out.mkdir(parents=True, exist_ok=True)
    chats = [{"turns": [{turn.speaker: turn.text} for turn in turns if turn.text]} for turns in heard]
    (file := out / "calls.json").write_text(json.dumps(chats), encoding="utf-8")
    describe("callers", [turn for turns in heard for turn in turns])
    train(TrainablePart.USER, file, out / "adapter", minutes=MINUTES)
    for name, options in {"untuned": {}, "tuned": {"model.adapter": str(out / "adapter")}}.items():
        goals = {"name": "multiwoz", "max_domains": 1}
        run = simulate(goals=goals, n=GOALS, max_turns=8, concurrency=GOALS, set=options, out=out / name)
        turns = [turn for dialogue in run.dialogues for turn in dialogue.turns]
        describe(name, turns, f", success {run.summary['success']['rate']:.1f}")
