"""Values that are known by their shape: numbers, times of day, dates and amounts of money."""

import re
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from dateutil.parser import parse as parse_date
from text_to_num import text2num

from usergraph.files.cells import as_yes_or_no
from usergraph.schema.ontology import DateOrder
from usergraph.values.text import CURRENCY_SIGNS, NUMERIC_DATE, words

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
    rf"(?<!\S)(?:(?:(?P<part>{'|'.join(_PARTS)}) )?(?P<hour>{_HOUR})(?:[:.](?P<minute>[0-5]\d)(?::00)?)?"
    rf"(?: o ?clock)? (?P<half>{_HALF_DAY})|(?P<clock>[0-2]?\d:[0-5]\d)(?::00)?"
    rf"|(?P<whole>{_HOUR}) o ?clock|(?P<named>noon|midday|midnight)"
    rf"|(?<!good )(?P<early>morning|afternoon|evening) (?P<after>{_HOUR})(?::(?P<past>[0-5]\d))?(?! people| of)"
    rf"|(?P<bare>{'|'.join(_PARTS)}) (?P<of>{_HOUR}))(?!\S)"
)

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTH = "|".join([*_MONTHS, "sept", *(month[:3] for month in _MONTHS)])
_DAY, _ORDINAL, _YEAR = r"(?:[0-2]?\d|3[01])", "(?:st|nd|rd|th)", r"(?:19|20)\d\d"
_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_SHORT_WEEKDAY = r"(?:mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)"
_NEAR = r"day after tomorrow|tomorrow|today|tonight"
DATE = re.compile(
    rf"(?<!\S)(?:(?:(?:{_WEEKDAY}|{_SHORT_WEEKDAY}) (?:, )?(?:the )?)?"
    rf"(?:(?:{_MONTH}) (?:the )?{_DAY}{_ORDINAL}?(?! [ap]m\b)(?: (?:, )?{_YEAR})?"
    rf"|{_DAY}{_ORDINAL}? (?:of )?(?:{_MONTH})(?: (?:, )?{_YEAR})?|{_DAY}{_ORDINAL} of (?:this|next) month"
    rf"|(?<=the ){_DAY}{_ORDINAL}(?! (?:st|street|ave\w*|floor|one|option)\b)|{NUMERIC_DATE})"
    rf"|(?:this |next )?{_WEEKDAY}(?: (?:this|next) week)?|(?<!you )(?:{_NEAR}))(?!\S)"
)

# Dollars of every country count as one currency, since "$" does not say which it is.
_CURRENCIES = {
    **dict.fromkeys(("dollar", "dollars", "bucks", "usd", "cad", "aud"), "$"),
    **dict.fromkeys(("pound", "pounds", "quid", "gbp"), "£"),
    **dict.fromkeys(("euro", "euros", "eur"), "€"),
    **dict.fromkeys(("yen", "jpy"), "¥"),
    **dict.fromkeys(("rupees", "inr"), "₹"),
    **dict.fromkeys(("francs", "chf"), "CHF "),
    **{sign: sign for sign in CURRENCY_SIGNS},
}
_FIGURE, _CURRENCY = r"\d{1,9}(?:\.\d+)?", "|".join(filter(str.isalpha, _CURRENCIES))
MONEY = re.compile(
    rf"(?<!\S)(?:- |minus )?(?:(?:[{CURRENCY_SIGNS}]|usd|eur|gbp|chf|cad|aud|jpy|inr) (?:- )?{_FIGURE}"
    rf"|(?:{_FIGURE}|{SPELT_NUMBER.pattern}) (?:{_CURRENCY}|[£€¥₹](?! \d)))(?!\S)"
)
_GROUPED_FIGURE = re.compile(r"\d{1,3}(?:[.,'\s]\d{3})+(?:[.,]\d\d?)?(?![\d.,]\d|\d)|\d+,\d\d?(?!\d)")
_AMBIGUOUS_NUMBER = re.compile(r"(\D{0,5})([1-9]\d{0,2})\.(\d{3})(\D{0,12})")
_SHORT_YEAR = re.compile(rf"({_DAY})([-./])(\d\d?|{_MONTH})\2(\d\d)", re.IGNORECASE)
_BOOLEANS = {"yes": "yes", "true": "yes", "no": "no", "false": "no"}


class Date(NamedTuple):
    """The parts of a date that were said, with None for the rest. `near` is such as "tomorrow", and Monday is 0.

    Without a calendar, "tomorrow" and "the 5th" may be one day.
    """

    near: str | None
    weekday: int | None
    day: int | None
    month: int | None
    year: int | None


class Money(NamedTuple):
    """A sum of money. `currency` is its sign, or empty. A sum such as 1.250 `is_ambiguous`, and prints as typed."""

    amount: Decimal
    currency: str = ""
    is_ambiguous: bool = False

    def __str__(self) -> str:
        """The sum with its sign and currency, and two decimals unless it is whole: -$12.50 or £4."""
        figure = f"{abs(self.amount) / 1000:.3f}" if self.is_ambiguous else f"{abs(self.amount):.2f}"
        return f"{'-' * (self.amount < 0)}{self.currency}{figure}".removesuffix(".00")


