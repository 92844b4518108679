"""Values that are known by their shape: numbers, times of day, dates and amounts of money."""

import re
from functools import lru_cache
from typing import NamedTuple

from text_to_num import text2num

from usergraph.values.text import words

NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_LARGER = r"(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand"
_NUMBER_WORD = rf"(?:{_LARGER}|{'|'.join(NUMBER_WORDS)})"
SPELT_NUMBER = re.compile(
    rf"(?<!\S)(?:a (?=hundred|thousand))?{_NUMBER_WORD}(?:(?:(?<=d) and)? {_NUMBER_WORD}){{0,9}}(?!\S)"
)

_HOUR = rf"\d{{1,2}}|{'|'.join(NUMBER_WORDS[1:])}"
_HALF_DAY = r"[ap]m|in the (?:morning|afternoon|evening|night)|at night"
_PARTS = {"half past": 30, "quarter past": 15, "quarter to": -15}
TIME = re.compile(
    rf"(?<!\S)(?:(?:(?P<part>{'|'.join(_PARTS)}) )?(?P<hour>{_HOUR})(?:[:.](?P<minute>[0-5]\d))?(?: o ?clock)? "
    rf"(?P<half>{_HALF_DAY})|(?P<clock>[0-2]?\d:[0-5]\d)|(?P<whole>{_HOUR}) o ?clock|(?P<named>noon|midday|midnight)"
    rf"|(?<!good )(?P<early>morning|afternoon|evening) (?P<after>{_HOUR})(?::(?P<past>[0-5]\d))?(?! people| of)"
    rf"|(?P<bare>{'|'.join(_PARTS)}) (?P<of>{_HOUR}))(?!\S)"
)

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTH = "|".join([*_MONTHS, "sept", *(month[:3] for month in _MONTHS)])
_DAY, _ORDINAL, _YEAR = r"(?:[0-2]?\d|3[01])", "(?:st|nd|rd|th)", r"(?:19|20)\d\d"
_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_NEAR = r"day after tomorrow|tomorrow|today|tonight"
DATE = re.compile(
    rf"(?<!\S)(?:(?:{_WEEKDAY} (?:, )?(?:the )?)?"
    rf"(?:(?:{_MONTH}) (?:the )?{_DAY}{_ORDINAL}?(?! [ap]m)(?: (?:, )?{_YEAR})?"
    rf"|{_DAY}{_ORDINAL}? (?:of )?(?:{_MONTH})(?: {_YEAR})?|{_DAY}{_ORDINAL} of (?:this|next) month"
    rf"|(?<=the ){_DAY}{_ORDINAL}(?! (?:st|street|ave\w*|floor|one|option)\b)|{_YEAR} [01]\d [0-3]\d)"
    rf"|(?:this |next )?{_WEEKDAY}(?: (?:this|next) week)?|(?<!you )(?:{_NEAR}))(?!\S)"
)

_FIGURE, _CURRENCY = r"\d{1,9}(?:\.\d+)?", r"dollars?|euros?|pounds?|bucks|usd|eur|gbp"
MONEY = re.compile(
    rf"(?<!\S)(?:(?:[$£€]|usd|eur|gbp) {_FIGURE}"
    rf"|(?:{_FIGURE}|{SPELT_NUMBER.pattern}) (?:{_CURRENCY}|[£€](?! \d)))(?!\S)"
)


class Date(NamedTuple):
    """The parts that were said. Without a calendar, "tomorrow" and "the 5th" may or may not be one day."""

    near: str | None
    weekday: str | None
    day: int | None
    month: int | None
    year: int | None


def as_number(text: str) -> str | None:
    if text[:1].isdigit():
        return text if re.fullmatch(r"\d{1,4}(\.\d+)?", text) else None
    try:
        return str(text2num(text.removeprefix("a "), "en")) if SPELT_NUMBER.fullmatch(text) else None
    except ValueError:
        return None


def as_time(text: str) -> str | None:
    """`text` as HH:MM, if the whole of it is a time of day."""
    match = TIME.fullmatch(" ".join(words(text)))
    return clock(match) if match else None


def clock(match: re.Match[str]) -> str:
    if match["clock"]:
        return match["clock"].zfill(5)
    if match["named"]:
        return "00:00" if match["named"] == "midnight" else "12:00"
    hour = int(as_number(match["hour"] or match["whole"] or match["after"] or match["of"]) or 0)
    if (half := match["half"] or match["early"]) and hour <= 12:
        hour = hour % 12 + (0 if half.endswith(("am", "morning")) else 12)
    minutes = 60 * hour + int(match["minute"] or match["past"] or 0) + _PARTS.get(match["part"] or match["bare"], 0)
    return f"{minutes // 60 % 24:02}:{minutes % 60:02}"


@lru_cache(maxsize=10_000)
def as_date(text: str) -> Date | None:
    said = " ".join(words(text)).removeprefix("the ").removeprefix("later ")
    if not (DATE.fullmatch(said) or DATE.fullmatch(f"the {said}", 4)):
        return None
    if iso := re.search(rf"({_YEAR}) (\d\d) (\d\d)", said):
        return Date(None, None, int(iso[3]), int(iso[2]), int(iso[1]))

    def part(pattern: str) -> str | None:
        found = re.search(rf"\b(?:{pattern})(?={_ORDINAL}?\b)", said)
        return found[0] if found else None

    near, day, month, year = map(part, (_NEAR, _DAY, _MONTH, _YEAR))
    number = next(n for n, name in enumerate(_MONTHS, start=1) if name.startswith(month)) if month else None
    return Date(
        near and near.replace("tonight", "today"), part(_WEEKDAY), int(day or 0) or None, number, int(year or 0) or None
    )


def as_amount(text: str) -> str | None:
    """The figure alone, whether or not a currency goes with it."""
    bare = re.sub(rf"[$£€]|\b(?:{_CURRENCY})\b", "", " ".join(words(text))).strip()
    figure = bare if re.fullmatch(_FIGURE, bare) else as_number(bare)
    return f"{float(figure):.2f}".removesuffix(".00") if figure else None
