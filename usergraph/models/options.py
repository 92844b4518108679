"""Types that the models' options share."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

Share = Annotated[float, Field(gt=0, le=1)]
RepetitionPenalty = Annotated[float, Field(gt=0, allow_inf_nan=False)]
PenaltyAlpha = Annotated[float, Field(ge=0, le=1)]


class Sampling(BaseModel):
    """How one call's tokens are chosen. An option that is None stays as the model has it."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    temperature: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    top_k: NonNegativeInt | None = None
    top_p: Share | None = None
    repetition_penalty: RepetitionPenalty | None = None
    penalty_alpha: PenaltyAlpha | None = None

    @property
    def given(self) -> dict[str, object]:
        """The options that are not None, by name."""
        return without_none(**vars(self))


def without_none(**options: object) -> dict[str, object]:
    """The options that are not None. The rest are left to the provider, since some models refuse any value for them."""
    return {name: value for name, value in options.items() if value is not None}
