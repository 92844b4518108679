"""Words and sentences."""

import re
from collections.abc import Iterable
from functools import lru_cache

from usergraph.support.detokenise import detokenise

_WORD = re.compile(r"\d{1,2}:\d\d|\d+\.\d+|[^\W_]+|[.?!,;£$€]")
_NAME = r"(?:(?:de|la|le|di|van|von|der|den|al|bin) )*(?!I\b)[^\Wa-z\d_][\w'-]+"
_CAPITALS = re.compile(rf"(?<![\w']){_NAME}(?: (?:of |the )?{_NAME})*")
_LONGEST_REMEMBERED = 500
SENTENCE_ENDS = {".", "?", "!", ";"}


def words(text: str) -> list[str]:
    """Lower-case words, numbers, times and punctuation. Apostrophes go, so that `King's` is `kings`.

    A code such as `RD-926` is one word.
    """
    return list(_remembered(text) if len(text) < _LONGEST_REMEMBERED else _words(text))


def _words(text: str) -> list[str]:
    plain = detokenise(text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")).replace("'", "")
    plain = re.sub(r"(?<![\d,])\d{1,3}(?:,\d{3})+(?![\d,]\d|\d)", lambda figure: figure[0].replace(",", ""), plain)
    plain = re.sub(r"\b([a-z]{1,3})-(?=\d{3})", r"\1", plain)
    plain = re.sub(r"(?<![a-z])([ap])\.m\b\.?", r"\1m", plain.replace("&", " and "))
    return _WORD.findall(re.sub(r"(?<=\d)([ap]m)\b", r" \1", re.sub(r"\b(st|dr|mr|mrs|ms)\.", r"\1", plain)))


_remembered = lru_cache(maxsize=10_000)(_words)


def sentences(tokens: list[str]) -> list[range]:
    """Where each sentence of `tokens` lies."""
    ends = [index + 1 for index, token in enumerate(tokens) if token in SENTENCE_ENDS]
    spans = zip([0, *ends], [*ends, len(tokens)], strict=True)
    return [
        range(start, end) for start, end in spans if any(token.isalnum() or ":" in token for token in tokens[start:end])
    ]


def ngrams(tokens: list[str], n: int) -> list[str]:
    return [" ".join(tokens[index : index + n]) for index in range(len(tokens) - n + 1)]


def holds(text: str, phrase: str) -> bool:
    """Whether `phrase` is in `text`, as whole words."""
    return f" {' '.join(words(phrase))} " in f" {' '.join(words(text))} "


def without(text: str, phrases: Iterable[str]) -> str:
    """`text` with a blank for each of `phrases`, so that a date of birth is not read as the date of a visit."""
    for phrase in sorted(phrases, key=len, reverse=True):
        text = re.sub(rf"(?<!\w){re.escape(phrase)}(?!\w)", "that", text, flags=re.IGNORECASE)
    return text


def proper_names(text: str) -> list[str]:
    """Runs of capitalised words, unless one word only opens a sentence."""
    return [
        match[0]
        for match in _CAPITALS.finditer(text)
        if re.search(r"[\w,] $", text[: match.start()]) or (" " in match[0] and not match[0].startswith("Thank"))
    ]
