"""How well one set of customers' turns can be told from another's, and how varied it is beside them."""

import random
import re
from collections.abc import Sequence
from statistics import fmean

from usergraph.evaluation.metrics.diversity import tokens_of
from usergraph.values.text import ngrams

Dialogues = Sequence[Sequence[str]]
"""The user's turns of each dialogue."""
_FOLDS, _DRAWS = 5, 5


def discriminator_accuracy(ours: Dialogues, theirs: Dialogues) -> float | None:
    """The balanced accuracy of a classifier that tells our turns from theirs. None under five dialogues a side.

    Chance is 0.5. The classifier is a logistic regression on words and pairs of words, with figures masked. Both sides
    have as many dialogues, each of which stays within one fold.
    """
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import StratifiedGroupKFold, cross_val_score
    from sklearn.pipeline import make_pipeline

    if (size := min(len(ours), len(theirs))) < _FOLDS:
        return None
    rng, scores = random.Random(0), []
    model = make_pipeline(
        CountVectorizer(analyzer=_features), LogisticRegression(max_iter=1000, class_weight="balanced")
    )
    for _ in range(_DRAWS):
        drawn = [*rng.sample(ours, size), *rng.sample(theirs, size)]
        texts, sides, groups = zip(
            *((text, at < size, at) for at, turns in enumerate(drawn) for text in turns), strict=True
        )
        folds = StratifiedGroupKFold(_FOLDS)
        scores += list(cross_val_score(model, texts, sides, groups=groups, cv=folds, scoring="balanced_accuracy"))
    return fmean(scores)


def trigram_ratio(ours: Dialogues, theirs: Dialogues) -> float | None:
    """Our distinct trigrams as a share of theirs, in as many words, with figures masked. None if they have none."""
    size = min(sum(len(_masked_tokens(text)) for turns in side for text in turns) for side in (ours, theirs))
    rng = random.Random(0)
    own, people = (fmean(_distinct_trigrams(side, size, rng) for _ in range(_DRAWS)) for side in (ours, theirs))
    return own / people if people else None


def _distinct_trigrams(dialogues: Dialogues, words: int, rng: random.Random) -> int:
    """The number of distinct trigrams in the first `words` words of the dialogues, once shuffled."""
    found: set[str] = set()
    for tokens in (_masked_tokens(text) for turns in rng.sample(dialogues, len(dialogues)) for text in turns):
        found.update(ngrams(tokens[: max(words, 0)], 3))
        words -= len(tokens)
    return len(found)


def _masked_tokens(text: str) -> list[str]:
    """The lower-case words of `text`, with each run of digits as 0."""
    return [re.sub(r"\d+", "0", token) for token in tokens_of(text)]


def _features(text: str) -> list[str]:
    """The classifier's features of a turn: a constant empty one, its words and its pairs of words."""
    return ["", *(tokens := _masked_tokens(text)), *ngrams(tokens, 2)]
