"""`usergraph compare`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from usergraph.cli import options

_MOST_NAMED = 20


class TableFormat(StrEnum):
    """The formats in which `usergraph compare` prints its tables."""

    TEXT = "text"
    MARKDOWN = "markdown"
    CSV = "csv"
    LATEX = "latex"


def compare(
    runs: Annotated[list[Path], Argument(help="Run folders, or an experiment's. The first is the baseline.")],
    fail_on_drop: Annotated[
        bool, Option("--fail-on-drop", help="Exit with 1 if a run is significantly worse.")
    ] = False,
    human: Annotated[
        Path | None, Option(metavar="FILE", help="People's scores, by the name of a run or a bot.")
    ] = None,
    format_: Annotated[
        TableFormat, Option("--format", case_sensitive=False, help="How tables are printed.")
    ] = TableFormat.TEXT,
    as_json: options.Json = False,
) -> None:
    """Compare runs with the first, goal by goal, and say whether simulators and people rank the bots alike."""
    from usergraph.experiments.comparing import Comparison
    from usergraph.report import tables
    from usergraph.support.console import print_notice

    comparison = Comparison.of(runs, human, needs_all=fail_on_drop)
    results, entries = comparison.runs, comparison.entries
    if as_json:
        print(json.dumps(comparison.figures(), indent=2))
    else:
        result_tables = [tables.comparison_table(results, entries)]
        if any(run.summary["scores"] for run in results):
            is_csv = format_ == TableFormat.CSV
            scores = tables.scores_table(results, with_counts=not is_csv)
            result_tables = [tables.join_tables(result_tables[0], scores)] if is_csv else [*result_tables, scores]
        _print_comparison(
            [*result_tables, *([tables.agreement_table(comparison.agreements)] if comparison.agreements else [])],
            entries,
            format_,
        )
    if fail_on_drop and (
        incomplete := [run.name for run in results if run.summary["scored"] < run.summary["requested"]]
    ):
        print_notice(f"Some dialogues of {', '.join(incomplete)} were not run or not scored, and could hide a drop.")
        raise Exit(3)
    if fail_on_drop and any(entry["significant"] and entry["difference"] < 0 for entry in entries):
        raise Exit(1)


def _print_comparison(result_tables: list[Any], entries: list[dict[str, Any]], format_: TableFormat) -> None:
    """Print the tables in `format_`, then each comparison's finding, its notes and its worse and better goals.

    With CSV and LaTeX the sentences go to stderr, so that stdout has only the tables.
    """
    from usergraph.cli.display import print_table
    from usergraph.report import formats, tables
    from usergraph.schema.lenient import escape_controls
    from usergraph.support.console import print_notice

    writers = {
        TableFormat.MARKDOWN: formats.as_markdown,
        TableFormat.CSV: formats.as_csv,
        TableFormat.LATEX: formats.as_latex,
    }
    if format_ in writers:
        print("\n".join(map(writers[format_], result_tables)), end="\n" * (format_ == TableFormat.MARKDOWN))
    for table in () if format_ in writers else result_tables:
        print_table(table)
    for entry in entries:
        sentences = [tables.finding(entry), *entry["notes"]]
        for way in (way for way in ("worse", "better") if entry.get(way)):
            rest = f" and {len(entry[way]) - _MOST_NAMED} more" if entry[way][_MOST_NAMED:] else ""
            sentences.append(f"{way.capitalize()}: {', '.join(entry[way][:_MOST_NAMED])}{rest}.")
        if format_ == TableFormat.MARKDOWN:
            print(f"- {formats.escape_markdown(' '.join(sentences))}")
        else:
            (print_notice if format_ in writers else print)(escape_controls("\n".join(sentences)))
