"""A summary's coverage: what its run reached, how each fared, and what it never reached."""

from collections.abc import Mapping
from typing import Any, NamedTuple

Row = Mapping[str, Any]
_KINDS = ("rules", "tools", "values", "tags")


class CoverageGroup(NamedTuple):
    """The coverage rows of one `kind`, split by whether any dialogue reached them. Most failures come first."""

    kind: str
    reached: list[Row]
    unreached: list[Row]

    @property
    def total(self) -> int:
        """The number of rows, reached or not."""
        return len(self.reached) + len(self.unreached)


def coverage_of(summary: Mapping[str, Any]) -> list[CoverageGroup]:
    """The summary's coverage of each kind that has rows: rules, tools, values, tags. Empty for an older run."""
    listed = summary.get("coverage") or {}
    return [_split_by_reached(kind, rows) for kind in _KINDS if (rows := listed.get(kind))]


def _split_by_reached(kind: str, rows: list[Row]) -> CoverageGroup:
    """The rows split into `reached`, which have dialogues, and `unreached`, which have none.

    The reached are sorted by most failures, and then most dialogues.
    """
    reached = sorted((row for row in rows if row["dialogues"]), key=lambda row: (-row["failed"], -row["dialogues"]))
    return CoverageGroup(kind, reached, [row for row in rows if not row["dialogues"]])
