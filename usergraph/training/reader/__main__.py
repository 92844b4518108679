"""Train the `local` reader's adapter: `python -m usergraph.training.reader SGD.zip AIRLINE_RUNS.json.gz OUT`."""

import math
import random
from pathlib import Path

import typer

from usergraph.corpora.sgd_releases import read_sgd_release
from usergraph.corpora.tau import read_tau_runs
from usergraph.files.archives import read_data_file
from usergraph.reading.local.base import BASE
from usergraph.training.folder import AdapterFolder
from usergraph.training.loop import TrainingJob
from usergraph.training.reader.examples import Example, labelled_examples
from usergraph.training.reader.fitting import fit_reader
from usergraph.training.reader.labelled import labelled_tasks
from usergraph.training.reader.public import airline_examples, sgd_examples

_SGD_AN_EPOCH, _AIRLINE_NEGATIVES_AN_EPOCH = 700, 160


def main(
    sgd: Path,
    airline: Path,
    out: Path,
    epochs: float = 5,
    start: Path | None = None,
    learning_rate: float = 3e-4,
    seed: int = 0,
) -> None:
    """Write the adapter to OUT. With --start, carry on from an earlier one."""
    rng, job = random.Random(seed), TrainingJob(AdapterFolder(out), epochs=epochs, seed=seed)
    tasks, dialogues = labelled_tasks(set_aside=False), read_sgd_release(sgd)[1]
    runs = list(read_tau_runs(read_data_file(airline), str(airline)))
    examples: list[Example] = []
    for epoch in range(math.ceil(epochs)):
        drawn = [
            *labelled_examples(tasks, rng),
            *sgd_examples(dialogues, _SGD_AN_EPOCH, rng),
            *airline_examples(runs, _AIRLINE_NEGATIVES_AN_EPOCH, rng),
        ]
        examples += rng.sample(drawn, round(len(drawn) * min(epochs - epoch, 1)))
    if not job.folder.is_finished(job.fingerprint(BASE, examples)):
        fit_reader(examples, job, start, learning_rate)


if __name__ == "__main__":
    typer.run(main)
