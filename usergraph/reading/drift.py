"""Scoring how far a customer's message is out of character, by a linear model over n-grams for each kind of drift."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Literal

from usergraph.values.text import ngrams, words

Drift = Literal["serving", "recital", "walking_away"]
WEIGHTS = Path(__file__).parent / "drift.json"
# Thresholds in log-odds. The one for blame is high. A draft is cheap to write again, so those for drafts are low:
# about one good draft in fifty is over each.
SURE_LOG_ODDS = 6.0
_REDRAFT_LOG_ODDS: dict[Drift, float] = {"serving": 1.7, "recital": 1.4, "walking_away": 0.0}
# "The fee is $10" may be said by either side. Without one of these, a sentence does not show whose it is.
_PERSON_WORDS = {
    "you",
    "your",
    "youre",
    "youll",
    "youd",
    "youve",
    "i",
    "ive",
    "ill",
    "we",
    "weve",
    "our",
    "me",
    "anything",
}
_SHORTEST, _LONGEST_READ = 4, 2000


def sentences_of(drift: Drift, text: str) -> list[str]:
    """The sentences of `text` that are long enough to show `drift` and, for `serving`, have a word such as "you"."""
    found = re.split(r"(?<=[.?!])\s+|\n", text[:_LONGEST_READ])
    if drift == "serving":
        return [each for each in found if len(each.split()) >= _SHORTEST and _PERSON_WORDS & {*words(each)}]
    return [each for each in found if len(each.split()) > (drift == "recital")]


def features_of(sentence: str) -> set[str]:
    """The sentence's features: its words, five-letter prefixes, bigrams and trigrams, with figures masked."""
    tokens = ["^", *(re.sub(r".*\d.*", "0", token) for token in words(sentence))]
    starts = (f"{token[:5]}-" for token in tokens if len(token) > 4)
    return {*tokens, *starts, *ngrams(tokens, 2), *ngrams(tokens, 3)}


def drift_log_odds(drift: Drift, message: str) -> float:
    """The highest log-odds of `drift` among the message's sentences, or `-SURE_LOG_ODDS` if none can be scored."""
    weights, sentences = _weights()[drift], sentences_of(drift, message)
    return max(
        (sum(weights.get(name, 0) for name in sorted(features_of(each))) for each in sentences), default=-SURE_LOG_ODDS
    )


def shows_drift(drift: Drift, message: str) -> bool:
    """Whether the log-odds of `drift` in `message` are over the threshold at which a draft is written again."""
    return drift_log_odds(drift, message) > _REDRAFT_LOG_ODDS[drift]


@cache
def _weights() -> dict[Drift, dict[str, float]]:
    """Each kind of drift's feature weights, read once from `drift.json`."""
    return dict(json.loads(WEIGHTS.read_bytes()))
