"""The generalised self-consistency score: how like the other candidates each one is."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from usergraph.values.text import ngrams, words


def consistency(similarities: NDArray[np.floating]) -> list[float]:
    """Each candidate's mean similarity to the others, from a square matrix of similarities.

    GSC(i) = sum over j other than i of Sim(i, j), divided by M - 1.
    """
    others = similarities.sum(axis=1) - similarities.diagonal()
    return [round(float(total) / max(len(similarities) - 1, 1), 6) for total in others]


def ngram_similarities(texts: Sequence[str], longest: int) -> NDArray[np.floating]:
    """The matrix of similarities of `texts`: the n-grams that two share, over all that any text has.

    N-grams of up to `longest` words count.
    """
    tokens = [[word for word in words(text) if word[0].isalnum()] for text in texts]
    grams = [{gram for n in range(1, longest + 1) for gram in ngrams(own, n)} for own in tokens]
    everything = max(len(set().union(*grams)), 1)
    return np.array([[len(a & b) / everything for b in grams] for a in grams])
