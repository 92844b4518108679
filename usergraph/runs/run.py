"""A run, finished or not."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import Any

from usergraph.corpora.run_folder import read_dialogues, read_record
from usergraph.evaluation.summary import summarise
from usergraph.schema.dialogue import Dialogue


@dataclass
class Run:
    """`record` and `summary` are what `run.json` and `summary.json` hold. `path` is None for a run kept in memory."""

    path: Path | None
    record: dict[str, Any] = field(repr=False)
    summary: dict[str, Any]
    _read: Callable[[], Iterator[Dialogue]] = field(repr=False)

    @cached_property
    def dialogues(self) -> list[Dialogue]:
        """In the order of their goals' ids, then their trials. Read on first use."""
        return list(self._read())

    @property
    def passed(self) -> bool:
        """Whether all were scored, the bot answered, and any `min_success` is reached: exit status 0."""
        is_whole = self.summary["scored"] == self.summary["requested"] and self.summary["answered"]
        return bool(is_whole and self.summary["success"]["rate"] >= (self.record["settings"].get("min_success") or 0))


def load_run(path: str | PathLike[str]) -> Run:
    """Open a run folder. The summary is worked out afresh, so a run that was killed has one too."""
    folder = Path(path).expanduser()
    record = read_record(folder)
    return Run(folder, record, summarise(read_dialogues(folder), record["requested"]), partial(read_dialogues, folder))
