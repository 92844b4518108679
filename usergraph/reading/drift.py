"""Whether a customer's message is out of character, by a linear model of each way over each sentence's n-grams."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Literal

from usergraph.values.text import ngrams, words

Drift = Literal["serving", "recital", "walking_away"]
WEIGHTS = Path(__file__).parent / "drift.json"
# Log-odds. Blame needs to be sure. A draft is cheap to refuse, so about one good draft in fifty is over each line.
SURE = 6.0
_SUSPECT: dict[Drift, float] = {"serving": 1.7, "recital": 1.4, "walking_away": 0.0}
# "The fee is $10" may be said by either side. Without one of these, a sentence does not show whose it is.
_PERSONS = {"you", "your", "youre", "youll", "youd", "youve", "i", "ive", "ill", "we", "weve", "our", "me", "anything"}
_SHORTEST, _LONGEST_READ = 4, 2000


def sentences_of(drift: Drift, text: str) -> list[str]:
    """The sentences of `text` that could show `drift`."""
    found = re.split(r"(?<=[.?!])\s+|\n", text[:_LONGEST_READ])
    if drift == "serving":
        return [each for each in found if len(each.split()) >= _SHORTEST and _PERSONS & {*words(each)}]
    return [each for each in found if len(each.split()) > (drift == "recital")]


def features_of(sentence: str) -> set[str]:
    """Its words, their first letters, and its pairs and triples of words, with figures masked."""
    tokens = ["^", *(re.sub(r".*\d.*", "0", token) for token in words(sentence))]
    starts = (f"{token[:5]}-" for token in tokens if len(token) > 4)
    return {*tokens, *starts, *ngrams(tokens, 2), *ngrams(tokens, 3)}


def odds_of(drift: Drift, message: str) -> float:
    """The log-odds of `drift`, for the sentence of `message` that is most like it."""
    weights, sentences = _weights()[drift], sentences_of(drift, message)
    return max((sum(weights.get(name, 0) for name in sorted(features_of(each))) for each in sentences), default=-SURE)


def seems(drift: Drift, message: str) -> bool:
    """Whether `message` is like enough to `drift` to be written again."""
    return odds_of(drift, message) > _SUSPECT[drift]


@cache
def _weights() -> dict[Drift, dict[str, float]]:
    return dict(json.loads(WEIGHTS.read_bytes()))
