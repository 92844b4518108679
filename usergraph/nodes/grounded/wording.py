"""The words for a move that need no model: its examples and its template."""

import re
from itertools import chain, islice

from usergraph.language.rules import english
from usergraph.language.rules.reading import read
from usergraph.language.rules.topics import Situation
from usergraph.language.text import words
from usergraph.language.verifier import Brief, problems
from usergraph.nodes.context import Context, bank_of
from usergraph.nodes.grounded.manner import Manner
from usergraph.prompts.moves import neutral_wording, with_lead
from usergraph.schema.move import Move
from usergraph.schema.ontology import Ontology

_DRAWS = 12


def examples_of(move: Move, brief: Brief, manner: Manner, context: Context, count: int) -> list[str]:
    """Examples that say the move and no more: people's where there are any, and neutral ones to make up the number."""
    rng, strict = context.rng, Brief(move.acts, brief.situation)
    domain = next(iter(brief.situation.topics)) if move.domain == "general" else move.domain
    human = () if manner.terse else bank_of(context).wordings(move, domain, rng)
    neutral = (neutral_wording(move, context.ontology, rng, terse=manner.terse) for _ in range(_DRAWS))
    found: list[str] = []
    for source, most in ((human, count - 1), (neutral, count)):
        sound = (text for text in source if text not in found and not problems(text, strict, context.ontology))
        found.extend(islice(sound, most - len(found)))
    rng.shuffle(found)
    return [_led(text, move, manner, context) for text in found] or [template_of(move, brief, manner, context)]


def template_of(move: Move, brief: Brief, manner: Manner, context: Context) -> str:
    """A neutral wording: one that passes the verifier, unless the ontology gives it too little to go by."""
    drawn = [neutral_wording(move, context.ontology, context.rng, terse=manner.terse) for _ in range(_DRAWS)]
    sound = (text for text in drawn if not problems(text, Brief(move.acts, brief.situation), context.ontology))
    return _led(next(chain(sound, drawn)), move, manner, context)


def trimmed(text: str, move: Move, brief: Brief, ontology: Ontology) -> str:
    return text


def _led(text: str, move: Move, manner: Manner, context: Context) -> str:
    if manner.terse:
        return text
    return with_lead(text, move, context.rng, hurried=manner.impatient and move.name not in ("goodbye", "give_up"))
