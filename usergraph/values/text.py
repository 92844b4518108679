"""Splitting text into words and sentences, and finding phrases and quotes in it."""

import re
from collections.abc import Iterable
from functools import lru_cache
from string import ascii_letters, digits

from usergraph.support.detokenise import detokenise

NUMERIC_DATE = r"(?:(?:19|20)\d\d[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d|\d\d?/\d\d?/\d\d)(?!\d)"
CURRENCY_SIGNS = "£$€¥₹"
_MINUS = rf"(?<![\w)])-(?=[{CURRENCY_SIGNS}]\d)|(?<=[{CURRENCY_SIGNS}])-(?=\d)"
_WORD = re.compile(rf"{NUMERIC_DATE}|\d{{1,2}}:\d\d(?::00(?!\d))?|\d+\.\d+|[^\W_]+|[.?!,;{CURRENCY_SIGNS}]|{_MINUS}")
# A comma before one or two digits is a decimal one, unless it is in a list such as 8,10,12 or before a time.
_OTHER_FIGURE = re.compile(
    r"(?<![\w.,:/])(?:(?:\d{1,3}(?:[. \xa0\u202f]\d{3})+|\d+),\d\d?|\d{1,3}(?:[\xa0\u202f]\d{3})+)(?![.,:/]?\d)"
)
_NARROW = str.maketrans({chr(ord(mark) + 0xFEE0): mark for mark in f"{digits}{ascii_letters}:./-"})
_NAME = r"(?:(?:de|la|le|di|van|von|der|den|al|bin) )*(?!I\b)[^\Wa-z\d_][\w'-]+"
_CAPITALS = re.compile(rf"(?<![\w']){_NAME}(?: (?:of |the )?{_NAME})*")
_LONGEST_CACHED = 500
SENTENCE_ENDS = {".", "?", "!", ";"}


def words(text: str) -> list[str]:
    """The tokens of `text`: lower-case words, numbers, times and punctuation.

    Apostrophes go, so that `King's` is `kings`. A code such as `RD-926` is one word, and so is a date in figures.
    """
    return list(_tokenise_cached(text) if len(text) < _LONGEST_CACHED else _tokenise(text))


def _tokenise(text: str) -> list[str]:
    """The tokens of `text` as `words` gives them, without the cache."""
    plain = detokenise(
        plain_figures(_half_width(text)).lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    ).replace("'", "")
    plain = re.sub(r"(?<=\d{4}-\d\d-\d\d)t(?=\d)", " ", plain.replace("\N{MINUS SIGN}", "-"))
    plain = re.sub(r"(?<![\d,])\d{1,3}(?:,\d{3})+(?![\d,]\d|\d)", lambda figure: figure[0].replace(",", ""), plain)
    plain = re.sub(r"(?<![\w-])(\d\d?)-(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)-(?=\d{4}\b)", r"\1 \2 ", plain)
    plain = re.sub(r"\b([a-z]{1,3})-(?=\d{3})", r"\1", plain)
    plain = re.sub(r"(?<![a-z])([ap])\.m\b\.?", r"\1m", plain.replace("&", " and "))
    return _WORD.findall(re.sub(r"(?<=\d)([ap]m)\b", r" \1", re.sub(r"\b(st|dr|mr|mrs|ms)\.", r"\1", plain)))


_tokenise_cached = lru_cache(maxsize=10_000)(_tokenise)


def plain_figures(text: str) -> str:
    """`text` with its figures as English has them: 1250.50 for `1.250,50`."""
    return _OTHER_FIGURE.sub(lambda figure: re.sub(r"[.\s]", "", figure[0]).replace(",", "."), text)


def _half_width(text: str) -> str:
    """`text` with ASCII for full-width letters and figures."""
    return text if text.isascii() else text.translate(_NARROW)


