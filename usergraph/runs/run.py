"""A run or an experiment, finished or not."""

import os
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import Any

from usergraph.evaluation.metrics.comparison import Results
from usergraph.evaluation.metrics.seeds import averaged_over_seeds
from usergraph.evaluation.metrics.summary import gate_rate, summarise
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.errors import InputError
from usergraph.stored.run_folder import DIALOGUES, RECORD, SUMMARY, natural_order, read_dialogues, read_record


@dataclass
class Run:
    """A run's results: `record` and `summary` are the contents of `run.json` and `summary.json`.

    `path` is its folder, or None for a run kept in memory.
    """

    path: Path | None
    record: dict[str, Any] = field(repr=False)
    summary: dict[str, Any]
    _read: Callable[[], Iterator[Dialogue]] = field(repr=False)
    _gaps: Sequence[str] = field(default=(), repr=False, compare=False, kw_only=True)

    @cached_property
    def dialogues(self) -> list[Dialogue]:
        """The run's dialogues, in the order of their goals' ids, then their trials. They are read on first use."""
        return list(self._read())

    @property
    def passed(self) -> bool:
        """Whether the run would exit with 0: it is complete, the bot answered, and any `min_success` is reached.

        Without `min_success`, it is True even if every dialogue failed. A dialogue whose evidence is inconclusive
        leaves the run complete, and counts as failed for `min_success`.
        """
        summary = self.summary
        is_whole = summary["scored"] + summary["unsure"] == summary["requested"] and summary["answered"]
        return bool(is_whole and gate_rate(summary) >= (self.record["settings"].get("min_success") or 0))


@dataclass
class Experiment(Run):
    """Several runs, which `cells` has by name. `dialogues` are those of all, and `record` is each cell's, by name.

    `summary` has a summary for each row of the experiment's table: a cell, or the cells of a `seed` axis together.
    """

    cells: dict[str, Run] = field(repr=False)

    @property
    def passed(self) -> bool:
        """Whether every cell has passed."""
        return all(run.passed for run in self.cells.values())


RunOrFolder = Run | str | PathLike[str]


def experiment_of(path: Path | None, cells: dict[str, Run]) -> Experiment:
    """The `Experiment` made of the runs `cells`, with the summaries of cells that differ only by seed averaged."""
    rows = averaged_over_seeds([results_of(run, name) for name, run in cells.items()])
    records, summaries = {name: run.record for name, run in cells.items()}, {row.name: row.summary for row in rows}
    return Experiment(path, records, summaries, lambda: (each for run in cells.values() for each in run._read()), cells)


def load_run(path: str | PathLike[str]) -> Run:
    """The run in a folder, or the `Experiment` if it holds cells. Raises `InputError` if it holds neither.

    The summary is computed afresh, so a killed run has one too.
    """
    folder = run_folder(Path(path).expanduser())
    return experiment_of(folder, cells) if (cells := _read_cell_runs(folder)) else _read_run(folder)


def results_of(run: Run, name: str) -> Results:
    """The run as the `Results` that reports take. An empty `name` stands for its folder's, or else for "run"."""
    return Results(name or (run.path.absolute().name if run.path else "run"), run.record, run.summary, run._read)


def with_only_goals(run: Run, ids: Set[str] | None) -> Run:
    """The run with just the dialogues of the goals `ids`, and their summary. The run itself if `ids` is None."""
    if ids is None:
        return run

    def read() -> Iterator[Dialogue]:
        """The run's dialogues whose goal is in `ids`."""
        return (dialogue for dialogue in run._read() if dialogue.id in ids)

    record = run.record | {"requested": run.record["settings"]["trials"] * len(ids)}
    return Run(run.path, record, summarise(read(), record), read, _gaps=run._gaps)


def gaps_in(run: Run) -> Sequence[str]:
    """A sentence for each thing that the call which gave `run` left untested, such as goals that it left out.

    They are not stored, so a run from `load_run` has none.
    """
    return run._gaps


def run_folder(path: Path) -> Path:
    """The parent of `path` if its name is `run.json`, `dialogues.jsonl` or `summary.json`, or else `path` itself."""
    return path.parent if path.name in (DIALOGUES, RECORD, SUMMARY) else path


def load_results(paths: Sequence[Path]) -> list[Results]:
    """The runs in these folders. An experiment's stands for its cells, oldest first."""
    return [run for group in grouped_results(paths) for run in group]


def grouped_results(given: Sequence[RunOrFolder]) -> list[list[Results]]:
    """A list of results for each of `given`: its one run, or an experiment's cells.

    A stored run is named by its path below the folder that all have in common: `runs/a/x` and `runs/b` give `a/x` and
    `b`, and `runs/b` alone gives `b`.
    """
    groups = list(map(_runs_of, given))
    places = [_absolute_path(run.path) for group in groups for run in group.values() if run.path]
    shared, seen = os.path.commonpath([place.parent for place in places] or [Path()]), list[str]()

    def named(run: Run, cell: str) -> Results:
        """The run's `Results`, named by its relative path or else its `cell`, with a number if that name is taken."""
        seen.append(name := _absolute_path(run.path).relative_to(shared).as_posix() if run.path else cell or "run")
        return results_of(run, f"{name} ({len(seen)})" if name in seen[:-1] else name)

    return [[named(run, cell) for cell, run in group.items()] for group in groups]


def average_seeds_by_group(groups: Sequence[Sequence[Results]]) -> list[Results]:
    """The runs of `grouped_results` in one list, with an experiment's cells that differ only by seed averaged."""
    return [run for group in groups for run in averaged_over_seeds(group)]


def _absolute_path(folder: Path) -> Path:
    """`folder` as an absolute path without `..`. Links are not resolved."""
    return Path(os.path.normpath(folder.absolute()))


def _runs_of(given: RunOrFolder) -> dict[str, Run]:
    """An experiment's runs by cell name, or `{"": run}`, from an object or a folder. Else an `InputError`."""
    if isinstance(given, Run):
        return given.cells if isinstance(given, Experiment) else {"": given}
    if not isinstance(given, str | PathLike):
        raise InputError(f"Give runs, experiments or their folders, one an argument, not a {type(given).__name__}.")
    folder = run_folder(Path(given).expanduser())
    return _read_cell_runs(folder) or {"": _read_run(folder)}


def _read_run(folder: Path) -> Run:
    """The run stored in `folder`, with its summary computed afresh. Raises `InputError` if there is none."""
    record = read_record(folder)
    return Run(folder, record, summarise(read_dialogues(folder), record), partial(read_dialogues, folder))


def _read_cell_runs(folder: Path) -> dict[str, Run]:
    """The runs in an experiment's subfolders, by name and oldest first. Empty for a run's own folder."""
    cells = [] if (folder / RECORD).exists() else [record.parent for record in folder.glob(f"*/{RECORD}")]
    cells.sort(key=lambda cell: ((cell / RECORD).stat().st_mtime_ns, natural_order((cell.name, 0))))
    return dict(sorted(((cell.name, _read_run(cell)) for cell in cells), key=lambda pair: pair[1].record["created"]))
