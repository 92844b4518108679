"""Phrasing a move with the local voice, an adapter that has learnt to word moves as customers do."""

import json
from functools import cache

from usergraph.models.model import Call, Model
from usergraph.models.specs import VOICE
from usergraph.nodes.context import Context, complete
from usergraph.prompts.parts import move_line
from usergraph.schema.move import Move
from usergraph.schema.ontology import Ontology
from usergraph.values.phrases import stems
from usergraph.values.text import words

_HOME = {"attraction", "hotel", "restaurant", "taxi", "train"}
# People often come straight to the point. These are the shares of such leads that are said.
_SAID = {"greet": 0.2, "thanks": 0.6, "accept": 0.7}


def is_at_home(ontology: Ontology) -> bool:
    """Whether these are the domains in which it has heard people. In others, too many of its turns make no sense."""
    return ontology.domains.keys() >= _HOME


async def voiced(move: Move, voice: Model, context: Context) -> str:
    """The voice's words for `move`, mostly with its lead."""
    if context.rng.random() >= _SAID.get(move.lead, 1):
        move = move.model_copy(update={"lead": "none"})
    written = await complete(context, Call(f"{move_line(move, context.ontology)} =>", stop=("\n",)), voice)
    return "" if written.truncated else written.text.strip()


def stray_words(text: str, move: Move, ontology: Ontology) -> list[str]:
    """The words that come neither from the move nor from what customers say whatever their business."""
    slots = [ontology.slot(act.domain, act.slot) for act in move.planned]
    own = [
        move_line(move, ontology),
        *(word for slot in slots for word in (*slot.names, *slot.cues, slot.phrase or "")),
    ]
    known, common = stems(" ".join(words(" ".join(own)))), _vocabulary("general") | _vocabulary(move.domain)
    return [word for word in words(text) if word.isalpha() and word not in common and not stems(word) <= known]


@cache
def _vocabulary(topic: str) -> frozenset[str]:
    return frozenset(json.loads((VOICE / "vocabulary.json").read_bytes()).get(topic, "").split())
