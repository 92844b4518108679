"""The kinds of customer."""

import random
from typing import Annotated, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, NonNegativeInt

from usergraph.schema.goal import Goal

Behaviour = Literal["side_question", "vague", "angry", "presses"]
Chance = Annotated[float, Field(ge=0, le=1), BeforeValidator(lambda v: {"true": 1, "false": 0}.get(str(v).lower(), v))]


class Manner(BaseModel):
    """The options for how the grounded customer behaves, which may be combined.

    `patience` is how many setbacks it puts up with in one task. A behaviour is true, or the share of dialogues that
    have it.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    persona: str | None = None
    patience: NonNegativeInt | None = None
    terse: bool = False
    typos: bool = False
    changes_mind: bool = False
    all_at_once: bool = False
    impatient: bool = False
    side_question: Chance = 0
    vague: Chance = 0
    angry: Chance = 0
    presses: Chance = 0

    @property
    def setbacks(self) -> int:
        """How many setbacks the customer puts up with in a task: `patience`, or else 1 if impatient and 4 if not."""
        return self.patience if self.patience is not None else 1 if self.impatient else 4

    def of(self, goal: Goal) -> "Manner":
        """This manner, with the options that the goal's `behaviours` name switched on."""
        own = [name for name in goal.behaviours if name in Manner.model_fields]
        return self.model_copy(update=dict.fromkeys(own, True)) if own else self

    def draw(self, rng: random.Random) -> list[Behaviour]:
        """The behaviours for one dialogue: those of side_question, vague, angry and presses that win their own draw."""
        return [name for name in get_args(Behaviour) if getattr(self, name) and rng.random() < getattr(self, name)]
