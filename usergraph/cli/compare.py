"""`usergraph compare`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from usergraph.cli import options
from usergraph.schema.errors import InputError

_MOST_NAMED = 20


class Format(StrEnum):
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
    format_: Annotated[Format, Option("--format", case_sensitive=False, help="How tables are printed.")] = Format.TEXT,
    as_json: options.Json = False,
) -> None:
    """Compare runs with the first, goal by goal, and say whether simulators and people rank the bots alike."""
    from usergraph.corpora.human_scores import read_human_scores
    from usergraph.evaluation.metrics import comparison, rankings
    from usergraph.report import tables
    from usergraph.runs.run import load_results
    from usergraph.support.console import notice

    if len(results := load_results(runs)) < 2:
        raise InputError("Give two runs or more, or an experiment's folder.")
    if searches := [run.name for run in results if run.record.get("exploration")]:
        raise InputError(f"{searches[0]} looked for failures on purpose, so it has no success rate to compare.")
    entries = comparison.compare(results)
    agreements = rankings.agreement(results, read_human_scores(human) if human else {})
    if human and not any("people" in entry["between"] for entry in agreements):
        raise InputError("--human: no simulator has played two of the bots that it scores, so there is no ranking.")
    apart = [entry for entry in entries if "p" not in entry]
    if apart and (fail_on_drop or (apart == entries and not agreements)):
        raise InputError(f"{tables.finding(apart[0])} {apart[0]['notes'][0]}")
    if as_json:
        summaries = {run.name: run.summary for run in results}
        print(json.dumps({"comparisons": entries, "rankings": agreements, "runs": summaries}, indent=2))
    else:
        shown = [
            tables.comparison_table(results, entries),
            *([tables.agreement_table(agreements)] if agreements else []),
        ]
        _print(shown, entries, format_)
    if fail_on_drop and (short := [run.name for run in results if run.summary["scored"] < run.summary["requested"]]):
        notice(f"Some dialogues of {', '.join(short)} were not run or not scored, and could hide a drop.")
        raise Exit(3)
    if fail_on_drop and any(entry["significant"] and entry["difference"] < 0 for entry in entries):
        raise Exit(1)


def _print(shown: list[Any], entries: list[dict[str, Any]], format_: Format) -> None:
    """Sentences go beside CSV and LaTeX, on stderr."""
    from usergraph.cli.display import print_table
    from usergraph.report import formats, tables
    from usergraph.schema.written import printable
    from usergraph.support.console import notice

    writers = {Format.MARKDOWN: formats.markdown, Format.CSV: formats.as_csv, Format.LATEX: formats.latex}
    if format_ in writers:
        print("\n".join(map(writers[format_], shown)), end="\n" * (format_ == Format.MARKDOWN))
    for table in () if format_ in writers else shown:
        print_table(table)
    for entry in entries:
        sentences = [tables.finding(entry), *entry["notes"]]
        for way in (way for way in ("worse", "better") if entry.get(way)):
            rest = f" and {len(entry[way]) - _MOST_NAMED} more" if entry[way][_MOST_NAMED:] else ""
            sentences.append(f"{way.capitalize()}: {', '.join(entry[way][:_MOST_NAMED])}{rest}.")
        if format_ == Format.MARKDOWN:
            print(f"- {formats.markdown_text(' '.join(sentences))}")
        else:
            (notice if format_ in writers else print)(printable("\n".join(sentences)))
