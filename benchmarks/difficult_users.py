"""Each difficult user with the local model, on the same 10 goals: `python benchmarks/difficult_users.py SEED OUT`.

Prints a Markdown table. A typo is a word of four letters or more that is nowhere in ConvLab's templates or database.
"""

import sys
from pathlib import Path
from statistics import fmean

from grounded import user_turns

from usergraph import simulate
from usergraph.evaluation.metrics.diversity import tokens_of
from usergraph.multiwoz.database import database
from usergraph.multiwoz.install import convlab_root

USERS = ("plain", "terse", "typos", "changes_mind", "all_at_once", "impatient")

if __name__ == "__main__":
    seed, out = int(sys.argv[1]), Path(sys.argv[2])
    templates = (path.read_text() for path in convlab_root().rglob("*template_nlg.json"))
    known = set(tokens_of(" ".join([*templates, str(database())])))
    print("| User | Success | ConvLab's | Words a turn | In the first turn | Typos | Values taken back | Gave up |")
    print("|---|---|---|---|---|---|---|---|")
    for name in USERS:
        options = {} if name == "plain" else {name: True}
        run = simulate(strategy={"name": "grounded", **options}, n=10, seed=seed, concurrency=10, out=out / name)
        turns, dialogues = user_turns(run), run.dialogues
        words = [word for turn in turns for word in tokens_of(turn.text)]
        print(
            f"| `{name}` | {sum(d.success for d in dialogues)} "
            f"| {sum(d.scores['convlab']['success'] for d in dialogues)} "
            f"| {len(words) / len(turns):.1f} | {fmean(len(tokens_of(d.turns[0].text)) for d in dialogues):.1f} "
            f"| {fmean(word.isalpha() and len(word) > 3 and word not in known for word in words):.1%} "
            f"| {sum(turn.details['move'] == 'change' for turn in turns)} "
            f"| {sum(d.end_reason == 'user_gave_up' for d in dialogues)} |",
            flush=True,
        )
