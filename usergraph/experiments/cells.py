"""Running an experiment's cells, one after another."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from usergraph.experiments.experiment_file import read_cells
from usergraph.report.files import REPORT, REPORT_SIGNATURE, write_report
from usergraph.runs.api import Flags
from usergraph.runs.run import Experiment, Run, experiment_of, results_of
from usergraph.runs.runner import RunJob, Watcher
from usergraph.support.console import print_notice
from usergraph.support.files import check_replaceable
from usergraph.support.threads import run_coroutine


def run_experiment(
    experiment: str | PathLike[str] | Mapping[str, Any],
    *,
    out: str | PathLike[str] | None = None,
    fresh: bool = False,
    only: str | Sequence[str] | None = None,
    set: Mapping[str, Any] | None = None,
    **flags: Unpack[Flags],
) -> Experiment:
    """The runs of an experiment: a file, or a mapping with the same keys, whose values may also be objects.

    The keywords are `simulate`'s, and win over the experiment's. Without `out` the runs are kept in memory only.

    >>> list(run_experiment({"strategy": "agenda", "matrix": {"max_turns": [2, 10]}}, n=1).cells)
    ['max_turns=2', 'max_turns=10']
    """
    folder = None if out is None else Path(out).expanduser()
    cells = read_cells(
        experiment if isinstance(experiment, Mapping) else Path(experiment).expanduser(), flags, set or {}
    )
    runs = run_jobs({name: RunJob.checked(cell, folder and folder / name, fresh, only) for name, cell in cells.items()})
    results = [results_of(run, name) for name, run in runs.items()]
    if folder and "" not in runs:
        write_report(results, folder / REPORT)
    return experiment_of(folder, {each.name: run for each, run in zip(results, runs.values(), strict=True)})


def run_jobs(jobs: Mapping[str, RunJob], watcher: Watcher | None = None) -> dict[str, Run]:
    """Run the jobs one after another, and return their runs by cell name. All are checked before the first starts.

    A cell is one run of an experiment; a lone run's name is "". `watcher` is called with each dialogue, as it is
    stored, and the ontology.
    """
    runs: dict[str, Run] = {}

    async def execute_all() -> None:
        """Announce and execute each job in turn, and put its run in `runs`."""
        for number, (name, job) in enumerate(jobs.items(), start=1):
            if name:
                print_notice(f"Cell {number} of {len(jobs)}: {name}")
            runs[name] = await replace(job, cell=name).execute(watcher)

    for job in jobs.values() if len(jobs) > 1 else ():
        job.check_inputs()
    for folder in {job.out.parent for name, job in jobs.items() if name and job.out}:
        check_replaceable(folder / REPORT, REPORT_SIGNATURE, "--out")
    run_coroutine(execute_all())
    return runs
