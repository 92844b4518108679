"""Whether a text says a phrase: as whole words with their inflections, or as a substring in a script without spaces."""

import re
import unicodedata
from functools import lru_cache

import snowballstemmer

from usergraph.values.text import plain_figures

_UNSPACED = re.compile(r"[\u0e00-\u0eff\u0f00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_FIGURE = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?(?!\d)|\d+(?:\.\d+)?"
# Combining marks are parts of words in Indic scripts, which `\w` does not know.
_TOKEN = re.compile(rf"{_FIGURE}|(?:[^\W\d_]|[\u0300-\u036f\u0900-\u0dff])+(?:'t\b)?|[^\w\s.,;:!?'\"()\-\u2010-\u201f]")
_NO_SECONDS = re.compile(r"(?<=\d:\d\d):00(?!\d)")
_INFLECTIONS = ("s", "es", "d", "ed", "ing")


def says(text: str, phrase: str) -> bool:
    """Whether `phrase` is in `text`: "refund" is in "Refunded", but "paid" is not in "unpaid", nor "10" in "110"."""
    wanted = _tokens(phrase)
    if _UNSPACED.search(phrase) or not any(map(str.isalnum, phrase)):
        return "".join(_folded(phrase).split()) in "".join(_folded(text).split())
    said = _tokens(text)
    return any(
        all(map(_is_inflection_of, said[start : start + len(wanted)], wanted))
        for start in range(len(said) - len(wanted) + 1)
    )


def stems(text: str) -> set[str]:
    """The English stems of the words of `text`. `cancelOrder` and `cancel_order` have two each."""
    return {_stem(token) for token in _tokens(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)) if token.isalpha()}


def _is_inflection_of(said: str, wanted: str) -> bool:
    """Whether `said` is `wanted`, or `wanted` with the ending -s, -es, -d, -ed or -ing.

    A stemmer alone would take "useful" for "use".
    """
    if said == wanted or said[:2] != wanted[:2] or len(wanted) < 3 or not wanted.isalpha():
        return said == wanted
    bases = {wanted, wanted.removesuffix("e"), wanted + wanted[-1], re.sub(r"y$", "i", wanted)}
    return any(said == base + ending for base in bases for ending in _INFLECTIONS) and _stem(said) == _stem(wanted)


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    """The English Snowball stem of `word`."""
    return str(snowballstemmer.stemmer("english").stemWord(word))


def _folded(text: str) -> str:
    """`text` in NFKC and lower case, with straight apostrophes and no invisible formatting characters."""
    visible = "".join(c for c in text if unicodedata.category(c) != "Cf") if not text.isascii() else text
    return unicodedata.normalize("NFKC", visible).casefold().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


def _tokens(text: str) -> list[str]:
    """The lower-case words, normalised figures and symbols of `text`, without punctuation or unspaced scripts."""
    plain = _NO_SECONDS.sub("", _folded(plain_figures(text)))
    found = _TOKEN.findall(_UNSPACED.sub(" ", plain))
    return [_bare_figure(token) if token[0].isdigit() else token for token in found]


def _bare_figure(figure: str) -> str:
    """The figure without commas, and without zeros at the end of its decimals: 1200.5 for 1,200.50."""
    figure = figure.replace(",", "")
    return figure.rstrip("0").rstrip(".") if "." in figure else figure
