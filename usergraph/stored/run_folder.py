"""Reading a run folder's record and dialogues."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ValidationError

from usergraph.files.documents import read_text
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.errors import InputError
from usergraph.stored.database_file import rejoined_record

FORMAT_VERSION = 2
RECORD, DIALOGUES, SUMMARY = "run.json", "dialogues.jsonl", "summary.json"

Key = tuple[str, int]
Record = TypeVar("Record", bound=BaseModel)


def read_record(folder: Path, *, with_database: bool = True) -> dict[str, Any]:
    """The contents of `run.json`. Unless `with_database`, a large database stays packed in its own file.

    Raises InputError if the folder has none, or one that is damaged or in a newer format.
    """
    path = folder / RECORD
    if not path.is_file():
        raise InputError(f"{folder} is not a run folder: it has no {RECORD}.")
    try:
        record: dict[str, Any] = json.loads(read_text(path))
        is_newer = record["format_version"] > FORMAT_VERSION
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged, or is not usergraph's.") from error
    if is_newer:
        raise InputError(f"{folder} was written by a newer usergraph (format {record['format_version']}). Upgrade.")
    return rejoined_record(record, folder) if with_database else record


def scan_dialogues(folder: Path) -> Iterator[tuple[int, Dialogue]]:
    """Each stored dialogue with its line's byte offset, in the file's order, even if a later line replaces it.

    A last line that a crash cut short is skipped. Any other damaged line raises `InputError`.
    """
    return _parse_lines(folder, Dialogue)


class _DialogueKey(BaseModel):
    """The fields of a stored dialogue that identify it, which are far quicker to read than all of it."""

    id: str
    trial: int = 0

    @classmethod
    def model_validate_json(cls, json_data: str | bytes | bytearray, **options: Any) -> Self:
        """The id and trial in a stored line, even in one that only `Dialogue` can read, being too deep for pydantic."""
        try:
            return super().model_validate_json(json_data, **options)
        except ValidationError:
            return cls.model_validate(Dialogue.model_validate_json(json_data), from_attributes=True)


def _parse_lines(folder: Path, record: type[Record]) -> Iterator[tuple[int, Record]]:
    """Each line of `dialogues.jsonl` as its byte offset and a `record`. Nothing if the file is missing.

    Blank lines and an unfinished last one are skipped. Any other damaged line raises `InputError`.
    """
    path = folder / DIALOGUES
    if not path.exists():
        return
    offset = 0
    with path.open("rb") as file:
        for number, line in enumerate(file, start=1):
            try:
                if line.strip():
                    yield offset, record.model_validate_json(line)
            except ValidationError as error:
                if line.endswith(b"\n"):
                    raise _damaged_line_error(path, number) from error
            offset += len(line)


def read_dialogues(folder: Path) -> Iterator[Dialogue]:
    """The last stored dialogue for each goal and trial, in `natural_order`. A damaged line raises `InputError`."""
    offsets = {(line.id, line.trial): offset for offset, line in _parse_lines(folder, _DialogueKey)}
    if offsets:
        with (folder / DIALOGUES).open("rb") as file:
            for key in sorted(offsets, key=natural_order):
                file.seek(offsets[key])
                try:
                    yield Dialogue.model_validate_json(file.readline())
                except ValidationError as error:
                    file.seek(0)
                    raise _damaged_line_error(folder / DIALOGUES, file.read(offsets[key]).count(b"\n") + 1) from error


def _damaged_line_error(path: Path, line: int) -> InputError:
    """The error to raise for a line of the dialogues' file that cannot be parsed."""
    return InputError(f"{path}, line {line}, is damaged. Delete it, and that dialogue runs again.")


def natural_order(key: Key) -> tuple[str, int]:
    """A sort key for a goal's id and trial that compares digits as numbers, so `goal-2` comes before `goal-10`."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), key[0]), key[1]
