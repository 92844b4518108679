"""Undoing a corpus's tokenisation."""

import re

_SPACED = (
    (re.compile(r"\s+"), " "),
    (re.compile(r" ?' (m|s|d|t|re|ve|ll)\b", re.IGNORECASE), r"'\1"),
    (re.compile(r" (n't|'(?:m|s|d|re|ve|ll)\b|[.,?!;:](?!\w))", re.IGNORECASE), r"\1"),
)


def detokenise(text: str) -> str:
    """Corpus text (`it 's cheap .`) as people write it."""
    for pattern, replacement in _SPACED:
        text = pattern.sub(replacement, text)
    return text.strip()
