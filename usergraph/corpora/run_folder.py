"""Reading a run folder."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from usergraph.corpora.database_file import whole_record
from usergraph.corpora.documents import read_text
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.errors import InputError

FORMAT_VERSION = 2
RECORD, DIALOGUES, SUMMARY = "run.json", "dialogues.jsonl", "summary.json"

Key = tuple[str, int]


def read_record(folder: Path) -> dict[str, Any]:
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
    return whole_record(record, folder)


def scan_dialogues(folder: Path) -> Iterator[tuple[int, Dialogue]]:
    """Every stored line, with its offset. A last line that a crash cut short is not one."""
    path = folder / DIALOGUES
    if not path.exists():
        return
    offset = 0
    with path.open("rb") as file:
        for number, line in enumerate(file, start=1):
            try:
                if line.strip():
                    yield offset, Dialogue.model_validate_json(line)
            except ValidationError as error:
                if line.endswith(b"\n"):
                    raise InputError(
                        f"{path}, line {number}, is damaged. Delete it, and that dialogue runs again."
                    ) from error
            offset += len(line)


def read_dialogues(folder: Path) -> Iterator[Dialogue]:
    """The last line for each goal and trial, one at a time, in the order of their ids."""
    offsets = {(dialogue.id, dialogue.trial): offset for offset, dialogue in scan_dialogues(folder)}
    if offsets:
        with (folder / DIALOGUES).open("rb") as file:
            for key in sorted(offsets, key=natural_order):
                file.seek(offsets[key])
                yield Dialogue.model_validate_json(file.readline())


def natural_order(key: Key) -> tuple[str, int]:
    """`goal-2` before `goal-10`."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), key[0]), key[1]
