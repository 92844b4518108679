"""Whether a message is in the bot's voice, by a linear model over each sentence's words and pairs of words."""

import json
import re
from functools import cache
from pathlib import Path

from usergraph.values.text import ngrams, words

WEIGHTS = Path(__file__).parent / "speakers.json"
# Log-odds. A draft is cheap to refuse, but blame needs to be sure.
LIKELY, SURE = 2.5, 6.0
# "The fee is $10" may be said by either side. Without one of these, a sentence does not show whose it is.
_PERSONS = {"you", "your", "youre", "youll", "youd", "youve", "i", "ive", "ill", "we", "weve", "our", "me", "anything"}
_SHORTEST, _LONGEST_READ = 4, 2000


def sentences_of(text: str) -> list[str]:
    """The sentences of `text` that are long enough to show who speaks."""
    found = re.split(r"(?<=[.?!])\s+|\n", text[:_LONGEST_READ])
    return [each for each in found if len(each.split()) >= _SHORTEST and _PERSONS & {*words(each)}]


def features_of(sentence: str) -> set[str]:
    """Its words, and its pairs and triples of words, with figures masked."""
    tokens = ["^", *(re.sub(r".*\d.*", "0", token) for token in words(sentence))]
    return {*tokens, *ngrams(tokens, 2), *ngrams(tokens, 3)}


def odds_of_bot(message: str) -> float:
    """The log-odds that a bot said it, for the sentence of `message` that is most like a bot's."""
    weights = _weights()
    return max(
        (sum(weights.get(name, 0) for name in sorted(features_of(each))) for each in sentences_of(message)), default=0
    )


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_bytes()))
