"""Goals from a spreadsheet: one a row, with one task."""

import json
import re
from pathlib import Path
from typing import Any
from unicodedata import normalize

from usergraph.files.cells import DASHES, as_yes_or_no, no_value_marks
from usergraph.files.tables import read_table
from usergraph.schema.errors import InputError
from usergraph.schema.expect import Expect
from usergraph.support.console import print_notice
from usergraph.support.validation import closest_name

_TASK_KEYS = ("domain", "intent", "requests", "constraints", "fallback", "booking_fallback", "booking", "changed_from")
_MAPPING_KEYS = (*_TASK_KEYS[3:], "facts", "variables")
_GOAL_KEYS: tuple[str, ...]
_GOAL_KEYS = ("id", "description", "persona", "opening", "history", "withhold", "language", "tags", "environment")
_GOAL_KEYS += ("script", "carry_on", "behaviours", "rules")
_COLUMNS = (*_GOAL_KEYS, *_TASK_KEYS, *_MAPPING_KEYS[-2:], *Expect.model_fields)
_LIST_SEPARATORS = {"requests": "[;,|\n]", "criteria": "\n", "history": "\n", "says": "[;|\n]", "never_says": "[;|\n]"}
_LIST_SEPARATORS |= dict.fromkeys(("tool_calls", "forbidden_tools", "allowed_tools", "withhold", "tags"), "[;,|\n]")
_LIST_SEPARATORS |= dict.fromkeys(("state_after", "assertions", "user_tool_calls", "stand_ins"), "[;,|\n]")
_LIST_SEPARATORS |= {"script": "\n"} | dict.fromkeys(("order", "behaviours", "rules"), "[;,|\n]")
_FLAGS = ("carry_on", "backed", "shared")
_KEYWORDS = (*_FLAGS, "domain", "intent", "outcome", "requests", "withhold", "tags", "behaviours", "rules")
_HEADING = re.compile(
    rf"({'|'.join(g.removesuffix('s').replace('_', '[ _-]') for g in _MAPPING_KEYS)})s?(?:[ .:_/]+(.+))?", re.I
)


def read_goal_table(path: Path) -> dict[str, Any]:
    """The unvalidated data of each goal in a spreadsheet, keyed by its place, such as "row 2".

    Columns of notes and cells that mean "no value" are dropped. Raises `InputError` for an unknown column or a
    malformed cell.
    """
    rows = read_table(path, "goals")
    headings = dict.fromkeys(heading for row in rows.values() for heading in row)
    columns = {
        h: _parse_heading(h, f"{path}, header") for h in headings if not re.fullmatch("(?i)(note|remark|comment)s?", h)
    }
    for heading, (key, slot) in columns.items():
        marks = _no_value_marks(key, [row[heading] for row in rows.values() if heading in row])
        if slot and "NA" in marks:
            print_notice(
                f"{path}: `NA` under `{heading}` is taken as no value. If it is one, write `{slot}=NA` under `{key}`."
            )
        for row in rows.values():
            if row.get(heading) in marks:
                del row[heading]
    return {
        f"row {number}": _goal_from_row(row, columns, f"{path}, row {number}") for number, row in rows.items() if row
    }


def _no_value_marks(key: str, cells: list[str]) -> frozenset[str]:
    """The cell texts that mean "no value" in the column `key`.

    `variables` has none and `never_says` only dashes, since a bot may be sent `null`, or be forbidden to say `NaN`.
    """
    return frozenset() if key == "variables" else DASHES if key == "never_says" else no_value_marks(cells)


def _goal_from_row(row: dict[str, str], columns: dict[str, tuple[str, str]], place: str) -> dict[str, Any]:
    """One row as a goal's plain data, with at most one task. Raises `InputError` for a bad cell or a repeated slot.

    `columns` has each heading's (key, slot), from `_parse_heading`. A cell under any other heading is ignored.
    """
    keys: dict[str, Any] = {}
    for heading, cell in row.items():
        if heading not in columns:
            continue
        key, slot = columns[heading]
        if key not in _MAPPING_KEYS:
            keys[key] = _parse_cell(key, cell, place)
            continue
        for name, value in [(slot, cell)] if slot else _parse_pairs(cell, f"{place}, column `{heading}`"):
            if name.lower() in map(str.lower, keys.setdefault(key, {})):
                raise InputError(f"{place}: `{key}.{name}` is given twice.")
            keys[key][name] = value
    task = {key: keys.pop(key) for key in _TASK_KEYS if key in keys}
    expect = {key: keys.pop(key) for key in Expect.model_fields if key in keys}
    return keys | {"tasks": [task] if task else None, "expect": expect or None}


def _parse_heading(heading: str, place: str) -> tuple[str, str]:
    """The key and the slot, or "", that a heading names: `booking.day` gives `("booking", "day")`.

    Raises `InputError` for an unknown heading.
    """
    if group := _HEADING.fullmatch(heading):
        key = re.sub("[ -]", "_", group[1].lower())
        return key if key in _MAPPING_KEYS else f"{key}s", group[2] or ""
    key = re.sub(r"^expect[ .:_]+", "", heading.lower()).replace(" ", "_").replace("-", "_")
    if key in _COLUMNS or f"{key}s" in _COLUMNS:
        return key if key in _COLUMNS else f"{key}s", ""
    first, dot, slot = key.partition(".")
    right = closest_name(first, _COLUMNS, 0.75)
    advice = (
        f"Did you mean `{right}{dot}{slot}`?" if right else f"A slot's is like `constraints.{key}` or `booking.{key}`."
    )
    raise InputError(f"{place}: unknown column `{heading}`. {advice}")


def _parse_pairs(cell: str, place: str) -> list[tuple[str, str]]:
    """The (name, value) pairs in a cell such as `size=large; time: 12:15`. Raises `InputError` if a part is no pair.

    A comma separates two pairs only where a name and `=` or `:` follow it.
    """
    parts = re.split(r"[;|\n]|,(?= *[^\W\d][\w ]*[=:])", cell.strip("{}"))
    matches = [re.fullmatch(r"([^=:]+)[=:](.+)", part.strip()) for part in parts if part.strip()]
    if not all(matches):
        raise InputError(f"{place}: write pairs such as `size=large; day=friday`.")
    return [(match[1].strip(" \"'"), match[2].strip().strip('"')) for match in matches if match]


def _parse_cell(key: str, cell: str, place: str) -> Any:
    """A cell's value for the column `key`: `as_yes_or_no` of a flag, a split list, parsed JSON, or else its text.

    JSON is parsed only for a list, `state` or `environment`, in a cell that starts with `[` or `{`, and raises
    `InputError` if it is invalid. Prints a notice if `never_says` is taken as one phrase despite its commas.
    """
    # A keyword or a name is the same in full-width letters.
    if key in _KEYWORDS and re.search("[\uff01-\uff5e]", cell):
        cell = normalize("NFKC", cell)
    if key == "never_says" and "," in cell and not cell.startswith("[") and not re.search(_LIST_SEPARATORS[key], cell):
        print_notice(f"{place}: `never_says` is taken as one phrase, commas and all. Put semicolons between several.")
    if key in _FLAGS:
        return as_yes_or_no(cell)
    if key not in (*_LIST_SEPARATORS, "state", "environment") or not cell.startswith(("[", "{")):
        return (
            list(filter(None, map(str.strip, re.split(_LIST_SEPARATORS[key], cell))))
            if key in _LIST_SEPARATORS
            else cell
        )
    try:
        return json.loads(cell)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place}: `{key}` begins like JSON, and is not.") from error
