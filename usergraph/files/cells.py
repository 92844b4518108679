"""Interpreting cells that are not plain text: marks for "no value", ticks for yes and no, and decimal commas."""

import re
from collections.abc import Collection, Iterable

DASHES = frozenset(("-", "--", "---", "\N{EN DASH}", "\N{EM DASH}", "\N{MINUS SIGN}"))
# In these spellings only, since Nan and Null are names. `None` is left out: it is a true answer about a fee or a diet.
NO_VALUE = DASHES | {
    *("n/a", "N/A", "N/a", "n.a.", "N.A.", "NA", "#N/A", "#NA", "#NV", "<NA>"),
    *("NaN", "nan", "NaT", "NULL", "null", "(null)", "(blank)", "\\N"),
}
_CODE = re.compile(r"(?!TRUE|YES)[A-Z]{2,4}")
_FLAGS = {
    **dict.fromkeys(("x", "✓", "✔", "☑", "1.0", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"), "yes"),
    **dict.fromkeys(("✗", "✘", "☐", "0.0", "falsch", "faux", "falso", "onwaar"), "no"),
}
_DECIMAL_COMMA = re.compile(r"-?(?:\d+|[1-9]\d{0,2}(?:[.\s]\d{3})+),\d\d?")


def no_value_marks(column: Iterable[str]) -> frozenset[str]:
    """The distinct cells of `column` that are in `NO_VALUE`, such as `n/a`, `null` or a dash. "" and `None` are not.

    `NA` is left out if another cell is a code of two to four capitals, such as `EU` or `APAC`.
    """
    cells = frozenset(column)
    is_code = "NA" in cells and any(map(_CODE.fullmatch, cells - NO_VALUE))
    return cells & (NO_VALUE - {"NA"} if is_code else NO_VALUE)


def as_yes_or_no(cell: str) -> str:
    """`yes` or `no` for a tick, a cross, `1.0`, `0.0`, or TRUE and FALSE in a language other than English.

    The letter `x` is a tick, and gives `yes`. Any other cell is unchanged.
    """
    return _FLAGS.get(cell.lower(), cell)


def normalise_numbers(column: Collection[str]) -> list[str]:
    """The cells, still as strings, with decimal points for decimal commas: `1.234,5` becomes `1234.5`.

    If any cell has a comma before one or two final digits, all lose the points and spaces that group thousands, and get
    points for their commas. Otherwise all are unchanged, as `1,234` is.
    """
    if not any(map(_DECIMAL_COMMA.fullmatch, column)):
        return list(column)
    return [re.sub(r"[.\s](?=\d{3}\b)", "", cell).replace(",", ".") for cell in column]
