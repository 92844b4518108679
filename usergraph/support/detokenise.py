"""Undoing a corpus's tokenisation."""

import re

_SPACED = (
    (re.compile(r"\s+"), " "),
    (re.compile(r" ?' (m|s|d|t|re|ve|ll)\b", re.IGNORECASE), r"'\1"),
    (re.compile(r" (n't|'(?:m|s|d|re|ve|ll)\b|[.,?!;:](?!\w))", re.IGNORECASE), r"\1"),
)


def detokenise(text: str) -> str:
    """Tokenised text (`it 's cheap .`) without the spaces before its punctuation and inside its contractions."""
    for pattern, replacement in _SPACED:
        text = pattern.sub(replacement, text)
    return text.strip()
