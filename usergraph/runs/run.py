"""A run, finished or not."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import Any

from usergraph.corpora.run_folder import DIALOGUES, RECORD, SUMMARY, natural_order, read_dialogues, read_record
from usergraph.evaluation.metrics.comparison import Results
from usergraph.evaluation.metrics.summary import gate_rate, summarise
from usergraph.schema.dialogue import Dialogue


@dataclass
class Run:
    """`record` and `summary` are what `run.json` and `summary.json` hold. `path` is None for a run kept in memory."""

    path: Path | None
    record: dict[str, Any] = field(repr=False)
    summary: dict[str, Any]
    _read: Callable[[], Iterator[Dialogue]] = field(repr=False)

    @cached_property
    def dialogues(self) -> list[Dialogue]:
        """In the order of their goals' ids, then their trials. Read on first use."""
        return list(self._read())

    @property
    def passed(self) -> bool:
        """Whether all were judged, the bot answered, and any `min_success` is reached: exit status 0."""
        summary = self.summary
        is_whole = summary["scored"] + summary["unsure"] == summary["requested"] and summary["answered"]
        return bool(is_whole and gate_rate(summary) >= (self.record["settings"].get("min_success") or 0))


def load_run(path: str | PathLike[str]) -> Run:
    """Open a run folder. The summary is worked out afresh, so a run that was killed has one too."""
    folder = Path(path).expanduser()
    record = read_record(folder)
    return Run(folder, record, summarise(read_dialogues(folder), record), partial(read_dialogues, folder))


def results_of(run: Run, name: str) -> Results:
    return Results(name or (run.path.absolute().name if run.path else "run"), run.record, run.summary, run._read)


def run_folder(path: Path) -> Path:
    return path.parent if path.name in (DIALOGUES, RECORD, SUMMARY) else path


def load_results(paths: Sequence[Path]) -> list[Results]:
    """An experiment's folder stands for its cells, oldest first. Each run is named by what sets its path apart."""
    runs = [run for path in paths for run in _runs_in(run_folder(path.expanduser()))]
    places = [Path(os.path.normpath((run.path or Path()).absolute())) for run in runs]
    shared = os.path.commonpath([place.parent for place in places])
    names = [place.relative_to(shared).as_posix() for place in places]
    names = [f"{name} ({at + 1})" if name in names[:at] else name for at, name in enumerate(names)]
    return [results_of(run, name) for run, name in zip(runs, names, strict=True)]


def _runs_in(folder: Path) -> list[Run]:
    cells = [] if (folder / RECORD).exists() else [record.parent for record in folder.glob(f"*/{RECORD}")]
    cells.sort(key=lambda cell: ((cell / RECORD).stat().st_mtime_ns, natural_order((cell.name, 0))))
    return sorted(map(load_run, cells or [folder]), key=lambda run: run.record["created"])
