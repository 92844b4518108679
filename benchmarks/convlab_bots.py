"""Each bot of examples/experiments/modules.yaml, by its components and as a whole.

`python benchmarks/convlab_bots.py val.json.zip OUT SEED`. OUT keeps the runs, so a second call plays no dialogue again.
"""

import asyncio
import sys
from pathlib import Path

from usergraph import simulate
from usergraph.experiments.components import score_components
from usergraph.experiments.experiment_file import read_cells

EXPERIMENT = Path(__file__).parents[1] / "examples" / "experiments" / "modules.yaml"
CORPUS_DIALOGUES = 50
COMPONENTS = {
    "nlu_f1": "Act F1",
    "joint_goal_accuracy": "Joint goal accuracy",
    "slot_f1": "Slot F1",
    "bleu": "BLEU",
    "slot_error_rate": "Slot error rate",
}
WHOLE = {"f1": "Inform F1", "book": "Book", "success": "Success"}


def shown(figure: dict[str, float] | None, *, with_interval: bool) -> str:
    if not figure:
        return ""
    value = figure["rate"] if "rate" in figure else figure["mean"]
    text = f"{value:.{3 if 0 < value < 0.02 else 2}f}"
    return f"{text} ({figure['low']:.2f} to {figure['high']:.2f})" if with_interval else text


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    corpus, out, seed = Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])
    heads = ["Bot", *COMPONENTS.values(), *WHOLE.values()]
    print_row(*heads)
    print_row(*["---"] * len(heads))
    for name, cell in read_cells(EXPERIMENT, {}, {}).items():
        system = {"name": cell.system.target, **cell.system.options}
        run = simulate(strategy="agenda", system=system, n=cell.n, seed=seed, out=out / name)
        parts = asyncio.run(score_components(corpus, cell.model_copy(update={"n": CORPUS_DIALOGUES})))
        whole = run.summary["scores"]["convlab"]
        print_row(
            name,
            *(shown(parts.get(key), with_interval=key == "joint_goal_accuracy") for key in COMPONENTS),
            *(shown(whole.get(key), with_interval=key == "success") for key in WHOLE),
        )
