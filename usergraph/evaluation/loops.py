"""Telling a dialogue that goes round in circles from one that is merely long."""

import re
from collections.abc import Sequence
from functools import lru_cache

from usergraph.schema.dialogue import Speaker, Turn

REPEATS = 3
_SAME_UTTERANCE = 4
# "Yes please" may rightly answer many different questions.
_SHORTEST_UTTERANCE = 4


def is_looping(turns: Sequence[Turn]) -> bool:
    """Whether the last exchange is the third of its kind, or the user has said the same sentence a fourth time."""
    said = [_plain(turn.text) for turn in turns]
    exchanges = [(said[i], said[i + 1]) for i, turn in enumerate(turns[:-1]) if turn.speaker == "user"]
    if not exchanges:
        return False
    last = exchanges[-1][0]
    repeats = sum(utterance == last for utterance, _ in exchanges) if len(last) >= _SHORTEST_UTTERANCE else 0
    return exchanges.count(exchanges[-1]) >= REPEATS or repeats >= _SAME_UTTERANCE


def is_stuck(turns: Sequence[Turn], speaker: Speaker) -> bool:
    """Whether the speaker's last three turns are the same."""
    said = [_plain(turn.text) for turn in turns if turn.speaker == speaker][-REPEATS:]
    return len(said) == REPEATS and len(set(said)) == 1


@lru_cache(maxsize=4096)
def _plain(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text.lower()))
