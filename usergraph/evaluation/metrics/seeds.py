"""The cells of an experiment that differ only in their seed, taken together."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from usergraph.evaluation.metrics.comparison import Results
from usergraph.evaluation.metrics.summary import summarise
from usergraph.schema.dialogue import Dialogue

_SHARED_SETTINGS = (
    "strategy",
    "model",
    "system",
    "goals",
    "ontology",
    "environment",
    "reader",
    "judge",
    "scorer",
    "max_turns",
)


def averaged_over_seeds(cells: Sequence[Results]) -> list[Results]:
    """An experiment's cells, with those that differ only in their seed pooled into one run.

    Each seed is a further trial, so the run's intervals are clustered by goal, as those of `--trials` are.
    """
    groups: dict[str, list[Results]] = {}
    for cell in cells:
        groups.setdefault(_without_seed(cell), []).append(cell)
    return [
        run for name, group in groups.items() for run in ([_pooled(name, group)] if _can_be_pooled(group) else group)
    ]


def _without_seed(cell: Results) -> str:
    """The cell's name without the part that a `seed` axis gave it."""
    experiment, slash, name = cell.name.rpartition("/")
    label = f"seed={cell.record['settings'].get('seed')}"
    return experiment + slash + re.sub(f"^{label}(?:_|$)|_{label}(?=_|$)", "", name, count=1)


def _can_be_pooled(cells: Sequence[Results]) -> bool:
    """Whether there are several cells, which differ in their seeds alone, and in which each id means one goal."""

    def configuration(cell: Results) -> list[Any]:
        """The cell's settings and input hashes that must be equal for pooling."""
        return [*map(cell.record["settings"].get, _SHARED_SETTINGS), cell.record.get("hashes")]

    seeds = {cell.record["settings"].get("seed") for cell in cells}
    if not 1 < len(cells) == len(seeds) or any(configuration(cell) != configuration(cells[0]) for cell in cells):
        return False
    contents: dict[str, int] = {}
    goals = ((goal, content) for cell in cells for goal, (content, _) in cell.goals.items())
    return all(contents.setdefault(goal, content) == content for goal, content in goals)


def _pooled(name: str, cells: Sequence[Results]) -> Results:
    """One run made of the cells' dialogues, with a new summary and a name such as "NAME (3 seeds)"."""
    record = {**cells[0].record, "requested": sum(cell.record["requested"] for cell in cells)}
    count = f"{len(cells)} seeds"
    name = f"{name} ({count})" if name.rpartition("/")[2] else name + count
    return Results(name, record, summarise(_as_trials(cells), record), partial(_as_trials, cells))


def _as_trials(cells: Sequence[Results]) -> Iterator[Dialogue]:
    """The dialogues of all cells, renumbered so that each cell's trials follow those of the cell before."""
    first = 0
    for cell in cells:
        yield from (dialogue.model_copy(update={"trial": first + dialogue.trial}) for dialogue in cell.dialogues())
        first += cell.record["settings"]["trials"]