def as_boolean(text: str) -> str | None:
    """`yes` or `no` if `text` is one of those, or TRUE or FALSE in a spreadsheet's language. Otherwise None."""
    return _BOOLEANS.get((as_yes_or_no(text) if text.isupper() and len(text) > 1 else text).lower())


def number_readings(text: str) -> tuple[str, str] | None:
    """The decimal and the thousands reading of a figure such as 1.250, each unambiguous. None for other text.

    "£1.250" gives ("£1.25", "£1250"), and "1.234" gives ("1.2340", "1234").
    """
    if not (match := _AMBIGUOUS_NUMBER.fullmatch(text)):
        return None
    before, whole, rest, after = match.groups()
    decimal = f"{whole}.{rest}".rstrip("0").rstrip(".") if rest.endswith("0") else f"{whole}.{rest}0"
    return f"{before}{decimal}{after}", f"{before}{whole}{rest}{after}"


def as_number(text: str) -> str | None:
    """`text` in figures if it is a number, and otherwise None: "21" for "twenty one".

    Words must be in lower case. A figure comes back unchanged, and may have decimals, but no sign and at most four
    digits before the point.
    """
    if text[:1].isdigit():
        return text if re.fullmatch(r"\d{1,4}(\.\d+)?", text) else None
    try:
        return str(text2num(text.removeprefix("a "), "en")) if SPELT_NUMBER.fullmatch(text) else None
    except ValueError:
        return None


def as_time(text: str) -> str | None:
    """`text` as HH:MM if the whole of it is a time of day, and otherwise None.

    "7 pm" gives "19:00", "7:30" gives "07:30", and a bare "7" is no time.
    """
    match = TIME.fullmatch(" ".join(words(text)))
    return time_from_match(match) if match else None


def time_from_match(match: re.Match[str]) -> str:
    """A match of `TIME` as HH:MM on the 24-hour clock."""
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
def as_date(text: str, order: DateOrder | None = None) -> Date | None:
    """The parts of the date that all of `text` is, or None. Without an `order`, 03/04/2027 is read month first."""
    text = re.sub(r"[ T]0?0:00(?::00)?$", "", text)
    if short := _SHORT_YEAR.fullmatch(text):
        # As a spreadsheet shows it: 15-Apr-27, or 15.04.27.
        text = f"{text[:-2]}{20 if int(short[4]) < 50 else 19}{short[4]}"
    said = " ".join(words(text)).removeprefix("the ").removeprefix("later ")
    if not (DATE.fullmatch(said) or DATE.fullmatch(f"the {said}", 4) or re.fullmatch(_SHORT_WEEKDAY, said)):
        return None
    near, named = re.search(_NEAR, said), re.search(rf"\b(?:{_WEEKDAY}|{_SHORT_WEEKDAY})\b", said)
    weekday = "mon tue wed thu fri sat sun".index(named[0][:3]) // 4 if named else None
    rest = re.sub(rf"\b(?:{_WEEKDAY}|{_SHORT_WEEKDAY}|the|of|this|next|week|month)\b|,", "", said).strip()
    if near or not rest:
        return Date(near[0].replace("tonight", "today") if near else None, weekday, None, None, None)
    try:
        # A part that was not said comes out as each default has it.
        is_day_first = order == "dmy" and not re.match(_YEAR, rest)
        one, other = (parse_date(rest, default=datetime(*d), dayfirst=is_day_first) for d in ((4, 1, 1), (8, 3, 2)))
    except (ValueError, OverflowError):
        return None
    day, month, year = (getattr(one, p) if getattr(one, p) == getattr(other, p) else None for p in Date._fields[2:])
    if weekday is None and day and month and year:
        weekday = date(year, month, day).weekday()
    return Date(None, weekday, day, month, year)


def is_ambiguous_date(text: str) -> bool:
    """Whether `text` is a date whose day and month could be either way round."""
    return as_date(text, "dmy") != as_date(text, "mdy")


@lru_cache(maxsize=10_000)
def as_money(text: str) -> Money | None:
    """The sum that all of `text` is, with or without a currency, or None: "-$1,200.50", "1.200,50 €", "twelve"."""
    tokens = words(_GROUPED_FIGURE.sub(_plain_figure, text))
    currency = next((_CURRENCIES[token] for token in tokens if token in _CURRENCIES), "")
    bare = " ".join(token for token in tokens if token not in (*_CURRENCIES, "-", "minus", "us"))
    if not (figure := bare if re.fullmatch(_FIGURE, bare) else as_number(bare)):
        return None
    is_negative = "-" in tokens or "minus" in tokens or re.match(r"[-\u2212]\d", text.strip())
    return Money(-Decimal(figure) if is_negative else Decimal(figure), currency, bool(number_readings(text)))


def as_amount(text: str) -> str | None:
    """The sum that all of `text` is, without its currency: "-12.50" for "-$12.5". None if it is not a sum.

    1.250 is taken as 1250.
    """
    return str(Money(money.amount)) if (money := as_money(text)) else None


def _plain_figure(grouped: re.Match[str]) -> str:
    """The matched figure without grouping marks, and with a decimal point: 1200.50 for 1.200,50."""
    from price_parser import parse_price

    return str(parse_price(grouped[0]).amount)
