"""Ontology files, and the databases that they name."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from usergraph.corpora.documents import read_document
from usergraph.corpora.sgd_schemas import is_schema, schema_ontology
from usergraph.corpora.tables import TABLES, read_table
from usergraph.schema.database import Database, Row
from usergraph.schema.errors import InputError
from usergraph.schema.ontology import Domain, Ontology, Slot
from usergraph.schema.written import Text, letters
from usergraph.support.validation import explain, nearest, suggest

_CELL: TypeAdapter[str] = TypeAdapter(Text)


def read_ontology(given: Any) -> tuple[Ontology, Database]:
    """From a file, an `Ontology` or its plain data. A database is looked for beside the file."""
    path = Path(given).expanduser() if isinstance(given, str | PathLike) else None
    data = read_document(path) if path else given
    if is_schema(data):
        data = schema_ontology(data, str(path or "ontology"))
    try:
        ontology = Ontology.model_validate(data or {})
    except ValidationError as error:
        depth = next((len(e["loc"]) for e in error.errors() if e["type"] == "extra_forbidden"), 0)
        keys = (Ontology if depth == 1 else Domain if depth == 3 else Slot).model_fields
        raise InputError(f"{path or 'ontology'}: {explain(error, keys)}") from error
    if not ontology.domains:
        raise InputError(f"{path or 'ontology'} has no `domains`.")
    for name, domain in ontology.domains.items():
        blanks = (
            b.strip().lower() for texts in domain.examples.values() for b in re.findall(r"\{(.*?)\}", " ".join(texts))
        )
        taken = (slot for intent in domain.intents.values() for slot in (*intent.required, *intent.optional))
        if domain.slots and (
            wrong := next((b for b in (*blanks, *domain.booking, *taken) if b not in domain.slots), None)
        ):
            raise InputError(
                f"{path or 'ontology'}: domains.{name} has no slot `{wrong}`. {suggest(wrong, domain.slots)}"
            )
    folder = path.parent if path else Path()
    return ontology, {
        name: read_rows(folder / Path(domain.database).expanduser(), domain)
        for name, domain in ontology.domains.items()
        if domain.database
    }


def read_rows(path: Path, domain: Domain) -> list[Row]:
    records = list(read_table(path).values()) if path.suffix.lower() in TABLES else read_document(path)
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise InputError(f"{path} should be a CSV table, or a list of records in JSON or YAML.")
    spelt = {letters(name): name for name in domain.slots}
    rows = [{spelt.get(letters(key), key): cell for key, cell in row.items()} for row in map(_row, records) if row]
    if not rows:
        raise InputError(f"{path} has no rows.")
    # What a row does not say counts against no wish, so a row of units or totals would match them all.
    for row in rows if path.suffix.lower() in TABLES and len(max(rows, key=len)) > 2 else ():
        if len(row) == 1 or next(iter(row.values())).lower() in ("total", "totals", "sum"):
            raise InputError(f"{path}: the row `{', '.join(row.values())}` looks like a note or a total. Remove it.")
    columns = {column for row in rows for column in row}
    for column in sorted(columns - domain.slots.keys()):
        lacking = domain.slots.keys() - columns
        alike = (
            n
            for n in sorted(lacking)
            if column in domain.slots[n].names or column in (f"{n} number", f"{n} no", f"{n}s")
        )
        if meant := next(alike, None) or nearest(column, lacking, 0.75):
            raise InputError(
                f"{path}: the column `{column}` is no slot. Did you mean `{meant}`? If not, list it as one."
            )
    listed = {value.lower() for slot in domain.slots.values() for value in slot.values}
    if columns.isdisjoint(domain.slots) and (columns & listed or any(not re.search(r"[^\W\d]", c) for c in columns)):
        raise InputError(f"{path}: the first row should name the columns, after the slots: {', '.join(domain.slots)}.")
    return rows


def _row(record: dict[Any, Any]) -> Row:
    """An empty cell is not known. A nested one can be no slot's value."""
    plain = {key: value for key, value in record.items() if isinstance(value, str | int | float) and str(value).strip()}
    return {" ".join(str(key).lower().split()): _CELL.validate_python(value) for key, value in plain.items()}
