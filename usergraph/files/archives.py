"""Reading data that may be a corpus: a large file, an archive or a folder."""

import gzip
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from usergraph.files.documents import MOST_BYTES, read_document
from usergraph.schema.errors import InputError
from usergraph.support.secrets import describe_error

MOST_CORPUS_BYTES = 1_000_000_000


def read_data_file(path: Path) -> Any:
    """The parsed data in a YAML, JSON or JSON Lines file, a `.zip` or `.gz` of JSON, or a corpus's folder.

    A folder gives the dialogues of all its `dialogues_*.json`, as in SGD, or tau2's results with their simulations.
    Raises `InputError` if a file is unreadable, invalid or too large.
    """
    folder = path.parent if path.name == "results.json" else path
    if (folder / "simulations").is_dir() and isinstance(results := read_document(folder / "results.json"), dict):
        return results | {"simulations": list(map(read_document, sorted((folder / "simulations").glob("*.json"))))}
    if path.is_dir():
        parts = [read_document(file, MOST_CORPUS_BYTES) for file in sorted(path.glob("dialogues_*.json"))]
        return [item for part in parts for item in (part if isinstance(part, list) else [part])]
    if path.suffix.lower() not in (".zip", ".gz"):
        return read_document(path, MOST_CORPUS_BYTES if path.suffix.lower() in (".json", ".jsonl") else MOST_BYTES)
    try:
        content = _unpack(path)
        if len(content) > MOST_CORPUS_BYTES:
            raise InputError(f"{path} unpacks to more than the limit of {MOST_CORPUS_BYTES // 1_000_000} MB.")
        is_lines = path.stem.lower().endswith(".jsonl")
        return [json.loads(line) for line in content.splitlines() if line.strip()] if is_lines else json.loads(content)
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, ValueError, RuntimeError) as error:
        raise InputError(f"Cannot read {path} as a {path.suffix[1:]} of JSON: {describe_error(error)}") from error


def _unpack(path: Path) -> bytes:
    """The bytes in a `.gz`, or in a zip's largest JSON file, up to one byte more than `MOST_CORPUS_BYTES`.

    The largest file holds the dialogues in every release of MultiWOZ.
    """
    if path.suffix.lower() == ".gz":
        with gzip.open(path) as file:
            return file.read(MOST_CORPUS_BYTES + 1)
    with zipfile.ZipFile(path) as archive:
        member = max((m for m in archive.infolist() if m.filename.endswith(".json")), key=lambda m: m.file_size)
        with archive.open(member) as entry:
            return entry.read(MOST_CORPUS_BYTES + 1)


@contextmanager
def report_format_errors(path: Path, what: str) -> Iterator[None]:
    """Turn a lookup, type, attribute or value error in the block into an `InputError` that says `path` is not `what`.

    It is for readers that do not validate a corpus's structure.
    """
    try:
        yield
    except (KeyError, IndexError, TypeError, AttributeError, ValueError) as error:
        raise InputError(f"{path} is not {what}. {describe_error(error)}") from error
