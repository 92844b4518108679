"""The cells of one sheet of an Excel workbook, as the sheet shows them."""

import warnings
import zipfile
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import to_excel
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from usergraph.files.cell_formats import formatted_number
from usergraph.schema.errors import InputError
from usergraph.schema.lenient import alphanumeric_only
from usergraph.support.console import print_notice

MOST_UNPACKED_BYTES, MOST_COLUMNS = 500_000_000, 1_000
_MOST_DIGITS = 15
_NON_DATA_SHEETS = ("readme", "note", "instruction", "about", "info", "help", "legend", "cover")
# An encrypted workbook is no zip: it comes in the container of the old .xls.
_OLE = bytes.fromhex("d0cf11e0")
_DAMAGED_FILE_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    LookupError,
    SyntaxError,
    TypeError,
    ValueError,
)


class _SheetParser(WorkSheetParser):
    """openpyxl's internal sheet parser, extended to flag formulas that have no stored value.

    Its public readers give either a formula or its value, and merged cells only with the whole sheet in memory.
    """

    def parse_cell(self, element: Any) -> Any:
        """The cell as openpyxl's dict, with `is_uncalculated` added if it is a formula without a stored value."""
        cell = super().parse_cell(element)
        is_uncalculated = cell["value"] is None and element.get("t") != "str" and element.find(FORMULA_TAG) is not None
        return {**cell, "is_uncalculated": True} if is_uncalculated else cell


def read_sheet(path: Path, name: str, most_rows: int, most_bytes: int) -> dict[int, list[str]]:
    """The cells, as displayed, of a sheet's first `most_rows` non-empty rows, by row number from 1.

    Of several sheets, the one called `name` is read, or else the only one that is not notes. Raises `InputError` if
    that leaves a choice, or the workbook is unreadable, damaged or too large.
    """
    try:
        _check_file(path, most_bytes)
        # openpyxl warns of styles and extensions that it drops, which hold no values.
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
            sheet = _choose_sheet(load_workbook(file, read_only=True, keep_links=False).worksheets, name, path)
            with sheet._get_source() as source:
                parser = _SheetParser(source, sheet._shared_strings, data_only=True)
                rows = dict(islice(_sheet_rows(parser, sheet, f"{path}, sheet `{sheet.title}`"), most_rows))
    except _DAMAGED_FILE_ERRORS as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        raise InputError(f"{path} is damaged, or is no Excel workbook. Open it, and save it again as .xlsx.") from error
    _fill_merged(rows, parser.merged_cells.mergeCell if parser.merged_cells else ())
    return rows


def _check_file(path: Path, most_bytes: int) -> None:
    """Raise `InputError` if the workbook is too large, packed or unpacked, or is encrypted or an old `.xls`."""
    if path.stat().st_size > most_bytes:
        raise InputError(f"{path} is larger than the limit of {most_bytes // 1_000_000} MB.")
    with path.open("rb") as file:
        if file.read(len(_OLE)) == _OLE:
            raise InputError(f"{path} has a password, or is an old .xls. Save a copy as .xlsx, without a password.")
        if sum(member.file_size for member in zipfile.ZipFile(file).infolist()) > MOST_UNPACKED_BYTES:
            raise InputError(
                f"{path} unpacks to more than the limit of {MOST_UNPACKED_BYTES // 1_000_000} MB. Save it as CSV."
            )


def _choose_sheet(sheets: list[Any], name: str, path: Path) -> Any:
    """The sheet to read: the only visible one with data, or the one called `name`, or the only one that is not notes.

    `Cabins` matches `cabin`. A choice among several prints a notice. Raises `InputError` if it is ambiguous.
    """
    filled = [sheet for sheet in sheets if sheet.sheet_state == "visible" and _has_cells(sheet)] or sheets[:1]
    if len(filled) == 1:
        return filled[0]
    named = [sheet for sheet in filled if _sheet_key(sheet.title) == _sheet_key(name)]
    named = named or [sheet for sheet in filled if _sheet_key(sheet.title) not in _NON_DATA_SHEETS]
    if len(named) != 1:
        raise InputError(
            f"{path} has several sheets: {_list_titles(filled)}. Name the one to read `{name}`, and no other."
        )
    others = _list_titles([sheet for sheet in filled if sheet is not named[0]])
    print_notice(f"{path}: reading the sheet `{named[0].title}`, and not {others}.")
    return named[0]


