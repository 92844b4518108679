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
from usergraph.report.files import REPORT, REPORT_SIGNATURE, write_report
from usergraph.runs.record import check_resumable
from usergraph.schema.dialogue import UNFINISHED, Dialogue, bot_was_down, was_answered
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
from usergraph.support.console import print_notice
from usergraph.support.files import check_not_input, check_replaceable, write_atomically
from usergraph.support.secrets import hide_in_data

INFERRED, FINDINGS, _LOCK = "inferred-goals.yaml", "findings.json", ".lock"
RUN_FILES = (RECORD, DIALOGUES, SUMMARY, REPORT, INFERRED, FINDINGS, DATABASE)
_MOST_BYTES_IN_MEMORY = 5_000_000


class MemoryStore:
    """The store of a run without a folder: it has the methods of `FolderStore`, and keeps only the dialogues."""

    def __init__(self) -> None:
        self._dialogues: dict[Key, Dialogue] = {}

    def finished(self) -> set[Key]:
        """An empty set, since a run in memory is never resumed."""
        return set()

    def tried(self) -> Set[Key]:
        """An empty set, since a run in memory has no earlier dialogues."""
        return set()

    def inferred(self) -> list[Goal]:
        """An empty list, since inferred goals are not kept in memory."""
        return []

    def keep_inferred(self, goals: list[Goal]) -> None:
        """Do nothing: inferred goals are kept only in a folder."""

    def begin(self) -> None:
        """Do nothing, since there is no folder to prepare."""

    def add(self, dialogue: Dialogue) -> None:
        """Keep the dialogue, in place of any with the same goal and trial."""
        self._dialogues[dialogue.id, dialogue.trial] = dialogue

    def dialogues(self) -> Iterator[Dialogue]:
        """The dialogues, in the order of their goals' ids, then their trials."""
        return (self._dialogues[key] for key in sorted(self._dialogues, key=natural_order))

    def end(self, summary: dict[str, Any]) -> None:
        """Do nothing: the summary is written only to a folder."""


class FolderStore:
    """The store of a run in a folder.

    An earlier run's dialogues and record stay untouched until `begin`, so a run that cannot start loses nothing.
    """

    def __init__(self, folder: Path, record: dict[str, Any], fresh: bool) -> None:
        """Scan any earlier run in `folder`, unless `fresh`. Raises `InputError` if it cannot be resumed as `record`.

        One in which nothing finished, or the bot never answered, is not resumed or compared, and `begin` discards it.
        """
        self._folder, self._record, self._is_fresh = folder, record, fresh
        self._resuming = not fresh and (folder / RECORD).exists()
        self._is_finished: dict[Key, bool] = {}
        self._last_line, is_reached, has_judged, has_read = 0, False, False, False
        self._edited: list[str] = []
        self._unanswered: dict[Key, bool] = {}
        self._recent: MemoryStore | None = None
        """All the folder's dialogues, while they are few and this call wrote them. It saves reading them back."""
        self._recent_bytes = 0
        if self._resuming:
            stored = read_record(folder)
            for self._last_line, dialogue in scan_dialogues(folder):
                self._is_finished[dialogue.id, dialogue.trial] = dialogue.end_reason not in UNFINISHED
                self._unanswered[dialogue.id, dialogue.trial] = bot_was_down(dialogue)
                is_reached = is_reached or was_answered(dialogue)
                has_judged = has_judged or any(c.kind == "criterion" and c.passed is not None for c in dialogue.checks)
                has_read = has_read or not (dialogue.end_reason in UNFINISHED or awaits_reader(dialogue))
            # A run in which nothing finished, say for a wrong model name or URL, has nothing to be mixed up with.
            self._resuming = is_reached and any(self._is_finished.values())
            if self._resuming:
                self._edited = check_resumable(stored, record, folder, has_judged=has_judged, has_read=has_read)

    def finished(self) -> set[Key]:
        """The (goal id, trial) of each earlier dialogue that need not be run again. Empty unless the run is resumed.

        That is any, passed or not, that did not end in a simulator or set-up error.
        """
        return {key for key, is_finished in self._is_finished.items() if is_finished and self._resuming}

    def tried(self) -> Set[Key]:
        """The (goal id, trial) of each dialogue that an earlier call stored, finished or not. Empty with `fresh`."""
        return self._is_finished.keys()

    def inferred(self) -> list[Goal]:
        """The goals in the folder's `inferred-goals.yaml`. Empty if there is no such file, or with `fresh`."""
        path = self._folder / INFERRED
        return read_goals(path) if path.exists() and not self._is_fresh else []

    def keep_inferred(self, goals: list[Goal]) -> None:
        """Write the goals to the folder's `inferred-goals.yaml`, and print a notice that asks for them to be read.

        Raises `InputError` rather than replace such a file in a folder that holds no run, and `SetupError` if it fails.
        """
        if self._is_fresh and not (self._folder / RECORD).exists():
            check_replaceable(self._folder / INFERRED, None, "--out")
        with self._reporting_write_errors():
            write_atomically(self._folder / INFERRED, [format_goals(goals, ".yaml").encode()])
        print_notice(
            f"The tasks that the model wrote are in {self._folder / INFERRED}. Read them, and correct them there."
        )

    def begin(self) -> None:
        """Delete the old summary, report and findings, and the dialogues too unless resuming, and write `run.json`.

        On resuming, it mends the dialogues' last line, and warns of changed code and of kept dialogues in which the bot
        was down.
        """
        with self._reporting_write_errors():
            for stale in (SUMMARY, REPORT, *[FINDINGS] * _holds_exploration(self._folder)):
                (self._folder / stale).unlink(missing_ok=True)
            if self._resuming:
                self._mend_last_line()
                if count := sum(self._unanswered.values()):
                    print_notice(
                        f"Failures with no reply from the bot are kept: {count}. --fresh or --only ID reruns them."
                    )
                if self._edited:
                    print_notice(
                        f"The code in {', '.join(self._edited)} has changed since this run began. The dialogues from "
                        "before are kept, so its figures may mix two versions. --fresh runs them all again."
                    )
            else:
                (self._folder / DIALOGUES).unlink(missing_ok=True)
                self._recent = MemoryStore()
            self._write_record()

    def amend(self) -> None:
        """Write `run.json` and mend the dialogues' last line, as `begin` does, but delete no file.

        The dialogues that are added then count in place of the earlier ones.
        """
        self._last_line = max(offset for offset, _ in scan_dialogues(self._folder))
        with self._reporting_write_errors():
            self._mend_last_line()
            self._write_record()

    def add(self, dialogue: Dialogue) -> None:
        """Append the dialogue to `dialogues.jsonl`. Raises `SetupError` if it cannot be written.

        A partly written line is removed again, so that no later one can follow a part of it.
        """
        line = dialogue.model_dump_json().encode() + b"\n"
        self._recent_bytes += len(line)
        with self._reporting_write_errors(), (self._folder / DIALOGUES).open("ab", buffering=0) as file:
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
        """The latest dialogue for each goal and trial, in the order of their goals' ids, then their trials."""
        return self._recent.dialogues() if self._recent else read_dialogues(self._folder)

    def end(self, summary: dict[str, Any]) -> None:
        """Write `summary.json` and the HTML report. Raises `SetupError` if either cannot be written."""
        with self._reporting_write_errors():
            self._write_json(SUMMARY, summary)
        name = self._folder.absolute().name
        try:
            write_report([Results(name, self._record, summary, self.dialogues)], self._folder / REPORT)
        except SetupError as error:
            raise SetupError(f"{error} Run again to resume.") from error
        self._recent = None

    def _mend_last_line(self) -> None:
        """Cut off any partial line that a crash left in `dialogues.jsonl`, and end the last whole one."""
        with (self._folder / DIALOGUES).open("r+b") as file:
            file.seek(self._last_line)
            if not file.readline().endswith(b"\n"):
                file.write(b"\n")
            file.truncate(file.tell())

    def _write_record(self) -> None:
        """Write `run.json`, after `database.json.gz` if the database is large.

        If it is not, any such file from an earlier run is deleted.
        """
        (record, packed), database = split_record(self._record), self._folder / DATABASE
        if packed:
            write_atomically(database, [packed])
        self._write_json(RECORD, record | {"ontology": hide_in_data(record["ontology"])})
        if not packed and is_database_file(database):
            database.unlink()

    def _write_json(self, name: str, content: dict[str, Any]) -> None:
        """Write `content` atomically, as indented JSON, to the folder's file `name`."""
        write_atomically(self._folder / name, [json.dumps(content, indent=2, ensure_ascii=False).encode(), b"\n"])

    @contextmanager
    def _reporting_write_errors(self) -> Iterator[None]:
        """A context in which an `OSError` is raised as a `SetupError` that names the folder."""
        try:
            yield
        except OSError as error:
            raise SetupError(f"Cannot write to {self._folder}: {error.strerror}. Run again to resume.") from error


