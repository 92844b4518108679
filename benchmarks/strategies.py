"""The strategies on the same goals, as a Markdown table: `python benchmarks/strategies.py val.json.zip OUT`.

For a large model: `... -n 20 --model openai:NAME --set model.base_url=URL --only zero-shot --only cot`. A run that OUT
already holds is resumed.
"""

from pathlib import Path
from typing import Annotated, Any

import typer

from usergraph import Run, simulate
from usergraph.cli.options import parse_set


def strategies(shots: Path, is_local: bool) -> dict[str, dict[str, object]]:
    """Each with its options. A local model's reasoning is capped, since it seldom ends by itself."""
    capped = {"reasoning_tokens": 64} if is_local else {}
    return {
        "agenda": {},
        "zero-shot": {},
        "few-shot": {"shots": str(shots)},
        "cot": capped,
        "self-consistency": {"n": 3, **capped},
        "ensemble": {},
        "least-to-most": {},
        "dst": {},
        "grounded": {},
    }


def row(name: str, run: Run) -> str:
    scores, usage = run.summary["scores"], run.summary["usage"]
    figures = [scores["convlab"]["success"], run.summary["success"], scores["spoken"]["values"]]
    blamed = sum(bool(each.blame and each.blame.party == "simulator") for each in run.dialogues)
    turns = usage["user_turns"]
    tokens = f"{usage['input_tokens'] / turns:.0f} + {usage['output_tokens'] / turns:.0f}"
    return f"| `{name}` | {' | '.join(map(_cell, figures))} | {blamed} | {usage['calls'] / turns:.1f} | {tokens} |"


def _cell(figure: dict[str, Any]) -> str:
    return f"{figure.get('mean', figure.get('rate')):.2f} ({figure['low']:.2f} to {figure['high']:.2f})"


def main(
    shots: Path,
    out: Path,
    n: Annotated[int, typer.Option("-n")] = 50,
    model: str = "local",
    only: list[str] | None = None,
    set_: Annotated[list[str] | None, typer.Option("--set")] = None,
) -> None:
    print("| Strategy | ConvLab's success | Ours | Values spoken | Blamed on the user | Calls a turn | Tokens a turn |")
    print("|---|---|---|---|---|---|---|")
    for name, options in strategies(shots, model == "local").items():
        if not only or name in only:
            run = simulate(
                strategy={"name": name, **options},
                model=model,
                goals={"name": "multiwoz", "max_domains": 1},
                n=n,
                max_turns=8,
                concurrency=10 if model == "local" else 20,
                scorer="spoken",
                set=parse_set(set_),
                out=out / name,
            )
            print(row(name, run), flush=True)


if __name__ == "__main__":
    typer.run(main)
