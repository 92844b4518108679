"""Goals from a spreadsheet: one a row, with one task."""

import json
import re
from pathlib import Path
from typing import Any
from unicodedata import normalize

from usergraph.files.cells import DASHES, as_yes_or_no, missing_marks
from usergraph.files.tables import read_table
from usergraph.schema.errors import InputError
from usergraph.schema.expect import Expect
from usergraph.support.console import notice
from usergraph.support.validation import nearest

_OF_TASK = ("domain", "intent", "requests", "constraints", "fallback", "booking_fallback", "booking", "changed_from")
_GROUPS = (*_OF_TASK[3:], "facts", "variables")
_OF_GOAL: tuple[str, ...]
_OF_GOAL = ("id", "description", "persona", "opening", "history", "withhold", "language", "tags", "environment")
_OF_GOAL += ("script", "carry_on", "behaviours", "rules")
_COLUMNS = (*_OF_GOAL, *_OF_TASK, *_GROUPS[-2:], *Expect.model_fields)
_LISTS = {"requests": "[;,|\n]", "criteria": "\n", "history": "\n", "says": "[;|\n]", "never_says": "[;|\n]"}
_LISTS |= dict.fromkeys(("tool_calls", "forbidden_tools", "allowed_tools", "withhold", "tags"), "[;,|\n]")
_LISTS |= dict.fromkeys(("state_after", "assertions", "user_tool_calls", "stand_ins"), "[;,|\n]")
_LISTS |= {"script": "\n"} | dict.fromkeys(("order", "behaviours", "rules"), "[;,|\n]")
_FLAGS = ("carry_on", "backed", "shared")
_KEYWORDS = (*_FLAGS, "domain", "intent", "outcome", "requests", "withhold", "tags", "behaviours", "rules")
_HEADING = re.compile(
    rf"({'|'.join(g.removesuffix('s').replace('_', '[ _-]') for g in _GROUPS)})s?(?:[ .:_/]+(.+))?", re.I
)


def read_goal_table(path: Path) -> dict[str, Any]:
    """Each goal's plain data, by its place in the file."""
    rows = read_table(path, "goals")
    headings = dict.fromkeys(heading for row in rows.values() for heading in row)
    columns = {h: _column(h, f"{path}, header") for h in headings if not re.fullmatch("(?i)(note|remark|comment)s?", h)}
    for heading, (key, slot) in columns.items():
        marks = _marks(key, [row[heading] for row in rows.values() if heading in row])
        if slot and "NA" in marks:
            notice(
                f"{path}: `NA` under `{heading}` is taken as no value. If it is one, write `{slot}=NA` under `{key}`."
            )
        for row in rows.values():
            if row.get(heading) in marks:
                del row[heading]
    return {f"row {number}": _goal(row, columns, f"{path}, row {number}") for number, row in rows.items() if row}


def _marks(key: str, cells: list[str]) -> frozenset[str]:
    """The cells that mean "no value". A bot may well be sent `null`, or be forbidden to say `NaN`."""
    return frozenset() if key == "variables" else DASHES if key == "never_says" else missing_marks(cells)


def _goal(row: dict[str, str], columns: dict[str, tuple[str, str]], place: str) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    for heading, cell in row.items():
        if heading not in columns:
            continue
        key, slot = columns[heading]
        if key not in _GROUPS:
            keys[key] = _value(key, cell, place)
            continue
        for name, value in [(slot, cell)] if slot else _pairs(cell, f"{place}, column `{heading}`"):
            if name.lower() in map(str.lower, keys.setdefault(key, {})):
                raise InputError(f"{place}: `{key}.{name}` is given twice.")
            keys[key][name] = value
    task = {key: keys.pop(key) for key in _OF_TASK if key in keys}
    expect = {key: keys.pop(key) for key in Expect.model_fields if key in keys}
    return keys | {"tasks": [task] if task else None, "expect": expect or None}


def _column(heading: str, place: str) -> tuple[str, str]:
    if group := _HEADING.fullmatch(heading):
        key = re.sub("[ -]", "_", group[1].lower())
        return key if key in _GROUPS else f"{key}s", group[2] or ""
    key = re.sub(r"^expect[ .:_]+", "", heading.lower()).replace(" ", "_").replace("-", "_")
    if key in _COLUMNS or f"{key}s" in _COLUMNS:
        return key if key in _COLUMNS else f"{key}s", ""
    first, dot, slot = key.partition(".")
    right = nearest(first, _COLUMNS, 0.75)
    advice = (
        f"Did you mean `{right}{dot}{slot}`?" if right else f"A slot's is like `constraints.{key}` or `booking.{key}`."
    )
    raise InputError(f"{place}: unknown column `{heading}`. {advice}")


def _pairs(cell: str, place: str) -> list[tuple[str, str]]:
    """`size=large; time: 12:15`. A comma parts two pairs only where a name and its sign follow."""
    parts = re.split(r"[;|\n]|,(?= *[^\W\d][\w ]*[=:])", cell.strip("{}"))
    matches = [re.fullmatch(r"([^=:]+)[=:](.+)", part.strip()) for part in parts if part.strip()]
    if not all(matches):
        raise InputError(f"{place}: write pairs such as `size=large; day=friday`.")
    return [(match[1].strip(" \"'"), match[2].strip().strip('"')) for match in matches if match]


def _value(key: str, cell: str, place: str) -> Any:
    # A keyword or a name is the same in full-width letters.
    if key in _KEYWORDS and re.search("[\uff01-\uff5e]", cell):
        cell = normalize("NFKC", cell)
    if key == "never_says" and "," in cell and not cell.startswith("[") and not re.search(_LISTS[key], cell):
        notice(f"{place}: `never_says` is taken as one phrase, commas and all. Put semicolons between several.")
    if key in _FLAGS:
        return as_yes_or_no(cell)
    if key not in (*_LISTS, "state", "environment") or not cell.startswith(("[", "{")):
        return list(filter(None, map(str.strip, re.split(_LISTS[key], cell)))) if key in _LISTS else cell
    try:
        return json.loads(cell)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place}: `{key}` begins like JSON, and is not.") from error
