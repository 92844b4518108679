"""How varied the user's words are, by the definitions of the `lexical_diversity` package."""

import heapq
import json
import math
import random
import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Sequence
from importlib.resources import files
from itertools import pairwise
from statistics import fmean
from typing import Any

from usergraph.schema.dialogue import Dialogue
from usergraph.support.detokenise import detokenise
from usergraph.support.seeds import derive_seed

SAMPLE = 100
"""Dialogues in a sample. Most of the measures grow with the amount of text, so a larger run is measured in samples."""
_MOST_SAMPLES = 10
_SEGMENT, _THRESHOLD, _SHORTEST_FACTOR = 50, 0.72, 10
_PUNCTUATION = re.compile(r"[^\w\s]")

Measures = dict[str, float | None]


def lexical_diversity(utterances: Iterable[str]) -> Measures:
    """The lexical diversity of these utterances together: distinct n-grams, entropy, MSTTR, MTLD and length.

    N-grams stay within an utterance, and entropy is in bits. A measure is None where there is too little text.
    """
    return _measures([tokens for text in utterances if (tokens := tokens_of(text))])


class UtteranceSample:
    """The user's utterances of at most 1,000 dialogues. Which are kept, and their order, depends on their ids alone."""

    def __init__(self) -> None:
        self._kept: list[tuple[int, list[str]]] = []

    def add(self, dialogue: Dialogue) -> None:
        """Keep the user's utterances of this dialogue. When full, drop the dialogue whose id has the lowest hash."""
        if said := [turn.text for turn in dialogue.turns if turn.speaker == "user" and turn.text]:
            keep = heapq.heappush if len(self._kept) < SAMPLE * _MOST_SAMPLES else heapq.heappushpop
            keep(self._kept, (derive_seed(dialogue.id, dialogue.trial), said))

    def dialogues(self) -> list[list[str]]:
        """The user's turns of each dialogue that is held."""
        return [texts for _, texts in sorted(self._kept)]

    def measures(self) -> Measures:
        """The lexical diversity, averaged over whole samples of 100 dialogues, or of all if there are fewer."""
        said = self.dialogues()
        starts = range(0, max(len(said) - SAMPLE, 0) + 1, SAMPLE)
        return _averaged(
            [lexical_diversity(text for texts in said[at : at + SAMPLE] for text in texts) for at in starts]
        )

    def measures_at_size(self, words: float, draws: int = 30) -> Measures:
        """The lexical diversity in about `words` words, or all if there are fewer, averaged over `draws` random draws.

        A draw shuffles the dialogues, and takes their utterances whole and in order. The seed is fixed.
        """
        dialogues = [[tokens for text in texts if (tokens := tokens_of(text))] for _, texts in sorted(self._kept)]
        rng, drawn = random.Random(0), []
        for _ in range(draws):
            sample, size = [], 0
            for tokens in (tokens for dialogue in rng.sample(dialogues, len(dialogues)) for tokens in dialogue):
                if size and size + len(tokens) / 2 > words:
                    break
                sample.append(tokens)
                size += len(tokens)
            drawn.append(_measures(sample))
        return _averaged(drawn)


def human_diversity(words: float) -> Measures:
    """The lexical diversity of MultiWOZ's customers at this many words, interpolated from `people.json`.

    Beyond the sizes in that file, it is that of the nearest one.
    """
    rows: list[dict[str, Any]] = json.loads(files(__package__).joinpath("people.json").read_bytes())
    at = min(max(bisect([row["words"] for row in rows], words), 1), len(rows) - 1)
    below, above = rows[at - 1 : at + 1]
    share = min(max(math.log(max(words, 1) / below["words"]) / math.log(above["words"] / below["words"]), 0), 1)
    return {
        name: round(value ** (1 - share) * above[name] ** share, 3) if value and above[name] else value
        for name, value in below.items()
    }


def tokens_of(text: str) -> list[str]:
    """The lower-case words of `text`, without punctuation."""
    return _PUNCTUATION.sub("", detokenise(text).lower()).split()


def _measures(utterances: Sequence[list[str]]) -> Measures:
    """The measures of lexical diversity of tokenised utterances. One is None where there is too little text for it."""
    tokens = [token for utterance in utterances for token in utterance]
    ones, twos = Counter(tokens), Counter(pair for utterance in utterances for pair in pairwise(utterance))
    threes = {three for u in utterances for three in zip(u, u[1:], u[2:], strict=False)}
    n, pairs = len(tokens), twos.total()
    segments = [len(set(tokens[at : at + _SEGMENT])) / _SEGMENT for at in range(0, n - _SEGMENT + 1, _SEGMENT)]
    factors = [_mtld_factors(tokens), _mtld_factors(tokens[::-1])]
    return {
        "words": n,
        "length": n / len(utterances) if n else None,
        "distinct_1": len(ones),
        "distinct_2": len(twos),
        "distinct_3": len(threes),
        "entropy": sum(count / n * math.log2(n / count) for count in ones.values()) if n else None,
        "conditional_entropy": sum(c / n * math.log2(ones[pair[0]] / c) for pair, c in twos.items()) if pairs else None,
        "msttr": fmean(segments) if segments else None,
        "mtld": fmean(n / count for count in factors) if n >= _SEGMENT and all(factors) else None,
    }


def _mtld_factors(tokens: Sequence[str]) -> float:
    """MTLD's factor count: how often the share of distinct words falls below 0.72, plus a fraction for the rest."""
    count, length, seen = 0, 0, set[str]()
    for token in tokens:
        seen.add(token)
        length += 1
        if length >= _SHORTEST_FACTOR and len(seen) / length < _THRESHOLD:
            count, length, seen = count + 1, 0, set()
    return count + ((1 - len(seen) / length) / (1 - _THRESHOLD) if length else 0)


def _averaged(samples: Sequence[Measures]) -> Measures:
    """Each measure's mean over the samples that have it, to three places. None if none has."""
    known = {name: [value for sample in samples if (value := sample[name]) is not None] for name in samples[0]}
    return {name: round(fmean(values), 3) if values else None for name, values in known.items()}
