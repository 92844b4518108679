"""`report.html`: one file, which asks nothing of the network."""

import base64
import hashlib
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from usergraph.evaluation.metrics.comparison import Results, compare
from usergraph.evaluation.metrics.rankings import agreement
from usergraph.report import tables
from usergraph.report.listing import Listing

_MOST_BARS = 16
_PAGE = Environment(
    loader=PackageLoader(__package__, "page"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)


def report(runs: Sequence[Results]) -> Iterator[str]:
    """The page, in pieces. Several runs are set side by side, against the first."""
    listing, entries = Listing(runs), compare(runs) if runs[1:] else []
    script, style = (files(__package__).joinpath("page", name).read_text("utf-8") for name in ("app.js", "style.css"))
    return _PAGE.get_template("report.html").generate(
        runs=runs,
        entries=entries,
        agreements=agreement(runs, {}),
        listing=listing,
        histograms=_histograms(listing.lengths),
        tables=tables,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=style,
    )


def _histograms(lengths: Sequence[Mapping[tuple[int, str], int]]) -> dict[str, Any]:
    """Dialogues by their number of turns, in the same bins and to the same scale for all runs."""
    longest = max((turns for counts in lengths for turns, _ in counts), default=1)
    width = 2 * -(-max(longest, 1) // (2 * _MOST_BARS))
    runs = [
        [dict.fromkeys(("passed", "failed", "unscored"), 0) for _ in range(0, longest or 1, width)] for _ in lengths
    ]
    for bins, counts in zip(runs, lengths, strict=True):
        for (turns, outcome), count in counts.items():
            bins[max(turns - 1, 0) // width][outcome] += count
    return {"width": width, "runs": runs, "tallest": max(sum(each.values()) for bins in runs for each in bins) or 1}
