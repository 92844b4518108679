"""Where goals come from."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from usergraph.schema.act import Act
from usergraph.schema.database import Database
from usergraph.schema.dialogue import Turn
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Examples, Ontology
from usergraph.schema.suite import Suite

DEFAULT_COUNT = 10


class GoalSource:
    """Goals, and what goes with them. This is how MultiWOZ reaches the core without the core knowing it."""

    scorers: Sequence[str] = ()
    file: Path | None = None
    suite = Suite()

    def goals(self, n: int | None, seed: int) -> list[Goal]:
        """The first `n` goals. A larger `n` must give the same ones first."""
        raise NotImplementedError

    def ontology(self) -> Ontology:
        return Ontology()

    def database(self) -> Database:
        return {}

    def examples(self) -> Mapping[str, Examples]:
        """Ways to make each move, by domain. It is called often, so keep what it returns."""
        return {}

    def load(self) -> None:
        """Do any slow preparation now, before the first dialogue."""

    def read_acts(self, turns: Sequence[Turn]) -> list[list[Act]] | None:
        """Each turn's acts, read from its text, or None if this source has no reader."""
        return None


class GoalList(GoalSource):
    given: Ontology | None = None
    """An ontology that came with the goals."""
    suits: str | None = None
    """The goal source whose ontology and scorers are these goals' too."""
    is_corpus = False

    def __init__(self, goals: list[Goal], file: Path | None = None, places: Mapping[str, str] | None = None) -> None:
        self._goals, self.file, self._places = goals, file, places or {}

    def place_of(self, goal: Goal) -> str:
        return f"{self.file or 'goals'}, {self._places.get(goal.id, goal.id)}"

    def keep(self, goals: list[Goal]) -> None:
        self._goals = goals

    def goals(self, n: int | None, seed: int) -> list[Goal]:
        if n is not None and n > len(self._goals):
            raise InputError(f"-n is {n}, but {self.file or 'the list'} has {len(self._goals)} goals.")
        return self._goals[:n]
