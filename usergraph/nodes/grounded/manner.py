"""The kinds of customer."""

from pydantic import BaseModel, ConfigDict, NonNegativeInt


class Manner(BaseModel):
    """`patience` is how many setbacks the customer puts up with in one task. The options combine."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    persona: str | None = None
    patience: NonNegativeInt | None = None
    terse: bool = False
    typos: bool = False
    changes_mind: bool = False
    all_at_once: bool = False
    impatient: bool = False

    @property
    def setbacks(self) -> int:
        return self.patience if self.patience is not None else 1 if self.impatient else 4
