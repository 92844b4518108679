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
_FILE_SIGNATURE = b'{"written_by": "usergraph"'


def split_record(record: dict[str, Any]) -> tuple[dict[str, Any], bytes | None]:
    """What goes into `run.json`, and the gzipped database and ontology for the file beside it. Nothing is written.

    In the first, `database` is that file's name and hash, and each slot keeps 100 values at most. A database of up to
    10,000 cells, or one already split off, leaves the record as it is, and the second item is then None.
    """
    database = record.get("database", {})
    if isinstance(database, str) or sum(len(row) for rows in database.values() for row in rows) <= _MOST_CELLS:
        return record, None
    content = json.dumps({"written_by": "usergraph", "ontology": record["ontology"], "database": database})
    packed = gzip.compress(content.encode(), 3, mtime=0)
    # The reference is a string, so that an older release cannot mistake it for an empty database.
    return record | {
        "ontology": _with_truncated_values(record["ontology"]),
        "database": _file_reference(packed),
    }, packed


def rejoined_record(record: dict[str, Any], folder: Path) -> dict[str, Any]:
    """The record with the database and full ontology that `split_record` moved out, read back from `folder`.

    It is returned unchanged if it was not split, or if that file is missing or has another hash. Only scoring needs the
    database, so this is not an error here.
    """
    if not isinstance(record.get("database"), str):
        return record
    try:
        packed = (folder / DATABASE).read_bytes()
    except OSError:
        return record
    if _file_reference(packed) != record["database"]:
        return record
    content = json.loads(gzip.decompress(packed))
    return record | {"ontology": content["ontology"], "database": content["database"]}


def stored_database(record: Mapping[str, Any], folder: Path) -> Database:
    """The database in a record that `rejoined_record` has returned, or {} if it has none. No file is read.

    Raises `InputError` if the record still has only the reference to the file in `folder`.
    """
    database: Database | str = record.get("database", {})
    if isinstance(database, str):
        fault = "is damaged, or is another run's" if (folder / DATABASE).exists() else "is missing"
        raise InputError(
            f"{folder / DATABASE} {fault}, and the verdicts rest on it. Put the run's own back, or give --ontology."
        )
    return database


def is_database_file(path: Path) -> bool:
    """Whether `path` is a compressed database that usergraph wrote. False if it is missing or unreadable."""
    try:
        with gzip.open(path) as file:
            return file.read(len(_FILE_SIGNATURE)) == _FILE_SIGNATURE
    except (OSError, EOFError, zlib.error):
        return False


def _file_reference(packed: bytes) -> str:
    """The text that stands for the database in `run.json`: its file's name and the SHA-256 of `packed`."""
    return f"{DATABASE}#sha256={hashlib.sha256(packed).hexdigest()}"


def _with_truncated_values(part: Any) -> Any:
    """A copy of a dumped ontology, or of a part of one, with each list of `values` cut to its first 100."""
    if not isinstance(part, dict):
        return part
    return {
        key: value[:_VALUES_SHOWN] if key == "values" and isinstance(value, list) else _with_truncated_values(value)
        for key, value in part.items()
    }
