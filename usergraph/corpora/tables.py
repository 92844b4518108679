"""Tables as spreadsheets save them."""

import csv
import io
import re
from pathlib import Path

from usergraph.corpora.documents import read_text
from usergraph.schema.errors import InputError

TABLES = (".csv", ".tsv", ".txt")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")
_WITH_SECONDS = re.compile(r"(\d?\d:\d\d):00( [AP]M)?", re.IGNORECASE)
_Table = list[list[str]]


def read_table(path: Path) -> dict[int, dict[str, str]]:
    """The filled cells of each row that has any, by the row's number and the column's heading."""
    text = re.sub(r"\Asep=.\r?\n", "\n", read_text(path))
    readings = [table for mark in ",;\t|" if (table := _cells(text, mark)) is not None]
    if not readings:
        raise InputError(
            f"{path} is not valid CSV: a quote is never closed, or a cell is longer than 131,072 characters."
        )
    table = max(readings, key=_regularity)
    start, header = _header(table)
    names = [" ".join(cell.split()) for cell in header]
    if twice := next((n for n in names if n and [name.lower() for name in names].count(n.lower()) > 1), None):
        raise InputError(f"{path}: the column `{twice.lower()}` is there twice.")
    rows = {}
    for number, row in enumerate(table[start + 1 :], start=start + 2):
        if any(cell for place, cell in enumerate(row) if place >= len(names) or not names[place]):
            raise InputError(f"{path}, row {number}: it has more cells than the header. Quote a cell with a separator.")
        if rounded := next(filter(_ROUNDED.fullmatch, row), None):
            raise InputError(
                f"{path}, row {number}: {rounded} is a number that was rounded. Format its column as text."
            )
        if any(row) and row != header:
            rows[number] = {name: _as_meant(cell) for name, cell in zip(names, row, strict=False) if cell}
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


def _regularity(table: _Table) -> tuple[bool, int]:
    """The right separator gives a header of several short names, which no cell of a lone column looks like."""
    start, header = _header(table)
    names = [cell for cell in header if cell]
    is_plain = all(re.fullmatch(r"[^,;\t|]{1,60}", name) for name in names)
    return is_plain and not any(any(row) for row in table[:start] if len(names) < 3 and start > 2), len(names)


def _as_meant(cell: str) -> str:
    """A spreadsheet adds seconds to a time, and has its own words for yes and no."""
    if time := _WITH_SECONDS.fullmatch(cell):
        return time[1] + (time[2] or "")
    return {"true": "yes", "false": "no"}.get(cell.lower(), cell)
