"""Fitting the reader's adapter to examples, wherever they come from."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from torch import Tensor

from usergraph.reading.local.encoding import Encoder, Window
from usergraph.reading.local.network import load_base
from usergraph.training.adapters import Recipe, prepare_frozen, with_adapter
from usergraph.training.loop import TrainingJob, batches_by_length, train_adapter
from usergraph.training.reader.examples import Example
from usergraph.training.reader.loss import reading_loss

_LAYERS = r".*layer\.(5|6|7|8|9|10|11)\..*(_proj|dense)"
_BATCH = 12


def fit_reader(examples: Sequence[Example], job: TrainingJob, start: Path | None, learning_rate: float) -> None:
    """Train the reader for one pass over the examples, from the adapter in `start` or a new one, into `job.folder`.

    `job.epochs` is not used: for several epochs, `examples` must already be repeated.
    """
    recipe, (base, encoder) = Recipe(_LAYERS, ("heads",), learning_rate=learning_rate), load_base()
    network = prepare_frozen(with_adapter(base, recipe, start, job.seed), base.body.encoder)
    pairs = [pair for example in examples for pair in _split_into_windows(example, encoder)]

    def loss_of(batch: Sequence[tuple[Example, Window]]) -> Tensor:
        """The loss of the network's scores for the batch's windows."""
        return reading_loss(network([window for _, window in batch]), batch)

    train_adapter(
        network,
        batches_by_length(pairs, lambda pair: len(pair[1].ids), _BATCH, random.Random(job.seed)),
        loss_of,
        recipe,
        job,
    )


def _split_into_windows(example: Example, encoder: Encoder) -> Iterator[tuple[Example, Window]]:
    """Yield (example, window) for each window of the reply, or for only the first if no evidence is marked.

    In a window that lacks the evidence, the example's outcome becomes `nothing`.
    """
    windows = encoder.windows(example.query)
    evidence = [span for span in example.spans or () if span.label == "evidence"]
    for window in windows if evidence else windows[:1]:
        offsets = list(filter(None, window.offsets))
        is_shown = not evidence or any(s.start < offsets[-1][1] and s.end > offsets[0][0] for s in evidence)
        yield example if is_shown else example._replace(outcomes=("nothing",)), window
