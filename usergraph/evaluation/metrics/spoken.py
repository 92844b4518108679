"""`--scorer spoken`: how much of its goal the user said at all."""

from itertools import pairwise
from typing import Any

from usergraph.language.derivation import derive_ontology
from usergraph.schema.dialogue import Dialogue
from usergraph.values.mentions import Spotter
from usergraph.values.shapes import as_amount, as_boolean
from usergraph.values.text import contains_phrase, words


def spoken(dialogue: Dialogue) -> dict[str, Any]:
    """`{"values": share}`: how many of the goal's first-choice values the user said, in any role, from 0 to 1.

    The share is None if the goal has no such values. A yes or no counts if its slot is named.
    """
    tokens = words(" . ".join(turn.text for turn in dialogue.turns if turn.speaker == "user"))
    mentions = Spotter(derive_ontology([dialogue.goal])).find(tokens)
    heard = {value for mention in mentions for value in mention.readings.values()}
    heard |= {as_amount(value) or value for value in heard}
    said = [
        contains_phrase(" ".join(tokens), slot)
        if as_boolean(value)
        else value in heard or _is_run_together(value, tokens)
        for task in dialogue.goal.tasks
        for slot, value in (task.constraints | task.booking).items()
        if isinstance(value, str)
    ]
    return {"values": sum(said) / len(said) if said else None}


def _is_run_together(value: str, tokens: list[str]) -> bool:
    """Whether `value` is two neighbouring tokens joined, as `guesthouse` is "guest house"."""
    return any("".join(words(value)) == first + second for first, second in pairwise(tokens))
