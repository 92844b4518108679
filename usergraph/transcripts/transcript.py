"""A dialogue from a corpus: what the user wanted, and what was said."""

from collections.abc import Sequence
from typing import NamedTuple

from usergraph.schema.dialogue import EndReason, Speaker, Turn
from usergraph.schema.goal import Goal


class Transcript(NamedTuple):
    """A recorded dialogue: its goal, its turns and, where known, its trial, end reason and verdict."""

    goal: Goal
    turns: list[Turn]
    trial: int | None = None
    end_reason: EndReason | None = None
    success: bool | None = None
    """The verdict that was recorded with it."""


def alternating_turns(texts: Sequence[str], first: str = "user") -> list[Turn]:
    """A turn for each of `texts`, with the user and the system alternating, starting with `first`."""
    order: tuple[Speaker, Speaker] = ("user", "system") if first.lower() == "user" else ("system", "user")
    return [Turn(speaker=order[index % 2], text=text) for index, text in enumerate(texts)]
