"""`--scorer spoken`: how much of its goal the user said at all."""

from typing import Any

from usergraph.language.mentions import Spotter
from usergraph.language.text import words
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.ontology import derive_ontology


def spoken(dialogue: Dialogue) -> dict[str, Any]:
    """The share of first-choice values in the user's words, in any role. A yes or no counts if its slot is named."""
    tokens = words(" . ".join(turn.text for turn in dialogue.turns if turn.speaker == "user"))
    mentions = Spotter(derive_ontology([dialogue.goal])).find(tokens)
    heard = {value for mention in mentions for value in mention.readings.values()}
    said = [
        f" {' '.join(words(slot))} " in f" {' '.join(tokens)} " if value.lower() in ("yes", "no") else value in heard
        for task in dialogue.goal.tasks
        for slot, value in (task.constraints | task.booking).items()
        if isinstance(value, str)
    ]
    return {"values": sum(said) / len(said) if said else None}
