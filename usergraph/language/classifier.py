"""A linear classifier over sets of string features, stored as plain arrays."""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

_FEWEST_SIGHTINGS = 2


@dataclass(frozen=True)
class Classifier:
    """One logistic regression a label. The last row of `weights` is the bias."""

    labels: list[str]
    rows: dict[str, int]
    weights: NDArray[np.float32]

    @classmethod
    def train(cls, examples: Sequence[tuple[Collection[str], Collection[str]]], c: float = 1.0) -> Self:
        """Fit to pairs of features and the labels that hold."""
        from sklearn.linear_model import LogisticRegression
        from sklearn.preprocessing import MultiLabelBinarizer

        counts = Counter(feature for features, _ in examples for feature in features)
        rows = {f: row for row, f in enumerate(sorted(f for f, count in counts.items() if count >= _FEWEST_SIGHTINGS))}
        known = ([feature for feature in features if feature in rows] for features, _ in examples)
        matrix = MultiLabelBinarizer(classes=list(rows), sparse_output=True).fit_transform(known).astype(np.float64)
        matrix.sort_indices()
        labels = sorted({label for _, held in examples for label in held})
        weights = np.zeros((len(rows) + 1, len(labels)), dtype=np.float32)
        for column, label in enumerate(labels):
            truth = [label in held for _, held in examples]
            if not all(truth):
                fit = LogisticRegression(C=c, solver="liblinear", dual=True, tol=0.3, max_iter=1000, random_state=0)
                fit.fit(matrix, truth)
                weights[:, column] = np.append(fit.coef_[0], fit.intercept_)
        return cls(labels, rows, weights)

    def scores(self, features: Collection[str]) -> dict[str, float]:
        """Each label's log odds."""
        rows = sorted(self.rows[feature] for feature in features if feature in self.rows)
        return dict(zip(self.labels, self.weights[[*rows, -1]].sum(axis=0).tolist(), strict=True))

    def save(self, stem: Path) -> None:
        stem.with_suffix(".json").write_text(json.dumps([self.labels, list(self.rows)]), encoding="utf-8")
        np.save(stem.with_suffix(".npy"), self.weights)

    @classmethod
    def load(cls, stem: Path) -> Self:
        labels, features = json.loads(stem.with_suffix(".json").read_bytes())
        return cls(labels, {feature: row for row, feature in enumerate(features)}, np.load(stem.with_suffix(".npy")))
