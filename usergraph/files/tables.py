"""Reading tables from CSV files and workbooks. Every cell stays as it was typed."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from usergraph.files.documents import MOST_BYTES, read_text
from usergraph.schema.errors import InputError

_WORKBOOKS = (".xlsx", ".xlsm")
_OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")
SPREADSHEETS = (".csv", ".tsv", *_WORKBOOKS, *_OTHER_WORKBOOKS)
TABLES = (*SPREADSHEETS, ".txt")
MOST_ROWS = 1_000_000
_SAMPLE_ROWS = 1_000
_SEPARATORS = ",;\t|"
_CORRUPTED_CELL = re.compile(
    r"(?P<rounded>\d(?:[.,]\d+)?E\+\d\d)|#(?:REF!|DIV/0!|VALUE!|NAME\?|NUM!|NULL!|SPILL!|#{4,})"
)
_NO_BREAK_SPACE = re.compile(r"(?<!\d)[\xa0\u202f]|[\xa0\u202f](?!\d{3})")
_Table = dict[int, list[str]]


def read_table(path: Path, sheet: str | None = None, most_bytes: int = MOST_BYTES) -> dict[int, dict[str, str]]:
    """The rows below the header of a CSV file or a workbook, as `{row number: {heading: cell}}`, without empty cells.

    Rows are numbered as in the file, from 1. A title above the header is skipped, as is a repeated header. Of several
    sheets, `sheet` is preferred: by default, the one named after the file. Raises `InputError` if the table is
    unreadable, too large or malformed.
    """
    # Enough to tell that a table is too long, whatever lies above its header.
    table = _read_cells(path, sheet or path.stem, MOST_ROWS + _SAMPLE_ROWS, most_bytes)
    start, header = _find_header(table)
    if len(table) - sum(number <= start for number in islice(table, _SAMPLE_ROWS - 1)) > MOST_ROWS:
        raise InputError(f"{path} has more than the limit of {MOST_ROWS:,} rows.")
    names = [" ".join(cell.split()) for cell in header]
    if twice := next((name for name, count in Counter(map(str.lower, names)).items() if name and count > 1), None):
        raise InputError(
            f"{path}: the column `{twice}` is there twice. Give each column its own heading, all in one row."
        )
    rows = {}
    for number, row in table.items():
        if number <= start or row == header:
            continue
        if any(map(_CORRUPTED_CELL.fullmatch, row)):
            raise InputError(f"{path}, row {number}: {_describe_corruption(row)}")
        cells = {
            name: cell if cell.isascii() else _NO_BREAK_SPACE.sub(" ", cell)
            for name, cell in zip(names, row, strict=False)
            if cell
        }
        if "" in cells or any(row[len(names) :]):
            fix = (
                "Give each column a heading." if path.suffix.lower() in _WORKBOOKS else "Quote a cell with a separator."
            )
            raise InputError(f"{path}, row {number}: it has more cells than the header. {fix}")
        rows[number] = cells
    return rows


def _read_cells(path: Path, sheet: str, most_rows: int, most_bytes: int) -> _Table:
    """The cells of the first `most_rows` non-empty rows of a CSV file or a sheet, by row number, header included.

    Raises `InputError` if the file is unreadable, invalid or in an unsupported format.
    """
    if path.suffix.lower() in _OTHER_WORKBOOKS:
        raise InputError(f"{path}: {path.suffix} files cannot be read. Save it as .xlsx, or as CSV in UTF-8.")
    if path.suffix.lower() in _WORKBOOKS:
        from usergraph.files.xlsx import read_sheet

        return read_sheet(path, sheet, most_rows, most_bytes)
    text = re.sub(r"(?m)\Asep=.\r?$|^```\w*\r?$", "", read_text(path, most_bytes))
    if control := re.search(r"[\x00\x1b]", text):
        line = text.count("\n", 0, control.start()) + 1
        raise InputError(f"{path}, line {line}: it has a NUL or a colour code. Save it again as plain CSV in UTF-8.")
    try:
        return dict(islice(_csv_rows(text, _detect_separator(text)), most_rows))
    except csv.Error as error:
        raise InputError(
            f"{path} is not valid CSV: a quote is never closed, or a cell is longer than 131,072 characters."
        ) from error


def _detect_separator(text: str) -> str:
    """The CSV separator (comma, semicolon, tab or bar) under which the first rows are the most regular."""
    samples, broken = {}, []
    for mark in _SEPARATORS:
        try:
            samples[mark] = dict(islice(_csv_rows(text, mark), _SAMPLE_ROWS))
        except csv.Error:
            broken.append(mark)
    best = max(samples, key=lambda mark: _regularity(samples[mark]), default=broken[0] if broken else ",")
    header = _find_header(samples.get(best, {}))[1]
    # A single heading that contains separators means that the right separator is one that failed to parse.
    return broken[0] if broken and len(header) == 1 and any(mark in header[0] for mark in _SEPARATORS) else best


def _csv_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The number, from 1, and the stripped cells of each non-empty row. Raises `csv.Error` for an unclosed quote."""
    lines = chain((line[0] for line in re.finditer(r"[^\n]*\n|.+", text)), "\n\n")
    row: list[str] = []
    for number, row in enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True), start=1):
        if any(cells := list(map(str.strip, row))):
            yield number, cells
    # A quote that is left open swallows the rest of the file, and with it the empty lines that were added.
    if row:
        raise csv.Error


def _find_header(table: _Table) -> tuple[int, list[str]]:
    """The number and the cells of the header row, or `(0, [])` for an empty table.

    It is the first row with more than half as many filled cells as the fullest, which skips a title.
    """
    most = max((len(row) - row.count("") for row in table.values()), default=0)
    return next(((number, row) for number, row in table.items() if len(row) - row.count("") > most / 2), (0, []))


def _regularity(table: _Table) -> tuple[bool, bool, int, int]:
    """A sort key for how well a separator split `table`, where higher is better.

    It prefers a header of short plain names, then several columns, then the most rows as long as the header, then the
    earliest header.
    """
    start, header = _find_header(table)
    is_plain = all(re.fullmatch(r"[^,;\t|]{0,60}", name) for name in header)
    return is_plain, len(header) > 1, sum(len(row) == len(header) for n, row in table.items() if n >= start), -start


def _describe_corruption(row: list[str]) -> str:
    """A message about the row's first cell that a spreadsheet rounded or replaced by an error, with the fix."""
    lost = next(filter(None, map(_CORRUPTED_CELL.fullmatch, row)))
    if lost["rounded"]:
        return f"{lost[0]} is a number that was rounded. Format its column as text."
    return f"{lost[0]} is a spreadsheet's error, and no value. Mend the cell, or empty it."
