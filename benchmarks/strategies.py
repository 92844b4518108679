"""Every strategy with the local model on the same goals: `python benchmarks/strategies.py val.json.zip OUT`.

Prints a Markdown table. Seconds are for all ten dialogues, side by side, once everything is loaded.
"""

import sys
from pathlib import Path

from usergraph import simulate


def strategies(shots: str) -> dict[str, dict[str, object]]:
    return {
        "agenda": {},
        "zero-shot": {},
        "few-shot": {"shots": shots},
        "cot": {"reasoning_tokens": 64},
        "self-consistency": {"n": 3, "reasoning_tokens": 64},
        "ensemble": {},
        "least-to-most": {},
        "dst": {},
    }


if __name__ == "__main__":
    print("| Strategy | Success | Goal values spoken | Calls a turn | Tokens a turn, read + written | Seconds |")
    print("|---|---|---|---|---|---|")
    for name, options in strategies(sys.argv[1]).items():
        run = simulate(
            strategy={"name": name, **options},
            goals={"name": "multiwoz", "max_domains": 1},
            n=10,
            max_turns=8,
            concurrency=10,
            scorer="spoken",
            out=Path(sys.argv[2]) / name,
        )
        scores, usage = run.summary["scores"], run.summary["usage"]
        success, turns = scores["convlab"]["success"], usage["user_turns"]
        print(
            f"| `{name}` | {round(success['mean'] * success['n'])} of {success['n']} "
            f"| {scores['spoken']['values']['mean']:.2f} | {usage['calls'] / turns:.1f} "
            f"| {usage['input_tokens'] / turns:.0f} + {usage['output_tokens'] / turns:.0f} "
            f"| {max(dialogue.seconds for dialogue in run.dialogues):.0f} |",
            flush=True,
        )
