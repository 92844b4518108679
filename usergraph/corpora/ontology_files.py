"""Ontology files, and the databases that they name."""

import csv
import io
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from usergraph.corpora.documents import read_document, read_text
from usergraph.schema.database import Database, Row
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Text
from usergraph.schema.ontology import Domain, Ontology, Slot
from usergraph.support.validation import explain

_CELL: TypeAdapter[str] = TypeAdapter(Text)


def read_ontology(given: Any) -> tuple[Ontology, Database]:
    """From a file, an `Ontology` or its plain data. A database is looked for beside the file."""
    path = Path(given).expanduser() if isinstance(given, str | PathLike) else None
    try:
        ontology = Ontology.model_validate(read_document(path) if path else given)
    except ValidationError as error:
        keys = [*Ontology.model_fields, *Domain.model_fields, *Slot.model_fields]
        raise InputError(f"{path or 'ontology'}: {explain(error, keys)}") from error
    folder = path.parent if path else Path()
    return ontology, {
        name: _read_rows(folder / Path(domain.database).expanduser(), domain)
        for name, domain in ontology.domains.items()
        if domain.database
    }


def _read_rows(path: Path, domain: Domain) -> list[Row]:
    records = _read_table(path) if path.suffix.lower() in (".csv", ".tsv", ".txt") else read_document(path)
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise InputError(f"{path} should be a CSV table, or a list of records in JSON or YAML.")
    rows = [row for record in records if (row := _row(record))]
    if not rows:
        raise InputError(f"{path} has no rows.")
    columns = {column for row in rows for column in row}
    if domain.slots and columns.isdisjoint(domain.slots):
        raise InputError(f"{path}: the first row should name the columns, after the slots: {', '.join(domain.slots)}.")
    return rows


def _row(record: dict[Any, Any]) -> Row:
    """An empty cell is not known. A nested one can be no slot's value."""
    plain = {key: value for key, value in record.items() if isinstance(value, str | int | float) and str(value).strip()}
    return {" ".join(str(key).lower().split()): _CELL.validate_python(value) for key, value in plain.items()}


def _read_table(path: Path) -> list[dict[str, str]]:
    """The separator is the one that gives the most columns. The header is the first row with more than one cell."""
    text = read_text(path).removeprefix("sep=")
    try:
        tables = [
            list(csv.reader(io.StringIO(text, newline=""), delimiter=mark, skipinitialspace=True)) for mark in ",;\t|"
        ]
    except csv.Error as error:
        raise InputError(f"{path} is not valid CSV: {error}.") from error

    def header_of(table: list[list[str]]) -> tuple[int, list[str]]:
        filled = ((n, row) for n, row in enumerate(table) if sum(bool(cell.strip()) for cell in row) > 1)
        return next(filled, (0, table[0] if table else []))

    table = min(
        tables, key=lambda table: (len(header_of(table)[1]) < 2, header_of(table)[0], -len(header_of(table)[1]))
    )
    start, header = header_of(table)
    names = [" ".join(cell.lower().split()) for cell in header]
    if twice := next((name for name in names if name and names.count(name) > 1), None):
        raise InputError(f"{path}: the column `{twice}` is there twice.")
    for number, row in enumerate(table[start + 1 :], start=start + 2):
        if any(cell.strip() for cell in row[len(names) :]):
            raise InputError(f"{path}, row {number}: it has more cells than the header. Quote a cell with a separator.")
    return [{name: cell for name, cell in zip(names, row, strict=False) if name} for row in table[start + 1 :]]
