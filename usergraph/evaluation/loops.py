"""Detecting a dialogue that repeats itself, as opposed to one that is merely long."""

import re
from collections.abc import Sequence
from functools import lru_cache

from usergraph.schema.dialogue import Speaker, Turn

REPEATS = 3
_SAME_UTTERANCE = 4
# "Yes please" may rightly answer many different questions.
_SHORTEST_UTTERANCE = 4


def is_looping(turns: Sequence[Turn]) -> bool:
    """Whether the last exchange has occurred three times, or its user's turn (of four words or more) four times.

    The repeats may be anywhere in the dialogue. Case and punctuation are ignored.
    """
    said = [_lower_words(turn.text) for turn in turns]
    exchanges = [(said[i], said[i + 1]) for i, turn in enumerate(turns[:-1]) if turn.speaker == "user"]
    if not exchanges:
        return False
    last = exchanges[-1][0]
    repeats = sum(utterance == last for utterance, _ in exchanges) if len(last) >= _SHORTEST_UTTERANCE else 0
    return exchanges.count(exchanges[-1]) >= REPEATS or repeats >= _SAME_UTTERANCE


def is_stuck(turns: Sequence[Turn], speaker: Speaker) -> bool:
    """Whether the speaker's last three turns have the same words."""
    said = [_lower_words(turn.text) for turn in turns if turn.speaker == speaker][-REPEATS:]
    return len(said) == REPEATS and len(set(said)) == 1


@lru_cache(maxsize=4096)
def _lower_words(text: str) -> tuple[str, ...]:
    """The words of `text` in lower case, without punctuation."""
    return tuple(re.findall(r"\w+", text.lower()))
