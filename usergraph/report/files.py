"""Writing a report, a CSV file or a summary whole, or not at all."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal

from usergraph.evaluation.metrics.comparison import Results
from usergraph.report.commands import Commands
from usergraph.report.dialogue_csv import DIALOGUE_COLUMNS, dialogue_line
from usergraph.report.formats import csv_line
from usergraph.report.html import render_html
from usergraph.report.summary import MARK, markdown_summary
from usergraph.schema.errors import SetupError
from usergraph.stored.run_folder import RECORD
from usergraph.support.files import check_replaceable, write_atomically

REPORT = "report.html"
Format = Literal["html", "csv", "markdown"]
REPORT_SIGNATURE = rf"\s*<!doctype html>.*? · usergraph</title>|\ufeff?run,id,trial,success,end_reason,|{MARK}"
"""The pattern for the start of a file, in any of the formats, that shows that usergraph wrote it."""


def write_report(runs: Sequence[Results], path: Path) -> None:
    """Write the HTML report of the runs to `path`, which is in the folder of their run or experiment.

    Raises `InputError` if somebody else's file is there, and `SetupError` if it cannot be written.
    """
    check_replaceable(path, REPORT_SIGNATURE, "--out")
    write_text(render_runs(runs, "html", [path.parent]), path)


def render_runs(runs: Sequence[Results], format_: Format, places: Sequence[Path]) -> Iterable[str]:
    """The runs as HTML, CSV or Markdown, in pieces of text.

    `places` are their folders, or their experiments', which the shrink commands name.
    """
    if format_ == "markdown":
        return [markdown_summary(runs)]
    folders = [record.parent for place in places for record in (*place.glob(RECORD), *place.glob(f"*/{RECORD}"))]
    commands = [Commands(run, _folder_of(run, folders)) for run in runs]
    return _csv_lines(runs, commands) if format_ == "csv" else render_html(runs, commands)


def write_text(pieces: Iterable[str], path: Path) -> None:
    """Write the pieces to `path`, which is replaced only once they are all there. Raises `SetupError` on failure."""
    try:
        write_atomically(path, (piece.encode(errors="replace") for piece in pieces))
    except OSError as error:
        raise SetupError(f"Cannot write {path}: {error.strerror}.") from error


def _folder_of(run: Results, folders: Sequence[Path]) -> Path:
    """The shortest of `folders` whose path ends in the run's name, or else that name as a path.

    A run that is given twice has a number after its name, which is ignored if nothing matches with it.
    """
    paths = {folder: Path(os.path.normpath(folder.absolute())).as_posix() for folder in folders}
    for name in (run.name, re.sub(r" \(\d+\)$", "", run.name)):
        if named := [folder for folder, path in paths.items() if path.endswith(f"/{name}")]:
            return min(named, key=lambda folder: len(paths[folder]))
    return Path(run.name)


def _csv_lines(runs: Sequence[Results], commands: Sequence[Commands]) -> Iterator[str]:
    """Yield the CSV header, after the byte order mark by which Excel knows UTF-8, and then a line for each dialogue."""
    yield f"\ufeff{csv_line(DIALOGUE_COLUMNS)}"
    for run, own in zip(runs, commands, strict=True):
        for dialogue in run.dialogues():
            yield dialogue_line(run.name, dialogue, run.record["settings"], own.rerun(dialogue))
