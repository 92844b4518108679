"""Reading a worksheet file: YAML, JSON, or a table with a row for each worksheet, field and value."""

import re
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from usergraph.agents.worksheet.declaration import Base, Declaration, Field, Worksheet
from usergraph.files.cells import NO_VALUE, as_yes_or_no
from usergraph.files.documents import read_document
from usergraph.files.tables import TABLES, read_table
from usergraph.schema.errors import InputError
from usergraph.support.validation import explain_validation_error, suggest_name

_FIELD_COLUMNS = ("type", "description", "question", "required", "dont_ask", "confirm", "predicate", "action", "phrase")
_LISTS = ("values", "examples", "names")
_COLUMN_ALIASES = {
    "enum_values": "values",
    "confirmation": "confirm",
    "actions": "action",
    "ws_actions": "ws_action",
    "form_name": "ws_name",
    "worksheet": "ws_name",
}
_COLUMNS = {
    *_FIELD_COLUMNS,
    *_LISTS,
    *_COLUMN_ALIASES,
    "ws_name",
    "ws_predicate",
    "ws_action",
    "kind",
    "name",
    "file",
    "table",
}
_NOTES = ("note", "notes", "remark", "remarks", "comment", "comments")
_VALUE_SEPARATOR = re.compile(r"\s*[;|\n]\s*|,\s+")


def read_declaration(path: Path) -> Declaration:
    """The validated contents of a worksheet file. Raises `InputError` if it cannot be read or is invalid."""
    data = _from_table(path) if path.suffix.lower() in TABLES else read_document(path)
    if not isinstance(data, dict):
        raise InputError(f"{path} should hold `worksheets:`, and under it each worksheet by its name.")
    try:
        return Declaration.model_validate(data)
    except ValidationError as error:
        place = next((e["loc"] for e in error.errors() if e["type"] == "extra_forbidden"), ("",))
        owner: Any = Base if place[0] == "knowledge" else {3: Worksheet, 5: Field}.get(len(place), Declaration)
        raise InputError(f"{path}: {explain_validation_error(error, owner.model_fields)}") from error


def _from_table(path: Path) -> dict[str, Any]:
    """The `worksheets` and `knowledge` that a table declares, in the shape of a YAML file's.

    Raises `InputError` for an unknown column, a name declared twice, a misplaced row, or a table without worksheets.
    """
    sheets: dict[str, Any] = {}
    bases: dict[str, Any] = {}
    sheet: dict[str, Any] | None = None
    field: dict[str, Any] | None = None
    for number, cells in read_table(path, "worksheets").items():
        row, where = {_column_key(heading, path): cell for heading, cell in cells.items()}, f"{path}, row {number}"
        row = {key: cell for key, cell in row.items() if key not in _NOTES}
        # Alone in its row, `n/a` is one more of a field's values.
        if row.keys() != {"values"}:
            row = {key: cell for key, cell in row.items() if cell not in NO_VALUE}
        if not row:
            continue
        row |= {key: as_yes_or_no(row[key]) for key in ("required", "dont_ask", "confirm") if key in row}
        if name := row.pop("ws_name", "").lower():
            is_base = "file" in row or "kb" in (row.get("kind", "").lower(), row.get("type", "").lower())
            if name in bases or (name in sheets and sheets[name] is not sheet):
                raise InputError(f"{where}: `{name}` is declared twice.")
            if is_base:
                sheet, field, bases[name] = None, None, {key: row.get(key) for key in ("file", "table")}
                continue
            sheet = sheets.setdefault(name, {"fields": {}})
            if not ("name" in row and "type" in row and row["type"].lower() not in ("ws", "worksheet", "task")):
                sheet |= {key: row.pop(key) for key in ("description", "confirm") if key in row}
                field, row = None, {key: cell for key, cell in row.items() if key.startswith("ws_")}
        if sheet is None:
            raise InputError(f"{where}: it belongs to no worksheet. Start one with a row that has a `WS Name`.")
        sheet |= {key: row.pop(f"ws_{key}") for key in ("predicate", "action") if f"ws_{key}" in row}
        if name := row.get("name", "").lower():
            if name in sheet["fields"]:
                raise InputError(f"{where}: the field `{name}` is declared twice.")
            field = sheet["fields"][name] = {key: row[key] for key in _FIELD_COLUMNS if key in row}
            field |= {"dont_ask": "yes"} if row.get("kind", "").lower() == "internal" else {}
        elif row and (field is None or row.keys() - set(_LISTS)):
            raise InputError(f"{where}: a field needs a `Name`. Only further values may go in a row without one.")
        if field is not None:
            field |= {key: [*field.get(key, []), *_VALUE_SEPARATOR.split(row[key])] for key in _LISTS if key in row}
    if not sheets:
        raise InputError(f"{path} has no worksheet. Start one with a row that has a `WS Name`.")
    return {"worksheets": sheets, "knowledge": bases}


def _column_key(heading: str, path: Path) -> str:
    """The canonical key of a column's heading. Raises `InputError` if the heading is unknown."""
    key = "_".join(re.findall(r"[^\W_]+", re.sub("['\N{RIGHT SINGLE QUOTATION MARK}]", "", heading.lower())))
    if key not in (*_COLUMNS, *_NOTES):
        raise InputError(f"{path}: unknown column `{heading}`. {suggest_name(key, _COLUMNS)}")
    return _COLUMN_ALIASES.get(key, key)
