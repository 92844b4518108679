"""Tables as spreadsheets save them."""

import csv
import io
import re
from pathlib import Path
from unicodedata import normalize

from usergraph.corpora.documents import read_text
from usergraph.schema.errors import InputError

TABLES = (".csv", ".tsv", ".txt")
_SEPARATORS = ",;\t|"
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[.\xa0\u202f]\d{3})+")
_DECIMAL_COMMA = re.compile(rf"(?:\d+|{_GROUPED.pattern}),\d\d?")
_WITH_SECONDS = re.compile(r"(\d?\d:\d\d):00( [AP]M)?", re.IGNORECASE)
_Table = list[list[str]]


def read_table(path: Path) -> dict[int, dict[str, str]]:
    """The filled cells of each row that has any, by the row's number and the column's heading."""
    text = re.sub(r"(?m)\Asep=.\r?$|^```\w*\r?$", "", read_text(path))
    readings = [table for mark in _SEPARATORS if (table := _cells(text, mark)) is not None]
    table = max(readings, key=_regularity, default=[[","]])
    start, header = _header(table)
    if len(readings) < len(_SEPARATORS) and any(mark in header[0] for mark in _SEPARATORS if len(header) == 1):
        raise InputError(
            f"{path} is not valid CSV: a quote is never closed, or a cell is longer than 131,072 characters."
        )
    names = [" ".join(cell.split()) for cell in header]
    if twice := next((n for n in names if n and [name.lower() for name in names].count(n.lower()) > 1), None):
        raise InputError(f"{path}: the column `{twice.lower()}` is there twice.")
    rows = {}
    has_decimal_commas = any(_DECIMAL_COMMA.fullmatch(cell) for row in table for cell in row)
    for number, row in enumerate(table[start + 1 :], start=start + 2):
        if any(cell for place, cell in enumerate(row) if place >= len(names) or not names[place]):
            raise InputError(f"{path}, row {number}: it has more cells than the header. Quote a cell with a separator.")
        if rounded := next(filter(_ROUNDED.fullmatch, row), None):
            raise InputError(
                f"{path}, row {number}: {rounded} is a number that was rounded. Format its column as text."
            )
        if any(row) and row != header:
            rows[number] = {
                name: _as_meant(cell, has_decimal_commas) for name, cell in zip(names, row, strict=False) if cell
            }
    return rows


def _cells(text: str, separator: str) -> _Table | None:
    try:
        rows = list(csv.reader(io.StringIO(f"{text}\n\n", newline=""), delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return None
    # A quote that is left open swallows the rest of the file, and with it the empty line that was added.
    return None if rows[-1] else [[cell.strip() for cell in row] for row in rows]


def _header(table: _Table) -> tuple[int, list[str]]:
    """The first row with more than half as many cells as the fullest, which passes over a title."""
    filled = [sum(map(bool, row)) for row in table]
    start = next((place for place, count in enumerate(filled) if count > max(filled) / 2), 0)
    return start, table[start]


def _regularity(table: _Table) -> tuple[bool, bool, int, int]:
    """The right separator gives a header of short names, and the most rows that are as long as it."""
    start, header = _header(table)
    is_plain = all(re.fullmatch(r"[^,;\t|]{0,60}", name) for name in header)
    return is_plain, len(header) > 1, sum(len(row) == len(header) for row in table[start:]), -start


def _as_meant(cell: str, has_decimal_commas: bool) -> str:
    """A spreadsheet adds seconds to a time, writes figures as its country does, and has its own yes and no."""
    if _DECIMAL_COMMA.fullmatch(cell) or (has_decimal_commas and _GROUPED.fullmatch(cell)):
        return re.sub(r"[.\s]", "", cell).replace(",", ".")
    cell = normalize("NFKC", cell) if re.search(r"[\xa0\u202f\uff01-\uff5e]", cell) else cell
    if time := _WITH_SECONDS.fullmatch(cell):
        return time[1] + (time[2] or "")
    return {"true": "yes", "false": "no"}.get(cell.lower(), cell)
