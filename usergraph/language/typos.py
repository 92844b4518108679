"""Adding typing mistakes to a text."""

import random
import re
from collections.abc import Callable

_KEYBOARD_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_TYPO_CHANCE = 0.3


def with_typos(text: str, rng: random.Random, is_legible: Callable[[str], bool]) -> str:
    """`text` with a typo in about 30% of its words of four letters or more.

    After each typo, `is_legible` is asked about the whole text, and the typo is undone if it says no.
    """
    for word in reversed(list(re.finditer(r"[A-Za-z]{4,}", text))):
        if rng.random() < _TYPO_CHANCE:
            typed = text[: word.start()] + _mistype(word[0], rng) + text[word.end() :]
            text = typed if is_legible(typed) else text
    return text


def _mistype(word: str, rng: random.Random) -> str:
    """`word` with one inner letter dropped, doubled, swapped with the next, or replaced by a neighbouring key."""
    place = rng.randrange(1, len(word) - 1)
    head, key, tail = word[:place], word[place], word[place + 1 :]
    row = next(row for row in _KEYBOARD_ROWS if key.lower() in row)
    beside = row[row.index(key.lower()) - 1] if key.lower() != row[0] else row[1]
    return head + rng.choice([tail, key + key + tail, tail[0] + key + tail[1:], beside + tail])
