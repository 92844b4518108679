"""`usergraph report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from usergraph.schema.errors import InputError


def report(
    runs: Annotated[list[Path], Argument(help="A run folder, or several to compare, or an experiment's.")],
    out: Annotated[
        Path | None,
        Option(metavar="FILE", help="A .html or .csv file. Default: the folder's report.html, or comparison.html."),
    ] = None,
) -> None:
    """Write the HTML report of a run or of a comparison, or its dialogues as CSV."""
    from usergraph.report.files import REPORT, write_csv, write_report
    from usergraph.runs.run import load_results, run_folder
    from usergraph.support.console import notice

    out = out or (Path("comparison.html") if runs[1:] else run_folder(runs[0]) / REPORT)
    if not (write := {".html": write_report, ".htm": write_report, ".csv": write_csv}.get(out.suffix.lower())):
        raise InputError(f"--out {out} should end in .html or .csv.")
    write(load_results(runs), out)
    notice(f"Wrote {out}")
