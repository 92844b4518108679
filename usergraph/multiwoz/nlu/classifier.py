"""A linear classifier over sets of string features, stored as plain arrays."""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

_MIN_FEATURE_COUNT = 2
_EPOCHS, _BATCH, _LEARNING_RATE, _DAMPING = 3, 256, 0.3, 1.0


@dataclass(frozen=True)
class Classifier:
    """A multi-label classifier: one logistic regression a label.

    `rows` gives each feature's row of `weights`, whose last row is the bias.
    """

    labels: list[str]
    rows: dict[str, int]
    weights: NDArray[np.float32]

    @classmethod
    def train(cls, examples: Sequence[tuple[Collection[str], Collection[str]]]) -> Self:
        """A classifier fitted to pairs of features and true labels. Features that occur only once are ignored.

        AdaGrad fits all labels together, in a fifth of the time that scikit-learn takes over them one by one.
        """
        from scipy.sparse import csr_array
        from scipy.special import expit

        counts = Counter(chain.from_iterable(features for features, _ in examples))
        rows = {f: row for row, f in enumerate(sorted(f for f, count in counts.items() if count >= _MIN_FEATURE_COUNT))}
        labels = sorted({label for _, held in examples for label in held})
        seen = [np.sort([len(rows), *(rows[f] for f in features if f in rows)]) for features, _ in examples]
        truth = np.array([[label in held for label in labels] for _, held in examples], dtype=np.float32)
        weights = np.zeros((len(rows) + 1, len(labels)), dtype=np.float32)
        squares = np.full_like(weights, _DAMPING)
        rng = np.random.default_rng(0)
        for _ in range(_EPOCHS):
            for batch in np.array_split(rng.permutation(len(seen)), len(seen) // _BATCH + 1):
                used, columns = np.unique(np.concatenate([seen[i] for i in batch]), return_inverse=True)
                starts = np.cumsum([0, *(len(seen[i]) for i in batch)])
                matrix = csr_array((np.ones(len(columns), dtype=np.float32), columns, starts))
                gradient = matrix.T @ (expit(matrix @ weights[used]) - truth[batch])
                squares[used] += gradient**2
                weights[used] -= _LEARNING_RATE * gradient / np.sqrt(squares[used])
        return cls(labels, rows, weights)

    def scores(self, features: Collection[str]) -> dict[str, float]:
        """Each label's log odds, given the features. Unknown features are ignored."""
        rows = sorted(self.rows[feature] for feature in features if feature in self.rows)
        return dict(zip(self.labels, self.weights[[*rows, -1]].sum(axis=0).tolist(), strict=True))

    def save(self, stem: Path) -> None:
        """Write the labels and features to `stem`.json, and the weights to `stem`.npy."""
        stem.with_suffix(".json").write_text(json.dumps([self.labels, list(self.rows)]), encoding="utf-8")
        np.save(stem.with_suffix(".npy"), self.weights)

    @classmethod
    def load(cls, stem: Path) -> Self:
        """The classifier that `save` wrote at `stem`."""
        labels, features = json.loads(stem.with_suffix(".json").read_bytes())
        return cls(labels, {feature: row for row, feature in enumerate(features)}, np.load(stem.with_suffix(".npy")))
