"""How `run` and `score` end: the figures, the JUnit file and the exit status."""

import json
from collections.abc import Mapping, Set
from pathlib import Path

from typer import Exit

from usergraph.cli.display import print_cells, print_summary
from usergraph.evaluation.metrics.seeds import averaged_over_seeds
from usergraph.evaluation.metrics.summary import gate_rate
from usergraph.exports.junit import write_junit
from usergraph.report.files import REPORT, write_report
from usergraph.runs.run import Run, gaps_in, results_of, with_only_goals
from usergraph.schema.dialogue import UNFINISHED
from usergraph.support.console import print_notice


def report_outcome(
    whole: Mapping[str, Run], junit: Path | None, *, as_json: bool, only: Mapping[str, Set[str] | None] | None = None
) -> None:
    """Print the runs' figures, write the JUnit file and an experiment's report, and raise `Exit` if a run fell short.

    The status is 3 if dialogues are missing or the bot never answered, or else 1 if success is below `--min-success`.
    `whole` has the runs by cell name, which is "" for a lone run. The figures, the JUnit file and the status count only
    the goals in each run's `only`.
    """
    runs = {name: with_only_goals(done, (only or {}).get(name)) for name, done in whole.items()}
    results = [results_of(done, name) for name, done in runs.items()]
    summaries = {name: done.summary for name, done in runs.items()}
    if as_json:
        print(json.dumps(summaries.get("", summaries), indent=2))
    elif "" in runs:
        print_summary(results[0], with_text_measures="transcripts" in runs[""].record["settings"])
    else:
        print_cells(averaged_over_seeds(results))
    if folder := next(iter(runs.values())).path:
        if "" not in runs:
            write_report([results_of(done, name) for name, done in whole.items()], (folder := folder.parent) / REPORT)
        print_notice(f"The report is {folder / REPORT}")
    for name, done in runs.items():
        for gap in gaps_in(done):
            print_notice(f"{name and f'{name}: '}{gap}")
    if junit:
        write_junit(runs, junit)
    for status, test in ((3, _incomplete_reason), (1, _below_min_success_reason)):
        found = {name: test(done) for name, done in runs.items()}
        if problems := [f"{name and f'{name}: '}{text}" for name, text in found.items() if text]:
            print_notice("\n".join(problems))
            raise Exit(status)


def _incomplete_reason(done: Run) -> str | None:
    """A message if some dialogues were not run or not scored, or if the bot never answered. Otherwise None.

    Those that are `unsure`, unscored only because the evidence is inconclusive, do not count as missing.
    """
    summary = done.summary
    if "likeness" in summary and not (
        summary["scored"] or summary["diversity"]["words"] or done.record["settings"]["min_success"]
    ):
        return None  # Dialogues that are only acts cannot be scored, so none is missing.
    if missing := summary["requested"] - summary["scored"] - summary["unsure"]:
        finished = sum(count for end, count in summary["end_reasons"].items() if end not in UNFINISHED)
        advice = " Run again to resume." if finished < summary["requested"] and "likeness" not in summary else ""
        return f"{missing} of {summary['requested']} dialogues were not run or not scored.{advice}"
    return None if summary["answered"] else "The bot never answered."


def _below_min_success_reason(done: Run) -> str | None:
    """A message if the run's success rate is below its `--min-success`. None if it is not, or none was set.

    Dialogues whose evidence is inconclusive (`unsure`) count as failed here.
    """
    summary, least = done.summary, done.record["settings"].get("min_success")
    counted = f", with the {summary['unsure']} not scored counted as failures" if summary["unsure"] else ""
    rate = gate_rate(summary)
    return f"Success is {rate:.3f}{counted}, below --min-success {least:g}." if least and rate < least else None
