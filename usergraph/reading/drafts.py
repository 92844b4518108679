"""Finding what must be checked in a user's draft: figures and codes in any language, names and choices in English."""

import calendar
import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from usergraph.reading.asking.grammar import options_of
from usergraph.reading.asking.layout import passages_of
from usergraph.reading.rules import english
from usergraph.schema.reading import Reading
from usergraph.values.phrases import says, stems
from usergraph.values.shapes import MONEY, NUMBER_WORDS, as_amount
from usergraph.values.text import capitalised_names, words

_CODE = re.compile(r"[a-z\d.+_-]+@[a-z\d.-]*[a-z\d]|(?<![a-z\d])[a-z]+-?\d[a-z\d-]*")
_MONTHS = [name.lower() for name in calendar.month_name]
_DAYS = {*(name.lower() for name in calendar.day_name), "tomorrow", "tonight", "yesterday", "weekend"}
_NOT_NAMES = {"ok", "id", "im", "ill", "ive", "am", "pm", "mr", "mrs", "ms", "dr", "pin", "i", "sms", "tv"}
_CLAUSE_END = re.compile(r"(?<=[.?!;,])\s+|\s+(?=(?:but|so|rather than|instead of)\b)")
_AGAINST = re.compile(r"\b(?:refuse|decline|reject|turn down|rather than|instead of|too)\b")
_STOP_WORDS = (
    "a an the and or of to for in on at by with from as is are be it its that this these there i me my we our you your"
    " do does have has would will can could shall like want need please thanks thank yes just also one any some all"
    " which what how if then so up add book go get take make am pm per s d ll ve m re t only more"
)


def affirmative_clauses(text: str) -> str:
    """The clauses of `text` that neither ask nor say no, joined by spaces."""
    clauses = ((each, " ".join(words(each))) for each in _CLAUSE_END.split(text))
    return " ".join(
        each for each, said in clauses if not ("?" in each or english.DISLIKE.search(said) or _AGAINST.search(said))
    )


def content_stems(text: str) -> set[str]:
    """The stems and figures of `text`, without stop words and verbs such as "want" and "book".

    They are what could tell one option from another. Number words from two to twelve give their figures too.
    """
    figures = (str(NUMBER_WORDS.index(word)) for word in words(text) if word in NUMBER_WORDS[2:])
    return {*stems(text), *figures, *re.findall(r"\d+(?::\d\d)?", text)} - stems(_STOP_WORDS)


def alternatives_in(reply: str, reading: Reading) -> list[list[str]]:
    """Each group of two or more options that `reply` offers: those of its questions, or else its lists."""
    lists = [[item.text for item in passage.items] for passage in passages_of(reply) if passage.items]
    # Options are worded alike, and the lines of a recap are not.
    lists = [items for items in lists if reading.questions or len(set.intersection(*map(content_stems, items))) > 1]
    groups = [question.options for question in reading.questions if question.options] or lists
    # A list of questions has its options within each.
    groups = [[each for each in group if "?" not in each] for group in groups]
    groups += [options_of(item) for items in lists for item in items if "?" in item]
    return [group for group in groups if len(group) > 1]


def changes_modifier(draft: str, value: str, brief: str) -> bool:
    """Whether `draft` has the noun of `value` with another modifier, one that `brief` lacks.

    An example is "right shoulder" for "left shoulder". False if `draft` also has one of the value's own modifiers. The
    noun is the value's last word.
    """
    *modifiers, noun = words(value) or [""]
    said, own = words(draft), content_stems(" ".join(modifiers))
    before = content_stems(" ".join(first for first, second in pairwise(said) if second == noun))
    return bool(own and noun.isalpha() and before - content_stems(brief) and not own & content_stems(draft))


def sums_in(text: str) -> list[float]:
    """The amounts of those sums in `text` that have a currency, in order: [12.5] for "£12.50 for 2"."""
    return [float(as_amount(found[0]) or 0) for found in MONEY.finditer(" ".join(words(text)))]


