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
    """The base class of sources of goals, each with the ontology, database, examples and scorers that go with them.

    This is how MultiWOZ reaches the core without the core importing it.
    """

    scorers: Sequence[str] = ()
    file: Path | None = None
    suite = Suite()

    def goals(self, n: int | None, seed: int) -> list[Goal]:
        """The first `n` goals for `seed`, or the source's default number for None.

        A larger `n` must give the same ones first.
        """
        raise NotImplementedError

    def ontology(self) -> Ontology:
        """The ontology of this source's goals. By default it is empty."""
        return Ontology()

    def database(self) -> Database:
        """The entities that this source's goals are about, by domain. By default there are none."""
        return {}

    def examples(self) -> Mapping[str, Examples]:
        """Example utterances as `{domain: {move: [text]}}`, with `{slot}` where a value goes. By default, none.

        It is called often, so an override should cache its result.
        """
        return {}

    def load(self) -> None:
        """Do any slow preparation now, before the first dialogue."""

    def read_acts(self, turns: Sequence[Turn]) -> list[list[Act]] | None:
        """Each turn's acts, read from its text, or None if this source has no reader."""
        return None


class GoalList(GoalSource):
    """A fixed list of goals, from a file or from code."""

    given: Ontology | None = None
    """An ontology that came with the goals."""
    source_name: str | None = None
    """The name of the goal source whose ontology and scorers these goals use."""
    is_corpus = False

    def __init__(self, goals: list[Goal], file: Path | None = None, places: Mapping[str, str] | None = None) -> None:
        """Hold `goals`, with the `places` in `file` that error messages cite, by goal id, such as "row 3"."""
        self._goals, self.file, self._places = goals, file, places or {}

    def place_of(self, goal: Goal) -> str:
        """Where the goal is, for an error message, such as "goals.csv, row 3"."""
        return f"{self.file or 'goals'}, {self._places.get(goal.id, goal.id)}"

    def keep(self, goals: list[Goal]) -> None:
        """Replace the list's goals with `goals`."""
        self._goals = goals

    def goals(self, n: int | None, seed: int) -> list[Goal]:
        """The first `n` goals, or all for None, whatever the `seed`. Raises `InputError` if there are too few."""
        if n is not None and n > len(self._goals):
            raise InputError(f"-n is {n}, but {self.file or 'the list'} has {len(self._goals)} goals.")
        return self._goals[:n]
