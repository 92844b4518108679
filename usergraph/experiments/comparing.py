"""Comparing runs, for the command and from Python."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Self

from usergraph.evaluation.metrics import comparison, rankings
from usergraph.evaluation.metrics.comparison import Results
from usergraph.inputs.human_scores import read_human_scores
from usergraph.runs.run import RunOrFolder, average_seeds_by_group, grouped_results
from usergraph.schema.errors import InputError


@dataclass(frozen=True)
class Comparison:
    """Runs compared with the first: `entries` has one for each later run, `agreements` how alike bots are ranked."""

    runs: list[Results]
    entries: list[dict[str, Any]]
    agreements: list[dict[str, Any]]

    @classmethod
    def of(cls, given: Sequence[RunOrFolder], human: Path | None, *, needs_all: bool = False) -> Self:
        """The comparison of the `given` runs or experiments with the first run. `human` is a file of people's scores.

        An experiment's runs that differ only by seed are averaged, unless that leaves one run. Raises `InputError` for
        fewer than two runs, for an exploration, if `human` gives no ranking, if there is nothing to compare or, with
        `needs_all`, if any run cannot be compared with the first.
        """
        groups = grouped_results(given)
        if len(cells := [cell for group in groups for cell in group]) < 2:
            raise InputError("Give two runs or more, or an experiment's folder.")
        if searches := [run.name for run in cells if run.record.get("exploration")]:
            raise InputError(f"{searches[0]} looked for failures on purpose, so it has no success rate to compare.")
        # Where nothing but the seed varies, the seeds are what there is to compare.
        runs = pooled if len(pooled := average_seeds_by_group(groups)) > 1 else cells
        entries = comparison.compare_runs(runs)
        agreements = rankings.ranking_agreement(cells, read_human_scores(human) if human else {})
        if human and not any("people" in entry["between"] for entry in agreements):
            raise InputError("--human: no simulator has played two of the bots that it scores, so there is no ranking.")
        incomparable = [entry for entry in entries if "p" not in entry]
        if incomparable and (needs_all or (incomparable == entries and not agreements)):
            raise InputError(
                f"{incomparable[0]['run']} and {incomparable[0]['against']}: {incomparable[0]['notes'][0]}"
            )
        return cls(runs, entries, agreements)

    def figures(self) -> dict[str, Any]:
        """The `comparisons`, the `rankings` and the `runs`' summaries, as `usergraph compare --json` prints them."""
        summaries = {run.name: run.summary for run in self.runs}
        return {"comparisons": self.entries, "rankings": self.agreements, "runs": summaries}


def compare(*runs: RunOrFolder, human: str | PathLike[str] | None = None) -> dict[str, Any]:
    """The `comparisons` of runs with the first, the `rankings` and the `runs`' summaries, as `compare --json` has them.

    Each is a run, an experiment or the folder of either. `human` is a file of people's scores.
    """
    return Comparison.of(runs, None if human is None else Path(human).expanduser()).figures()
