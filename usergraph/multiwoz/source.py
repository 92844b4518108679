"""`--goals multiwoz`: goals from ConvLab's generator."""

import pickle
import random
from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any

from pydantic import Field

from usergraph.inputs.goal_source import DEFAULT_COUNT, GoalSource
from usergraph.multiwoz.database import database
from usergraph.multiwoz.examples import examples
from usergraph.multiwoz.goals import from_convlab
from usergraph.multiwoz.install import convlab_root
from usergraph.multiwoz.names import DOMAINS
from usergraph.multiwoz.nlu.loading import load_act_reader, read_dialogue
from usergraph.multiwoz.ontology import ontology
from usergraph.multiwoz.runtime import convlab, drawing_from
from usergraph.schema.act import Act
from usergraph.schema.database import Database
from usergraph.schema.dialogue import Turn
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Examples, Ontology
from usergraph.support.seeds import derive_seed


class MultiWoz(GoalSource):
    """The goal source for MultiWOZ. Each goal has one to `max_domains` domains.

    The hospital and the police are left out, since the release's data lacks them.
    """

    scorers = ("convlab",)

    def __init__(self, max_domains: Annotated[int, Field(ge=1, le=3)] = 3) -> None:
        self._max_domains = max_domains

    def goals(self, n: int | None, seed: int) -> list[Goal]:
        """`n` generated goals, or the default number for None. Each depends only on `seed` and its position."""
        return [self._draw_goal(seed, number) for number in range(1, (n or DEFAULT_COUNT) + 1)]

    def ontology(self) -> Ontology:
        return ontology()

    def database(self) -> Database:
        return database()

    def examples(self) -> dict[str, Examples]:
        """What MultiWOZ's users wrote, by domain and move."""
        return examples()

    def load(self) -> None:
        """Load the NLU, training it on first use."""
        load_act_reader()

    def read_acts(self, turns: Sequence[Turn]) -> list[list[Act]]:
        """Each turn's acts, as the NLU reads them from its text."""
        return read_dialogue(turns)

    def _draw_goal(self, seed: int, number: int) -> Goal:
        """The goal that ConvLab's generator draws for this seed and number."""
        with drawing_from(random.Random(derive_seed("multiwoz", seed, number))):
            while True:
                try:
                    return from_convlab(f"multiwoz-{seed}-{number}", self._generator.get_user_goal())
                except TypeError as error:
                    # ConvLab fails when moving a train to the day of the hotel leaves no train. Draw again.
                    if "NoneType" not in str(error):
                        raise

    @cached_property
    def _generator(self) -> Any:
        """ConvLab's `GoalGenerator`, limited to our domains and to `max_domains` of them a goal.

        Its constructor is skipped, because that needs a newer goal model than the one in the release.
        """
        module = convlab().goals
        generator = object.__new__(module.GoalGenerator)
        # This file is part of the release, whose hash was checked when it was installed.
        model = pickle.loads((convlab_root() / "convlab" / "human_eval" / "goal" / "goal_model.pkl").read_bytes())
        generator.ind_slot_dist, generator.ind_slot_value_dist, orderings, generator.book_dist = model
        kept = {o: p for o, p in orderings.items() if 0 < len(o) <= self._max_domains and set(o) <= set(DOMAINS)}
        generator.domain_ordering_dist = {ordering: p / sum(kept.values()) for ordering, p in kept.items()}
        generator.sample_info_from_trainset = generator.sample_reqt_from_trainset = False
        generator.db = module.Database()
        generator.train_database = generator.db.query("train", [])
        return generator
