"""Ontology files, and the databases that they name."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from usergraph.corpora.sgd_schemas import is_sgd_schema, schema_ontology
from usergraph.files.cells import NO_VALUE, no_value_marks
from usergraph.files.documents import MOST_BYTES, read_document
from usergraph.files.tables import MOST_ROWS, TABLES, read_table
from usergraph.schema.database import Database, Row
from usergraph.schema.errors import InputError
from usergraph.schema.lenient import Text, alphanumeric_only
from usergraph.schema.ontology import Domain, Intent, Ontology, Slot
from usergraph.support.validation import closest_name, explain_validation_error, suggest_name

MOST_DATABASE_BYTES = 250_000_000
_CELL: TypeAdapter[str] = TypeAdapter(Text)


def read_ontology(given: Any) -> tuple[Ontology, Database]:
    """The ontology and the rows of the databases that it names, from a path, an `Ontology` or its plain data.

    An SGD schema is accepted too. A database's path is relative to the file. Raises `InputError` if either is invalid.
    """
    path = Path(given).expanduser() if isinstance(given, str | PathLike) else None
    return ontology_from(read_document(path) if path else given, path)


def ontology_from(data: Any, path: Path | None) -> tuple[Ontology, Database]:
    """The ontology and its databases' rows by domain, from `data` that was read from `path`, or from no file (None).

    The databases are read now, relative to the folder of `path` or else the working directory. Raises `InputError` if
    anything is invalid, or there are no domains.
    """
    if is_sgd_schema(data):
        data = schema_ontology(data, str(path or "ontology"))
    try:
        ontology = Ontology.model_validate(data or {})
    except ValidationError as error:
        place = next((e["loc"] for e in error.errors() if e["type"] == "extra_forbidden"), ())
        inner = Intent if place[2:3] == ("intents",) else Slot
        keys = (Ontology if len(place) == 1 else Domain if len(place) == 3 else inner).model_fields
        raise InputError(f"{path or 'ontology'}: {explain_validation_error(error, keys)}") from error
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
                f"{path or 'ontology'}: domains.{name} has no slot `{wrong}`. {suggest_name(wrong, domain.slots)}"
            )
    folder = path.parent if path else Path()
    return ontology, {
        name: read_rows(folder / Path(domain.database).expanduser(), domain, name)
        for name, domain in ontology.domains.items()
        if domain.database
    }


def database_files(path: str) -> list[Path]:
    """The paths of the databases that an ontology file names, without reading them. Any other file gives none."""
    try:
        domains = Ontology.model_validate(read_document(file := Path(path).expanduser())).domains
    except (InputError, ValidationError):
        return []
    return [file.parent / Path(domain.database).expanduser() for domain in domains.values() if domain.database]


def read_rows(path: Path, domain: Domain, sheet: str | None = None) -> list[Row]:
    """The rows of a domain's database file, keyed by slot, without the cells that mean "no value".

    A column that is no slot is kept, under its heading in lower case. `sheet` is the one to read, if there are several.
    Raises `InputError` if there are no rows, a row looks like a note or a total, a column looks like a misspelt slot,
    or the header is missing.
    """
    is_table = path.suffix.lower() in TABLES
    records = list(read_table(path, sheet, MOST_DATABASE_BYTES).values()) if is_table else _read_records(path)
    spelt = {alphanumeric_only(name): name for name in domain.slots}
    headings = {heading: " ".join(heading.lower().split()) for heading in set().union(*records)}
    slots = {heading: spelt.get(alphanumeric_only(name), name) for heading, name in headings.items()}
    rows = [{slots[heading]: cell for heading, cell in record.items()} for record in records if record]
    # A missing cell fails no constraint, so a row of units or totals would match every search.
    for row in rows if is_table and max(map(len, rows), default=0) > 2 else ():
        if len(row) == 1 or next(iter(row.values())).lower() in ("total", "totals", "sum"):
            raise InputError(f"{path}: the row `{', '.join(row.values())}` looks like a note or a total. Remove it.")
    columns = set(slots.values())
    if not (rows := _drop_no_value_cells(rows, domain)):
        raise InputError(f"{path} has no rows.")
    for column in sorted(columns - domain.slots.keys()):
        lacking = domain.slots.keys() - columns
        alike = (
            n
            for n in sorted(lacking)
            if column in domain.slots[n].names or column in (f"{n} number", f"{n} no", f"{n}s")
        )
        if meant := next(alike, None) or closest_name(column, lacking, 0.75):
            raise InputError(
                f"{path}: the column `{column}` is no slot. Did you mean `{meant}`? If not, list it as one."
            )
    listed = {value.lower() for slot in domain.slots.values() for value in slot.values}
    if columns.isdisjoint(domain.slots) and (columns & listed or any(not re.search(r"[^\W\d]", c) for c in columns)):
        raise InputError(f"{path}: the first row should name the columns, after the slots: {', '.join(domain.slots)}.")
    return rows


def _read_records(path: Path) -> list[Row]:
    """The rows in a JSON or YAML list of records. Raises `InputError` if it is no such list, or is too long."""
    records = read_document(path, MOST_DATABASE_BYTES if path.suffix.lower() in (".json", ".jsonl") else MOST_BYTES)
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise InputError(f"{path} should be a table in CSV or .xlsx, or a list of records in JSON or YAML.")
    if len(records) > MOST_ROWS:
        raise InputError(f"{path} has more than the limit of {MOST_ROWS:,} rows.")
    return list(map(_row_from_record, records))


def _drop_no_value_cells(rows: list[Row], domain: Domain) -> list[Row]:
    """The rows that are not empty after their "no value" cells have been deleted, in place.

    A mark such as `NA` is kept if the ontology lists it among the slot's values.
    """
    marked = [row for row in rows if not NO_VALUE.isdisjoint(row.values())]
    for column in {column for row in marked for column, cell in row.items() if cell in NO_VALUE}:
        listed = domain.slots[column].values if column in domain.slots else []
        marks = no_value_marks(row.get(column, "") for row in rows).difference(listed)
        for row in marked:
            if row.get(column) in marks:
                del row[column]
    return list(filter(None, rows))


def _row_from_record(record: dict[Any, Any]) -> Row:
    """A record with its keys and values as text. Empty and nested values are dropped, as they are no slot's value."""
    plain = {key: value for key, value in record.items() if isinstance(value, str | int | float) and str(value).strip()}
    return {str(key): _CELL.validate_python(value) for key, value in plain.items()}
