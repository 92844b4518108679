"""A large database, kept in a compressed file beside `run.json`, with the ontology that lists its values."""

import gzip
import hashlib
import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from usergraph.schema.database import Database
from usergraph.schema.errors import InputError

DATABASE = "database.json.gz"
_MOST_CELLS = 10_000
_VALUES_SHOWN = 100
_OPENING = b'{"written_by": "usergraph"'


def split_record(record: dict[str, Any]) -> tuple[dict[str, Any], bytes | None]:
    """What goes into `run.json`, and what into the file beside it, or None if the database is small."""
    database = record.get("database", {})
    if isinstance(database, str) or sum(len(row) for rows in database.values() for row in rows) <= _MOST_CELLS:
        return record, None
    content = json.dumps({"written_by": "usergraph", "ontology": record["ontology"], "database": database})
    packed = gzip.compress(content.encode(), 3, mtime=0)
    # A text, which a release that knows no such file cannot take for a database without rows.
    return record | {"ontology": _shortened(record["ontology"]), "database": _reference(packed)}, packed


def whole_record(record: dict[str, Any], folder: Path) -> dict[str, Any]:
    """The record as it was before it was split. Without its own file it stays split, which only scoring minds."""
    if not isinstance(record.get("database"), str):
        return record
    try:
        packed = (folder / DATABASE).read_bytes()
    except OSError:
        return record
    if _reference(packed) != record["database"]:
        return record
    content = json.loads(gzip.decompress(packed))
    return record | {"ontology": content["ontology"], "database": content["database"]}


def stored_database(record: Mapping[str, Any], folder: Path) -> Database:
    """The database of a whole record. One that is still split is an `InputError`."""
    database: Database | str = record.get("database", {})
    if isinstance(database, str):
        fault = "is damaged, or is another run's" if (folder / DATABASE).exists() else "is missing"
        raise InputError(
            f"{folder / DATABASE} {fault}, and the verdicts rest on it. Put the run's own back, or give --ontology."
        )
    return database


def is_database_file(path: Path) -> bool:
    """Whether usergraph wrote the file."""
    try:
        with gzip.open(path) as file:
            return file.read(len(_OPENING)) == _OPENING
    except (OSError, EOFError, zlib.error):
        return False


def _reference(packed: bytes) -> str:
    return f"{DATABASE}#sha256={hashlib.sha256(packed).hexdigest()}"


def _shortened(part: Any) -> Any:
    if not isinstance(part, dict):
        return part
    return {
        key: value[:_VALUES_SHOWN] if key == "values" and isinstance(value, list) else _shortened(value)
        for key, value in part.items()
    }
