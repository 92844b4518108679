"""Dialogues that are kept as acts without words: lists of `[speaker, act]`."""

from collections.abc import Iterator
from typing import Any

from usergraph.schema.act import Act
from usergraph.schema.dialogue import Turn
from usergraph.schema.goal import Goal
from usergraph.transcripts.transcript import Transcript


def is_acts_only(data: Any) -> bool:
    """Whether `data` is a list of dialogues of `[speaker, act]` pairs, judging by its first turn."""
    first = data[0][0] if isinstance(data, list) and data and isinstance(data[0], list) and data[0] else None
    return isinstance(first, list) and len(first) == 2 and str(first[0]).lower() in ("user", "agent", "system")


def read_acts_only(dialogues: list[list[list[str]]]) -> Iterator[Transcript]:
    """A transcript for each dialogue, with one act and no text in each turn, and a placeholder goal numbered from 1."""
    for number, acts in enumerate(dialogues, start=1):
        turns = [
            Turn(speaker="user" if who.lower() == "user" else "system", text="", acts=[Act(act.strip().lower())])
            for who, act in acts
        ]
        yield Transcript(Goal(id=str(number), description="Not recorded."), turns)
