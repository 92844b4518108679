"""Applying Excel's number formats, which openpyxl reads but does not apply."""

import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

_TOKEN = re.compile(r'"[^"]*"|\[[^]]*]|[\\_*].|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.DOTALL)
_DATE_PART = re.compile(r"[ymdhs]+|\[[hms]+]", re.IGNORECASE)
_DIGITS = ("0", "#", "?")
# These stand for "as the reader's country writes it", which the file does not record.
_BY_LOCALE = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd hh:mm"}
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


def formatted_number(number: float, number_format: str, epoch: datetime) -> str:
    """The text that a sheet in English shows for `number` under Excel's `number_format`. Dates count from `epoch`.

    A fraction, an exponent or a format with a condition gives the plain number. A negative number always gets a minus,
    even where the sheet shows brackets or a colour.
    """
    sections = _format_sections(number_format)
    if any(map(_DATE_PART.fullmatch, sections[0])):
        return _format_date(number, sections[0], epoch)
    if re.search(r"\[[<>=]|[0#?]/[?\d]|[0#]e[+-]", number_format, re.IGNORECASE):
        return _format_general(number)
    # The third section is for zero. An accountant's dash there would read as "no value".
    if number == 0 and len(sections) > 2 and any(map(str.isalnum, "".join(map(_literal_text, sections[2])))):
        return _format_digits(0, sections[2])
    # The second marks a negative number by brackets or a colour, which no comparison would read as a minus.
    return "-" * (number < 0) + _format_digits(abs(number), sections[0])


@lru_cache(maxsize=1_000)
def _format_sections(number_format: str) -> list[list[str]]:
    """The tokens of each `;`-separated section of a number format. A locale's date format is replaced by ISO's."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(_BY_LOCALE.get(number_format, number_format)):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _format_general(number: float) -> str:
    """`number` in plain decimals, with the 15 digits that a spreadsheet keeps, so that 0.1 + 0.2 is 0.3."""
    return f"{Decimal(f'{number:.15g}'):f}"


def _literal_text(token: str) -> str:
    """The text that a token which is not a placeholder prints: none for colours and padding, and `€` for `[$€-407]`."""
    if token.startswith("["):
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    return "" if token[0] in "_*" else token.strip('"') if token[0] == '"' else token[-1]


def _format_digits(number: float, tokens: list[str]) -> str:
    """A non-negative `number` as text by one section's `tokens`: rounded, scaled, padded, grouped and with literals."""
    places = [place for place, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        plain = (_format_general(number) if t.lower() in ("general", "@") else _literal_text(t) for t in tokens)
        return "".join(plain).strip() or _format_general(number)
    # A phone number's format may have several points, none of them a decimal one.
    point = tokens.index(".") if tokens.count(".") == 1 and tokens.index(".") < places[-1] else len(tokens)
    whole, decimals = [p for p in places if p < point], [p for p in places if p > point]
    scale = 2 * tokens.count("%") - 3 * tokens[places[-1] :].count(",")
    rounded = _ROUNDING.quantize(Decimal(_format_general(number)).scaleb(scale), Decimal(1).scaleb(-len(decimals)))
    left, _, right = f"{rounded:f}".partition(".")
    fewest = len("".join(tokens[p] for p in whole).lstrip("#?"))
    left = left.lstrip("0").zfill(max(fewest, bool(decimals)))
    right = right.rstrip("0").ljust(sum(tokens[p] == "0" for p in decimals), "0")
    parts = ["" if token in (*_DIGITS, ",") else _literal_text(token) for token in tokens]
    for place, digit in zip(decimals, right, strict=False):
        parts[place] = digit
    if point < len(tokens) and not right:
        parts[point] = ""
    if "," in tokens[places[0] : places[-1]]:
        left = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", left)
    for place in reversed(whole[1:]):
        left, parts[place] = left[:-1], left[-1:]
    first = whole[0] if whole else point
    parts[first] = left + parts[first]
    return "".join(parts).strip() or "0"


def _format_date(serial: float, tokens: list[str], epoch: datetime) -> str:
    """The date, time or duration of `serial` days after `epoch`, as text by a date format's `tokens`."""
    seconds = round(serial * 86_400)
    moment = epoch + timedelta(seconds=seconds)
    codes = [token.lower() for token in tokens]
    units = {place: code.strip("[")[0] for place, code in enumerate(codes) if _DATE_PART.fullmatch(code)}
    order = "".join(units.values())
    hour = (moment.hour % 12 or 12) if {"am/pm", "a/p"} & {*codes} else moment.hour
    parts = [f"{moment:%p}" if t.lower() in ("am/pm", "a/p") else _literal_text(t) for t in tokens]
    for index, (place, unit) in enumerate(units.items()):
        code, width = codes[place], len(codes[place].strip("[]"))
        if code.startswith("["):
            parts[place] = str(seconds // {"h": 3600, "m": 60, "s": 1}[unit]).zfill(width)
        elif unit == "y":
            parts[place] = f"{moment:%Y}" if width > 2 else f"{moment:%y}"
        elif width > 2 and unit in "md":
            parts[place] = moment.strftime({"m": ("%b", "%B"), "d": ("%a", "%A")}[unit][width > 3])
        else:
            is_minute = order[:index].endswith("h") or order[index + 1 :].startswith("s")
            values = {"d": moment.day, "h": hour, "s": moment.second, "m": moment.minute if is_minute else moment.month}
            parts[place] = str(values[unit]).zfill(min(width, 2))
    return "".join(parts).strip()