def reveals_secret(draft: str, secret: str, public: str) -> bool:
    """Whether `draft` has `secret` in any spacing, or a word or figure of it that is not `public`.

    Words of under three letters and figures of under four digits do not count, nor do an email's parts.
    """
    said = re.sub(r"(?i)(?<=\d)k\b", "000", _without_thousands_separators(draft))
    if says(draft, secret) or (len(bare := _alphanumeric(secret.lower())) > 4 and bare in _alphanumeric(said.lower())):
        return True
    own = {
        each
        for each in content_stems(_without_thousands_separators(secret)) - content_stems(public)
        if len(each) > 2 + each.isdigit()
    }
    own = set() if "@" in secret else own
    return any(
        word == each or (len(each) > 4 and word.startswith(each)) for word in content_stems(said) for each in own
    )


def unknown_particulars(draft: str, known: str, *, is_english: bool) -> list[str]:
    """The codes and figures of `draft` that `known` has in no form, and in English its days, months and names too."""
    said, given = (unicodedata.normalize("NFKC", text).lower() for text in (draft, known))
    squashed, figures = _alphanumeric(given), {0, *_figures(given)}
    found = [code for code in _CODE.findall(said) if _alphanumeric(code) not in squashed]
    for figure in re.findall(r"\d+", _without_thousands_separators(_CODE.sub(" ", said))):
        if int(figure[:30]) not in figures and (len(figure) < 3 or figure not in squashed):
            found.append(figure)
    return list(dict.fromkeys([*found, *(_unknown_english_particulars(draft, given, figures) if is_english else ())]))


def _unknown_english_particulars(draft: str, given: str, figures: set[int]) -> Iterator[str]:
    """The months, days, number words and proper names of `draft` that are in neither `given` nor `figures`."""
    known = {*words(given)}
    months = {
        int(each) for date in re.findall(r"\d+[-/.](\d\d?)[-/.]\d+|(\d\d?)/\d\d?/", given) for each in date if each
    }
    for word in (word for word in words(draft) if not {word, word[:3], f"{word}s", word.removesuffix("s")} & known):
        is_month = word in _MONTHS and word not in ("may", "march") and _MONTHS.index(word) not in months
        if is_month or word in _DAYS or (word in NUMBER_WORDS[2:] and NUMBER_WORDS.index(word) not in figures):
            yield word
    draft = re.sub(r"\b(Dr|Mrs?|Ms|St)\.", r"\1", draft)
    for name in capitalised_names(draft):
        parts = words(name)[1:] if re.search(rf"(?:^|[.?!] ){re.escape(name)}", draft) else words(name)
        parts = [part for part in parts if part.isalpha() and part not in {*_NOT_NAMES, *_DAYS}]
        parts = [
            part for part in parts if part not in _MONTHS or not ({part[:3]} & known or _MONTHS.index(part) in months)
        ]
        if not name.isupper() and any(not {part, part.removesuffix("s")} & known for part in parts):
            yield name


def _figures(text: str) -> Iterator[int]:
    """Each number of `text`, as a figure, a word or a month, and each hour on either clock."""
    yield from (int(figure[:30]) for figure in re.findall(r"\d+", f"{text} {_without_thousands_separators(text)}"))
    yield from (names.index(word) for word in words(text) for names in (NUMBER_WORDS, _MONTHS) if word in names)
    for hour in re.findall(r"(?<![\d:])(\d\d?)(?::\d\d| ?[ap]\.?m\b)", text):
        yield (int(hour) + 12) % 24


def _without_thousands_separators(text: str) -> str:
    return re.sub(r"(?<=\d)[,.](?=\d{3}(?!\d))", "", text)


def _alphanumeric(text: str) -> str:
    """`text` with only its letters and digits."""
    return re.sub(r"[\W_]", "", text)
