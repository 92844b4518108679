"""`usergraph compare`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from usergraph.cli import options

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
    from usergraph.experiments.comparing import Comparison
    from usergraph.report import tables
    from usergraph.support.console import notice

    found = Comparison.of(runs, human, needs_all=fail_on_drop)
    results, entries = found.runs, found.entries
    if as_json:
        print(json.dumps(found.figures(), indent=2))
    else:
        shown = [tables.comparison_table(results, entries)]
        if any(run.summary["scores"] for run in results):
            is_csv = format_ == Format.CSV
            scores = tables.scores_table(results, with_counts=not is_csv)
            shown = [tables.joined(shown[0], scores)] if is_csv else [*shown, scores]
        _print([*shown, *([tables.agreement_table(found.agreements)] if found.agreements else [])], entries, format_)
    if fail_on_drop and (short := [run.name for run in results if run.summary["scored"] < run.summary["requested"]]):
        notice(f"Some dialogues of {', '.join(short)} were not run or not scored, and could hide a drop.")
        raise Exit(3)
    if fail_on_drop and any(entry["significant"] and entry["difference"] < 0 for entry in entries):
        raise Exit(1)


def _print(shown: list[Any], entries: list[dict[str, Any]], format_: Format) -> None:
    """Sentences go beside CSV and LaTeX, on stderr."""
    from usergraph.cli.display import print_table
    from usergraph.report import formats, tables
    from usergraph.schema.lenient import printable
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
