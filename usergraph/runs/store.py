"""Writing a run: to its folder, so that a crash loses no finished dialogue, or to memory."""

import json
from collections.abc import Iterable, Iterator, Set
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from usergraph.evaluation.metrics.comparison import Results
from usergraph.evaluation.scoring import awaits_reader
from usergraph.inputs.goal_files import format_goals, read_goals
from usergraph.report.files import BEGINNING, REPORT, write_report
from usergraph.runs.record import check_resumable
from usergraph.schema.dialogue import UNFINISHED, Dialogue, was_answered, was_down
from usergraph.schema.errors import InputError, SetupError
from usergraph.schema.goal import Goal
from usergraph.stored.database_file import DATABASE, is_database_file, split_record
from usergraph.stored.run_folder import (
    DIALOGUES,
    RECORD,
    SUMMARY,
    Key,
    natural_order,
    read_dialogues,
    read_record,
    scan_dialogues,
)
from usergraph.support.console import notice
from usergraph.support.files import check_not_input, check_ours, write_whole
from usergraph.support.secrets import hide_in_data

INFERRED, FINDINGS, _LOCK = "inferred-goals.yaml", "findings.json", ".lock"
RUN_FILES = (RECORD, DIALOGUES, SUMMARY, REPORT, INFERRED, FINDINGS, DATABASE)
_MOST_BYTES_IN_MEMORY = 5_000_000


class MemoryStore:
    def __init__(self) -> None:
        self._dialogues: dict[Key, Dialogue] = {}

    def finished(self) -> set[Key]:
        return set()

    def tried(self) -> Set[Key]:
        return set()

    def inferred(self) -> list[Goal]:
        return []

    def keep_inferred(self, goals: list[Goal]) -> None:
        pass

    def begin(self) -> None:
        pass

    def add(self, dialogue: Dialogue) -> None:
        self._dialogues[dialogue.id, dialogue.trial] = dialogue

    def dialogues(self) -> Iterator[Dialogue]:
        return (self._dialogues[key] for key in sorted(self._dialogues, key=natural_order))

    def end(self, summary: dict[str, Any]) -> None:
        pass


class FolderStore:
    """Nothing in the folder changes before `begin`, so a run that cannot start costs an earlier one nothing."""

    def __init__(self, folder: Path, record: dict[str, Any], fresh: bool) -> None:
        self._folder, self._record, self._is_fresh = folder, record, fresh
        self._resuming = not fresh and (folder / RECORD).exists()
        self._ends: dict[Key, bool] = {}
        self._last_line, is_reached, has_judged, has_read = 0, False, False, False
        self._edited: list[str] = []
        self._unanswered: dict[Key, bool] = {}
        self._recent: MemoryStore | None = None
        """All the folder's dialogues, while they are few and this call wrote them. It saves reading them back."""
        self._recent_bytes = 0
        if self._resuming:
            stored = read_record(folder)
            for self._last_line, dialogue in scan_dialogues(folder):
                self._ends[dialogue.id, dialogue.trial] = dialogue.end_reason not in UNFINISHED
                self._unanswered[dialogue.id, dialogue.trial] = was_down(dialogue)
                is_reached = is_reached or was_answered(dialogue)
                has_judged = has_judged or any(c.kind == "criterion" and c.passed is not None for c in dialogue.checks)
                has_read = has_read or not (dialogue.end_reason in UNFINISHED or awaits_reader(dialogue))
            # A run in which nothing finished, say for a wrong model name or URL, has nothing to be mixed up with.
            self._resuming = is_reached and any(self._ends.values())
            if self._resuming:
                self._edited = check_resumable(stored, record, folder, has_judged=has_judged, has_read=has_read)

    def finished(self) -> set[Key]:
        return {key for key, is_finished in self._ends.items() if is_finished and self._resuming}

    def tried(self) -> Set[Key]:
        return self._ends.keys()

    def inferred(self) -> list[Goal]:
        path = self._folder / INFERRED
        return read_goals(path) if path.exists() and not self._is_fresh else []

    def keep_inferred(self, goals: list[Goal]) -> None:
        if self._is_fresh and not (self._folder / RECORD).exists():
            check_ours(self._folder / INFERRED, None, "--out")
        with self._writing():
            write_whole(self._folder / INFERRED, [format_goals(goals, ".yaml").encode()])
        notice(f"The tasks that the model wrote are in {self._folder / INFERRED}. Read them, and correct them there.")

    def begin(self) -> None:
        with self._writing():
            for stale in (SUMMARY, REPORT, *[FINDINGS] * _is_exploration(self._folder)):
                (self._folder / stale).unlink(missing_ok=True)
            if self._resuming:
                self._mend_last_line()
                if count := sum(self._unanswered.values()):
                    notice(f"Failures with no reply from the bot are kept: {count}. --fresh or --only ID reruns them.")
                if self._edited:
                    notice(
                        f"The code in {', '.join(self._edited)} has changed since this run began. The dialogues from "
                        "before are kept, so its figures may mix two versions. --fresh runs them all again."
                    )
            else:
                (self._folder / DIALOGUES).unlink(missing_ok=True)
                self._recent = MemoryStore()
            self._write_record()

    def amend(self) -> None:
        """Begin, but keep all that is there: the lines that are added then count in place of the earlier ones."""
        self._last_line = max(offset for offset, _ in scan_dialogues(self._folder))
        with self._writing():
            self._mend_last_line()
            self._write_record()

    def add(self, dialogue: Dialogue) -> None:
        """A line that does not fit on the disk is taken off again, so that no later one can follow a part of it."""
        line = dialogue.model_dump_json().encode() + b"\n"
        self._recent_bytes += len(line)
        with self._writing(), (self._folder / DIALOGUES).open("ab", buffering=0) as file:
            end = file.tell()
            try:
                while line:
                    line = line[file.write(line) :]
            except OSError:
                file.truncate(end)
                raise
        if self._recent and self._recent_bytes < _MOST_BYTES_IN_MEMORY:
            self._recent.add(dialogue)
        else:
            self._recent = None

    def dialogues(self) -> Iterator[Dialogue]:
        return self._recent.dialogues() if self._recent else read_dialogues(self._folder)

    def end(self, summary: dict[str, Any]) -> None:
        with self._writing():
            self._replace(SUMMARY, summary)
        name = self._folder.absolute().name
        try:
            write_report([Results(name, self._record, summary, self.dialogues)], self._folder / REPORT)
        except SetupError as error:
            raise SetupError(f"{error} Run again to resume.") from error
        self._recent = None

    def _mend_last_line(self) -> None:
        """Cut off what a crash left of a line, or end a whole one, so that the next starts on its own."""
        with (self._folder / DIALOGUES).open("r+b") as file:
            file.seek(self._last_line)
            if not file.readline().endswith(b"\n"):
                file.write(b"\n")
            file.truncate(file.tell())

    def _write_record(self) -> None:
        """Write run.json, after the file that holds a large database for it."""
        (record, packed), database = split_record(self._record), self._folder / DATABASE
        if packed:
            write_whole(database, [packed])
        self._replace(RECORD, record | {"ontology": hide_in_data(record["ontology"])})
        if not packed and is_database_file(database):
            database.unlink()

    def _replace(self, name: str, content: dict[str, Any]) -> None:
        write_whole(self._folder / name, [json.dumps(content, indent=2, ensure_ascii=False).encode(), b"\n"])

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise SetupError(f"Cannot write to {self._folder}: {error.strerror}. Run again to resume.") from error


