"""Fitting the reader's adapter to examples, wherever they come from."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from torch import Tensor

from usergraph.reading.local.encoding import Encoder, Window
from usergraph.reading.local.network import load_base
from usergraph.training.adapters import Recipe, prepare_frozen, with_adapter
from usergraph.training.loop import TrainingJob, batched, train
from usergraph.training.reader.examples import Example
from usergraph.training.reader.loss import reading_loss

_LAYERS = r".*layer\.(5|6|7|8|9|10|11)\..*(_proj|dense)"
_BATCH = 12


def fit_reader(examples: Sequence[Example], job: TrainingJob, start: Path | None, learning_rate: float) -> None:
    """Train once on each example, from the adapter in `start` or else a new one, and write the result."""
    recipe, (base, encoder) = Recipe(_LAYERS, ("heads",), learning_rate=learning_rate), load_base()
    network = prepare_frozen(with_adapter(base, recipe, start, job.seed), base.body.encoder)
    pairs = [pair for example in examples for pair in _by_window(example, encoder)]

    def loss_of(batch: Sequence[tuple[Example, Window]]) -> Tensor:
        return reading_loss(network([window for _, window in batch]), batch)

    train(network, batched(pairs, lambda pair: len(pair[1].ids), _BATCH, random.Random(job.seed)), loss_of, recipe, job)


def _by_window(example: Example, encoder: Encoder) -> Iterator[tuple[Example, Window]]:
    """The example for each window of its reply. One that lacks the evidence says nothing of the task."""
    windows = encoder.windows(example.query)
    evidence = [span for span in example.spans or () if span.label == "evidence"]
    for window in windows if evidence else windows[:1]:
        offsets = list(filter(None, window.offsets))
        is_shown = not evidence or any(s.start < offsets[-1][1] and s.end > offsets[0][0] for s in evidence)
        yield example if is_shown else example._replace(outcomes=("nothing",)), window
