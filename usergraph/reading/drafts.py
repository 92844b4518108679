"""The particulars of a draft that come from nowhere: figures and codes in any language, days and names in English."""

import calendar
import re
import unicodedata
from collections.abc import Iterator

from usergraph.values.shapes import NUMBER_WORDS
from usergraph.values.text import proper_names, words

_CODE = re.compile(r"[a-z\d.+_-]+@[a-z\d.-]*[a-z\d]|(?<![a-z\d])[a-z]+-?\d[a-z\d-]*")
_MONTHS = [name.lower() for name in calendar.month_name]
_DAYS = {*(name.lower() for name in calendar.day_name), "tomorrow", "tonight", "yesterday", "weekend"}
_NO_NAMES = {"ok", "id", "im", "ill", "ive", "am", "pm", "mr", "mrs", "ms", "dr", "pin", "i", "sms", "tv"}


def unknown_particulars(draft: str, known: str, *, is_english: bool) -> list[str]:
    """The particulars of `draft` that `known` does not have in any form."""
    said, given = (unicodedata.normalize("NFKC", text).lower() for text in (draft, known))
    squashed, figures = _squashed(given), {0, *_figures(given)}
    found = [code for code in _CODE.findall(said) if _squashed(code) not in squashed]
    for figure in re.findall(r"\d+", _ungrouped(_CODE.sub(" ", said))):
        if int(figure[:30]) not in figures and (len(figure) < 3 or figure not in squashed):
            found.append(figure)
    return list(dict.fromkeys([*found, *(_in_english(draft, given, figures) if is_english else ())]))


def _in_english(draft: str, given: str, figures: set[int]) -> Iterator[str]:
    known = {*words(given)}
    months = {
        int(each) for date in re.findall(r"\d+[-/.](\d\d?)[-/.]\d+|(\d\d?)/\d\d?/", given) for each in date if each
    }
    for word in (word for word in words(draft) if not {word, word[:3], f"{word}s", word.removesuffix("s")} & known):
        is_month = word in _MONTHS and word not in ("may", "march") and _MONTHS.index(word) not in months
        if is_month or word in _DAYS or (word in NUMBER_WORDS[2:] and NUMBER_WORDS.index(word) not in figures):
            yield word
    for name in proper_names(draft):
        parts = [part for part in words(name) if part.isalpha() and part not in {*_NO_NAMES, *_DAYS}]
        parts = parts[1:] if re.search(rf"(?:^|[.?!] ){re.escape(name)}", draft) else parts
        parts = [
            part for part in parts if part not in _MONTHS or not ({part[:3]} & known or _MONTHS.index(part) in months)
        ]
        if not name.isupper() and any(not {part, part.removesuffix("s")} & known for part in parts):
            yield name


def _figures(text: str) -> Iterator[int]:
    """Each number of `text`, as a figure, a word or a month, and each hour on either clock."""
    yield from (int(figure[:30]) for figure in re.findall(r"\d+", f"{text} {_ungrouped(text)}"))
    yield from (names.index(word) for word in words(text) for names in (NUMBER_WORDS, _MONTHS) if word in names)
    for hour in re.findall(r"(?<![\d:])(\d\d?)(?::\d\d| ?[ap]\.?m\b)", text):
        yield (int(hour) + 12) % 24


def _ungrouped(text: str) -> str:
    return re.sub(r"(?<=\d)[,.](?=\d{3}(?!\d))", "", text)


def _squashed(text: str) -> str:
    return re.sub(r"[\W_]", "", text)
