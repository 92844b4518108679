"""A dialogue act."""

from typing import NamedTuple


class Act(NamedTuple):
    """One thing that an utterance does, such as `Act("inform", "train", "arrive by", "15:00")`."""

    intent: str
    domain: str = "general"
    slot: str = ""
    value: str = ""