def _sheet_key(name: str) -> str:
    """A sheet's name for comparing: its letters and digits in lower case, without a final "s"."""
    return alphanumeric_only(name.lower()).removesuffix("s")


def _list_titles(sheets: list[Any]) -> str:
    """The sheets' titles in backticks, joined by commas."""
    return ", ".join(f"`{sheet.title}`" for sheet in sheets)


def _has_cells(sheet: Any) -> bool:
    """Whether any cell of the sheet has a value."""
    with sheet._get_source() as source:
        rows = WorkSheetParser(source, sheet._shared_strings).parse()
        return any(cell["value"] is not None for _, cells in rows for cell in cells)


def _sheet_rows(parser: _SheetParser, sheet: Any, where: str) -> Iterator[tuple[int, list[str]]]:
    """The number and the displayed cells of each non-empty row. Raises `InputError`, naming the cell, for a bad one."""

    @cache
    def number_format(style: int) -> str:
        """The number format of the cell style with this id, such as `0.00`."""
        return str(ReadOnlyCell(sheet, 1, 1, None, style_id=style).number_format)

    for number, cells in parser.parse():
        texts: dict[int, str] = {}
        for cell in cells:
            try:
                if text := _cell_text(cell, number_format(cell["style_id"] or 0), sheet.parent.epoch):
                    texts[cell["column"]] = text
            except InputError as error:
                raise InputError(f"{where}, cell {get_column_letter(cell['column'])}{number}: {error}") from None
        if texts:
            yield number, [texts.get(column, "") for column in range(1, max(texts) + 1)]


def _cell_text(cell: Any, number_format: str, epoch: Any) -> str:
    """The text that a parsed cell displays, or "" if it is empty.

    Raises `InputError` for an uncalculated formula, a cell beyond `MOST_COLUMNS`, a number of more than 15 digits or an
    impossible date.
    """
    if "is_uncalculated" in cell:
        raise InputError("its formula has no stored value. Open the file in a spreadsheet program, and save it.")
    if (value := cell["value"]) is None:
        return ""
    if cell["column"] > MOST_COLUMNS:
        raise InputError(f"it lies beyond the limit of {MOST_COLUMNS:,} columns.")
    if isinstance(value, str):
        return unescape(value).replace("\r\n", "\n").strip() if "_x" in value else value.strip()
    if isinstance(value, bool):
        return str(value).upper()
    number = to_excel(value, epoch) if cell["data_type"] == "d" else value
    if abs(number) >= 10**_MOST_DIGITS:
        raise InputError(f"a number keeps only {_MOST_DIGITS} digits. Format the column as text, and type it again.")
    try:
        return formatted_number(number, number_format, epoch)
    except OverflowError as error:
        raise InputError(f"{number} is formatted as a date, and is none. Format it as a number.") from error


def _fill_merged(rows: dict[int, list[str]], areas: Any) -> None:
    """Copy each merged area's value into all the cells that it covers, in place.

    A row that has nothing outside the area, such as a title, is left alone.
    """
    numbers = sorted(rows)
    for area in areas:
        start, end = area.min_col - 1, min(area.max_col, MOST_COLUMNS)
        if not (value := "".join(rows.get(area.min_row, [])[start : start + 1])):
            continue
        for number in numbers[bisect_left(numbers, area.min_row) : bisect_right(numbers, area.max_row)]:
            if any((row := rows[number])[:start] + row[end:]):
                row += [""] * (start - len(row))
                row[start:end] = [value] * (end - start)