Store = MemoryStore | FolderStore


@contextmanager
def open_store(
    folder: Path | None, record: dict[str, Any], fresh: bool, inputs: Iterable[object] = ()
) -> Iterator[Store]:
    """The store, locked. It is refused if writing there would replace one of `inputs`, or somebody else's file."""
    if folder is None:
        yield MemoryStore()
        return
    check_not_input([folder, *(folder / name for name in RUN_FILES)], inputs)
    _check_ours(folder, is_exploration=bool(record.get("exploration")))
    lock = FileLock(folder / _LOCK, thread_local=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another run is writing to {folder}. Wait for it, or use another --out.") from None
    except OSError as error:
        raise InputError(f"--out {folder} cannot be used as a folder: {error.strerror}.") from error
    try:
        yield FolderStore(folder, record, fresh)
    finally:
        lock.release()


def check_not_of_a_run(path: Path) -> None:
    """Raise `InputError` if `path` is one of the files that make up a run."""
    real = path.resolve()
    if real.name in RUN_FILES and (real.parent / RECORD).exists():
        raise InputError(f"--out {path} is a file of a run's. Choose another name.")


def _check_ours(folder: Path, *, is_exploration: bool) -> None:
    """Raise `InputError` if a file that a run writes is there already, and is not from a run."""
    beginnings: dict[str, str | None] = {RECORD: r'.*"format_version":.*"usergraph":'}
    beginnings |= {SUMMARY: r'.*"requested":.*"scored":', REPORT: BEGINNING, _LOCK: None}
    beginnings |= {} if (folder / RECORD).exists() else {DIALOGUES: None}
    beginnings |= {FINDINGS: None} if is_exploration and not _is_exploration(folder) else {}
    beginnings |= {} if is_database_file(folder / DATABASE) else {DATABASE: None}
    for name, beginning in beginnings.items():
        check_ours(folder / name, beginning, "--out")


def _is_exploration(folder: Path) -> bool:
    return bool((record_in(folder) or {}).get("exploration"))


def record_in(folder: Path) -> dict[str, Any] | None:
    """The record of the run in `folder` without a large database, or None if it is missing or damaged."""
    try:
        return read_record(folder, with_database=False)
    except InputError:
        return None
