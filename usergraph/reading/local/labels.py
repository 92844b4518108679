"""The classes of the network's heads, in their order, and its predictions."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

OUTCOMES = (
    *("nothing", "done", "done*", "other", "awaiting", "refused", "refused*"),
    *("unavailable", "broke", "put_off", "handover", "puzzled"),
)
QUESTION_KINDS = ("none", "open", "yesno", "choice", "courtesy")
ROLES = ("none", "stated", "option", "lacking")

Probabilities = NDArray[np.float32]


class Prediction(NamedTuple):
    """The network's `Scores` for one window, as probabilities, for the tokens that are at `offsets` in the text."""

    offsets: list[tuple[int, int]]
    outcome: Probabilities
    evidence: Probabilities
    question: Probabilities
    asked: Probabilities
    role: Probabilities
