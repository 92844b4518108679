"""`usergraph report`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from usergraph.schema.errors import InputError


class Format(StrEnum):
    """The file formats of `usergraph report`."""

    HTML = "html"
    CSV = "csv"
    MARKDOWN = "markdown"


_BY_SUFFIX = {".html": Format.HTML, ".htm": Format.HTML, ".csv": Format.CSV, ".md": Format.MARKDOWN}


def report(
    runs: Annotated[list[Path], Argument(help="A run folder, or several to compare, or an experiment's.")],
    out: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="A .html, .csv or .md file. Default: the folder's report.html, or comparison.html."
        ),
    ] = None,
    format_: Annotated[
        Format | None,
        Option(
            "--format", case_sensitive=False, help="Default: by --out. Without --out, csv and markdown are printed."
        ),
    ] = None,
) -> None:
    """Write the HTML report of a run or of a comparison, its dialogues as CSV, or a short summary in Markdown."""
    from usergraph.report.files import REPORT, REPORT_SIGNATURE, render_runs, write_text
    from usergraph.runs.run import average_seeds_by_group, grouped_results, load_results, run_folder
    from usergraph.support.console import print_notice
    from usergraph.support.files import check_replaceable

    folders = [run_folder(path.expanduser()) for path in runs]
    if not (format_ := format_ or (_BY_SUFFIX.get(out.suffix.lower()) if out else Format.HTML)):
        raise InputError(f"--out {out} should end in .html, .csv or .md, or come with --format.")
    if out is None and format_ == Format.HTML:
        out = Path("comparison.html") if runs[1:] else folders[0] / REPORT
    if out:
        check_replaceable(out, REPORT_SIGNATURE, "--out")
    results = average_seeds_by_group(grouped_results(runs)) if format_ == Format.MARKDOWN else load_results(runs)
    pieces = render_runs(results, format_.value, folders)
    if out is None:
        sys.stdout.writelines(pieces)
    else:
        write_text(pieces, out)
        print_notice(f"Wrote {out}")
