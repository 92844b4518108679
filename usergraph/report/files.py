"""Writing a report or a CSV file whole, or not at all."""

from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from usergraph.evaluation.metrics.comparison import Results
from usergraph.report.formats import DIALOGUE_COLUMNS, csv_line, dialogue_line
from usergraph.report.html import report
from usergraph.schema.errors import SetupError

REPORT = "report.html"


def write_report(runs: Sequence[Results], path: Path) -> None:
    _write(report(runs), path)


def write_csv(runs: Sequence[Results], path: Path) -> None:
    """With the mark by which Excel knows UTF-8."""
    lines = (dialogue_line(run.name, dialogue) for run in runs for dialogue in run.dialogues())
    _write(chain(["\ufeff", csv_line(DIALOGUE_COLUMNS)], lines), path)


def _write(pieces: Iterable[str], path: Path) -> None:
    partial = path.with_name(f".{path.name}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("w", encoding="utf-8", errors="replace", newline="") as file:
                file.writelines(pieces)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise SetupError(f"Cannot write {path}: {error.strerror}.") from error