def word_spans(text: str, tokens: list[str]) -> list[tuple[int, int]]:
    """The start and end in `text` of each of `tokens`, which are its `words`.

    A token that is spelt otherwise in `text`, as "and" is for "&", gets a span of no length.
    """
    folded, spans, at = _folded(text), [], 0
    for token in tokens:
        start = end = at
        # A figure's point may have been written as a comma.
        for place, character in enumerate(token.replace(".", "") or token):
            while end < len(folded) and folded[end] != character and not folded[end].isalnum():
                end += 1
            if folded[end : end + 1] != character:
                start = end = at
                break
            start, end = start if place else end, end + 1
        spans.append((start, at := end))
    return spans


def find_quote(text: str, quoted: str) -> str | None:
    """The first stretch of `text` with the letters and digits of `quoted`, or None.

    Case, spacing and punctuation do not matter, but the stretch may not begin or end within a word. Failing that, it is
    `quoted` itself if `text` has exactly those characters, even within a word.
    """
    places, letters = _letters_of(text)
    wanted = _letters_of(quoted)[1]
    at = letters.find(wanted) if wanted else -1
    while at >= 0:
        start, end = places[at], places[at + len(wanted) - 1] + 1
        if not (_is_in_word(text, start) or _is_in_word(text, end)):
            lead, tail = text[:start], text[end:]
            start -= len(lead) - len(lead.rstrip(CURRENCY_SIGNS + "-" * quoted.startswith("-")))
            return text[start : end + (tail[:1] == quoted[-1:] and not tail[:1].isspace())]
        at = letters.find(wanted, at + 1)
    return quoted if quoted.strip() and quoted in text else None


def _is_in_word(text: str, place: int) -> bool:
    """Whether the position `place` lies between two ASCII letters or digits."""
    pair = text[max(place - 1, 0) : place + 1]
    return len(pair) == 2 and place > 0 and pair.isascii() and pair.isalnum()


@lru_cache(maxsize=256)
def _letters_of(text: str) -> tuple[list[int], str]:
    """The positions of the letters and digits of `text`, and those characters run together in lower case."""
    folded = _folded(text)
    places = [place for place, character in enumerate(folded) if character.isalnum()]
    return places, "".join(folded[place] for place in places)


def _folded(text: str) -> str:
    """`text` in lower case, and of the same length."""
    return text.lower() if text.isascii() else "".join(character.lower()[0] for character in _half_width(text))


def sentence_ranges(tokens: list[str]) -> list[range]:
    """The range of indexes of each sentence in `tokens`. Those of punctuation alone are left out."""
    ends = [index + 1 for index, token in enumerate(tokens) if token in SENTENCE_ENDS]
    spans = zip([0, *ends], [*ends, len(tokens)], strict=True)
    return [
        range(start, end) for start, end in spans if any(token.isalnum() or ":" in token for token in tokens[start:end])
    ]


def ngrams(tokens: list[str], n: int) -> list[str]:
    """Each run of `n` tokens, joined by spaces, in order."""
    return [" ".join(tokens[index : index + n]) for index in range(len(tokens) - n + 1)]


def contains_phrase(text: str, phrase: str) -> bool:
    """Whether `phrase` is in `text` as whole words, whatever the case.

    Both are compared as `words`, so commas and full stops count, and inflections do not match as they do in `says`.
    """
    return f" {' '.join(words(phrase))} " in f" {' '.join(words(text))} "


def mask_phrases(text: str, phrases: Iterable[str]) -> str:
    """`text` with the word "that" in place of each of `phrases`, in any case.

    It keeps a date of birth, for example, from being read as the date of a visit.
    """
    for phrase in sorted(phrases, key=len, reverse=True):
        text = re.sub(rf"(?<!\w){re.escape(phrase)}(?!\w)", "that", text, flags=re.IGNORECASE)
    return text


def capitalised_names(text: str) -> list[str]:
    """The runs of capitalised words in `text`, except for a single word that opens a sentence."""
    return [
        match[0]
        for match in _CAPITALS.finditer(text)
        if re.search(r"[\w,] $", text[: match.start()]) or (" " in match[0] and not match[0].startswith("Thank"))
    ]