Store = MemoryStore | FolderStore


@contextmanager
def open_store(
    folder: Path | None, record: dict[str, Any], fresh: bool, inputs: Iterable[object] = ()
) -> Iterator[Store]:
    """A context that gives the store for `folder`, which it creates and locks, or a `MemoryStore` for None.

    Raises `InputError` if another run has the lock, if the folder holds a different run and not `fresh`, or if writing
    there would replace one of `inputs` or a file that is not usergraph's.
    """
    if folder is None:
        yield MemoryStore()
        return
    check_not_input([folder, *(folder / name for name in RUN_FILES)], inputs)
    _check_no_foreign_files(folder, is_exploration=bool(record.get("exploration")))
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
    """Raise `InputError` if `path` has the name of one of a run's files, and a `run.json` is in its folder."""
    real = path.resolve()
    if real.name in RUN_FILES and (real.parent / RECORD).exists():
        raise InputError(f"--out {path} is a file of a run's. Choose another name.")


def _check_no_foreign_files(folder: Path, *, is_exploration: bool) -> None:
    """Raise `InputError` if a file that a run writes is there already, and is not from a run."""
    beginnings: dict[str, str | None] = {RECORD: r'.*"format_version":.*"usergraph":'}
    beginnings |= {SUMMARY: r'.*"requested":.*"scored":', REPORT: REPORT_SIGNATURE, _LOCK: None}
    beginnings |= {} if (folder / RECORD).exists() else {DIALOGUES: None}
    beginnings |= {FINDINGS: None} if is_exploration and not _holds_exploration(folder) else {}
    beginnings |= {} if is_database_file(folder / DATABASE) else {DATABASE: None}
    for name, beginning in beginnings.items():
        check_replaceable(folder / name, beginning, "--out")


def _holds_exploration(folder: Path) -> bool:
    """Whether `folder` holds a run of `usergraph explore`."""
    return bool((record_in(folder) or {}).get("exploration"))


def record_in(folder: Path) -> dict[str, Any] | None:
    """The contents of `folder`'s `run.json`, or None if it is missing or damaged.

    A database that is large enough to have a file of its own is not read.
    """
    try:
        return read_record(folder, with_database=False)
    except InputError:
        return None
