"""A summary's coverage: what its run reached, how each fared, and what it never reached."""

from collections.abc import Mapping
from typing import Any, NamedTuple

Row = Mapping[str, Any]
_KINDS = ("rules", "tools", "values", "tags")


class Coverage(NamedTuple):
    """The rows of one `kind`. Of those `reached`, the ones with most failures come first."""

    kind: str
    reached: list[Row]
    unreached: list[Row]

    @property
    def total(self) -> int:
        return len(self.reached) + len(self.unreached)


def coverage_of(summary: Mapping[str, Any]) -> list[Coverage]:
    """An entry for each kind that has rows. Older runs have none."""
    listed = summary.get("coverage") or {}
    return [_split(kind, rows) for kind in _KINDS if (rows := listed.get(kind))]


def _split(kind: str, rows: list[Row]) -> Coverage:
    reached = sorted((row for row in rows if row["dialogues"]), key=lambda row: (-row["failed"], -row["dialogues"]))
    return Coverage(kind, reached, [row for row in rows if not row["dialogues"]])
