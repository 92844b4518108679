"""What a run must know about a node. A strategy's traits are those of its nodes, so they hold however it is nested."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from usergraph.evaluation.scorer import Scorer
from usergraph.models.model import Model
from usergraph.prompts.taxonomy import Features, merge_features
from usergraph.schema.goal import Goal

F = TypeVar("F", bound=Callable[..., Any])
Caveat = Callable[[Goal, Model | None], Iterable[str]]
"""What a node will not honour of a goal with this model, each as the end of a sentence."""


@dataclass(frozen=True)
class Traits:
    """What a node needs and contributes: its part of the label, its checks, loaders, files and scorers."""

    features: Features = field(default_factory=dict)
    needs_model: bool = True
    needs_readings: bool = False
    """Whether the turns of `history` must have been read, and not only at the end of the dialogue."""
    goal_source: str | None = None
    """The goal source whose ontology and scorers suit the node, when the goals come from a file."""
    goal_checks: tuple[Callable[[Goal], None], ...] = ()
    """Each raises `InputError` for a goal that the node cannot play."""
    loaders: tuple[Callable[[Model | None], object], ...] = ()
    """Slow preparation, done before the first dialogue."""
    files: tuple[str, ...] = ()
    """Inputs whose contents may not change while a run is resumed."""
    scorers: Mapping[str, Scorer] = field(default_factory=dict)
    caveats: tuple[Caveat, ...] = ()
    reads_notes: bool = True
    """Whether the state's `notes` can reach the user's words."""


def with_traits(node: F, traits: Traits) -> F:
    """Set `node.traits`, and return the same node."""
    node.traits = traits  # type: ignore[attr-defined]
    return node


def combine_traits(parts: Iterable[Traits]) -> Traits:
    """The traits of a strategy made of `parts`: whatever any needs or has. It reads notes only if all of them do."""
    parts = list(parts)
    return Traits(
        features=merge_features(part.features for part in parts),
        needs_model=any(part.needs_model for part in parts),
        needs_readings=any(part.needs_readings for part in parts),
        goal_source=next(filter(None, (part.goal_source for part in parts)), None),
        goal_checks=tuple(dict.fromkeys(check for part in parts for check in part.goal_checks)),
        loaders=tuple(dict.fromkeys(loader for part in parts for loader in part.loaders)),
        files=tuple(dict.fromkeys(file for part in parts for file in part.files)),
        caveats=tuple(dict.fromkeys(caveat for part in parts for caveat in part.caveats)),
        reads_notes=all(part.reads_notes for part in parts),
        scorers={name: scorer for part in parts for name, scorer in part.scorers.items()},
    )
