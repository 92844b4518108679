"""The words for a move that need no model: its examples and its template."""

from itertools import chain, islice

from usergraph.nodes.base.context import Context, bank_of
from usergraph.nodes.grounded.manner import Manner
from usergraph.prompts.moves import neutral_wording, with_lead
from usergraph.reading.verifier import UtteranceSpec, problems
from usergraph.schema.move import Move

_DRAWS = 12


def examples_of(move: Move, brief: UtteranceSpec, manner: Manner, context: Context, count: int) -> list[str]:
    """Examples that say the move and no more: people's where there are any, and neutral ones to make up the number."""
    rng, strict = context.rng, UtteranceSpec(move.acts, brief.situation)
    domain = brief.situation.topics[0] if move.domain == "general" else move.domain
    human = () if manner.terse else bank_of(context).wordings(move, domain, rng)
    drawn = [neutral_wording(move, context.ontology, rng, terse=manner.terse) for _ in range(_DRAWS)]
    found: list[str] = []
    for source, most in ((human, count - 1), (drawn, count)):
        sound = (text for text in source if text not in found and not problems(text, strict, context.ontology))
        found.extend(islice(sound, most - len(found)))
    rng.shuffle(found)
    return found or drawn[:1]


def template_of(move: Move, brief: UtteranceSpec, manner: Manner, context: Context) -> str:
    """A neutral wording: one that passes the verifier, unless the ontology gives that too little to go by."""
    if move.number is not None:
        return str(move.number)
    drawn = [neutral_wording(move, context.ontology, context.rng, terse=manner.terse) for _ in range(_DRAWS)]
    sound = (text for text in drawn if not problems(text, UtteranceSpec(move.acts, brief.situation), context.ontology))
    return next(chain(sound, drawn))


def add_opener(text: str, move: Move, manner: Manner, context: Context, anger: int = 0) -> str:
    """`text` after a few words that tie it to the bot's reply, which a small model gets wrong more often than not."""
    if (manner.terse and not anger) or not text or move.number is not None:
        return text
    is_hurried = manner.impatient and move.name not in ("goodbye", "give_up")
    return with_lead(text, move, context.rng, f"anger {anger}" if anger else "hurry" if is_hurried else None)
