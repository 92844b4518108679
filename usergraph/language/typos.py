"""Slips of the finger."""

import random
import re
from collections.abc import Callable

_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_SHARE = 0.3


def with_typos(text: str, rng: random.Random, is_legible: Callable[[str], bool]) -> str:
    """`text` with one slip in some of its longer words. A slip that makes it illegible is undone."""
    for word in reversed(list(re.finditer(r"[A-Za-z]{4,}", text))):
        if rng.random() < _SHARE:
            typed = text[: word.start()] + _slip(word[0], rng) + text[word.end() :]
            text = typed if is_legible(typed) else text
    return text


def _slip(word: str, rng: random.Random) -> str:
    place = rng.randrange(1, len(word) - 1)
    head, key, tail = word[:place], word[place], word[place + 1 :]
    row = next(row for row in _ROWS if key.lower() in row)
    beside = row[row.index(key.lower()) - 1] if key.lower() != row[0] else row[1]
    return head + rng.choice([tail, key + key + tail, tail[0] + key + tail[1:], beside + tail])
