"""`report.html`: one file, which asks nothing of the network."""

import base64
import hashlib
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from usergraph.evaluation.metrics.comparison import Results
from usergraph.evaluation.metrics.rankings import ranking_agreement
from usergraph.report import rates, tables
from usergraph.report.causes import PARTIES
from usergraph.report.commands import Commands
from usergraph.report.coverage import coverage_of
from usergraph.report.listing import Listing

_MOST_BARS = 16
# The scripts share one scope, and the last starts the page.
_SCRIPTS = (
    *("dom", "data", "address", "search", "filters", "list", "export"),
    *("reply", "call", "turn", "commands", "chat", "viewer", "main"),
)
_STYLES = ("base", "figures", "causes", "coverage", "list", "viewer", "chat")
_PAGE = Environment(
    loader=PackageLoader(__package__, "page/templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_PAGE.globals |= {"tables": tables, "rates": rates, "parties": PARTIES, "coverage_of": coverage_of}


def render_html(runs: Sequence[Results], commands: Sequence[Commands]) -> Iterator[str]:
    """The HTML report of the runs, in pieces of text. Several runs are set side by side, against the first."""
    listing, script = Listing(runs, commands), _concatenate_assets("scripts", _SCRIPTS, "js")
    rated = [run for run in runs if not rates.is_exploration(run)]
    return _PAGE.get_template("report.html").generate(
        runs=runs,
        rated=rated,
        is_comparison=len(runs) > 1,
        entries=rates.comparisons(runs),
        agreements=ranking_agreement(rated, {}),
        listing=listing,
        families=listing.causes.families(),
        labels=listing.labels(),
        histograms=_histograms(listing.lengths),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=_concatenate_assets("styles", _STYLES, "css"),
    )


def compile_templates() -> None:
    """Compile and cache the page's templates now, so that writing a report later is quicker."""
    for name in _PAGE.list_templates():
        _PAGE.get_template(name)


def _concatenate_assets(folder: str, names: Sequence[str], suffix: str) -> str:
    """The text of the files `page/<folder>/<name>.<suffix>`, joined in the order of `names`."""
    page = files(__package__) / "page" / folder
    return "\n".join((page / f"{name}.{suffix}").read_text("utf-8") for name in names)


def _histograms(lengths: Sequence[Mapping[tuple[int, str], int]]) -> dict[str, Any]:
    """Histograms of dialogues by their number of turns, with the same bins for all runs.

    The dict has the bins' `width`, the `tallest` bin's count, and in `runs` each run's list of bins, each counting
    `passed`, `failed` and `unscored`. `lengths` has each run's counts by (turns, outcome).
    """
    longest = max((turns for counts in lengths for turns, _ in counts), default=1)
    width = 2 * -(-max(longest, 1) // (2 * _MOST_BARS))
    runs = [
        [dict.fromkeys(("passed", "failed", "unscored"), 0) for _ in range(0, longest or 1, width)] for _ in lengths
    ]
    for bins, counts in zip(runs, lengths, strict=True):
        for (turns, outcome), count in counts.items():
            bins[max(turns - 1, 0) // width][outcome] += count
    return {"width": width, "runs": runs, "tallest": max(sum(each.values()) for bins in runs for each in bins) or 1}
