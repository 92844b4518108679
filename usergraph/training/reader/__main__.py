"""Train the `local` reader's adapter: `python -m usergraph.training.reader SGD.zip AIRLINE_RUNS.json.gz OUT`."""

import math
import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
import typer

from usergraph.corpora.archives import read_data
from usergraph.corpora.tau import read_tau_runs
from usergraph.models.local.int8 import quantise
from usergraph.reading.local.encoding import Window
from usergraph.reading.local.network import load_base
from usergraph.training.adapters import Recipe, batched, train, with_adapter
from usergraph.training.reader.examples import Example, labelled_examples
from usergraph.training.reader.labelled import labelled_tasks
from usergraph.training.reader.loss import reading_loss
from usergraph.training.reader.public import airline_examples, read_sgd_archive, sgd_examples

RECIPE = Recipe(layers=r".*layer\.(5|6|7|8|9|10|11)\..*(_proj|dense)", whole=("heads",))
_BATCH, _SGD_AN_EPOCH, _AIRLINE_NEGATIVES_AN_EPOCH = 12, 700, 160


def main(
    sgd: Path,
    airline: Path,
    out: Path,
    epochs: float = 5,
    start: Path | None = None,
    learning_rate: float = RECIPE.learning_rate,
    seed: int = 0,
) -> None:
    """Write the adapter to OUT. With --start, carry on from an earlier one."""
    rng, recipe = random.Random(seed), replace(RECIPE, learning_rate=learning_rate)
    torch.manual_seed(seed)
    tasks, dialogues = labelled_tasks(set_aside=False), read_sgd_archive(sgd)
    runs = list(read_tau_runs(read_data(airline), str(airline)))
    base, encoder = load_base()
    network = with_adapter(base, recipe, start).to(torch.accelerator.current_accelerator(True) or "cpu")
    quantise(base.body.encoder, passes_gradients=True)
    batches: list[list[tuple[Example, Window]]] = []
    for epoch in range(math.ceil(epochs)):
        examples = [
            *labelled_examples(tasks, rng),
            *sgd_examples(dialogues, _SGD_AN_EPOCH, rng),
            *airline_examples(runs, _AIRLINE_NEGATIVES_AN_EPOCH, rng),
        ]
        pairs = [(example, encoder.windows(example.query)[0]) for example in examples]
        drawn = batched(pairs, lambda pair: len(pair[1].ids), _BATCH, rng)
        batches += drawn[: round(len(drawn) * (epochs - epoch))]

    def loss_of(batch: Sequence[tuple[Example, Window]]) -> torch.Tensor:
        return reading_loss(network([window for _, window in batch]), batch)

    train(network, batches, loss_of, recipe, out)


typer.run(main)
