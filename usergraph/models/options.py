"""Types that the models' options share."""

from typing import Annotated

from pydantic import Field

Share = Annotated[float, Field(gt=0, le=1)]


def given(**options: object) -> dict[str, object]:
    """The options that are set. The rest are left to the provider, since some models refuse any value for them."""
    return {name: value for name, value in options.items() if value is not None}
