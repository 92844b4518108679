"""The words for a move that need no model: its examples and its template."""

from itertools import chain, islice

from usergraph.nodes.base.context import Context, example_bank_of
from usergraph.nodes.grounded.manner import Manner
from usergraph.prompts.moves import neutral_wording, with_lead
from usergraph.reading.verifier import UtteranceSpec, utterance_problems
from usergraph.schema.move import Move

_DRAWS = 12


def examples_of(move: Move, brief: UtteranceSpec, manner: Manner, context: Context, count: int) -> list[str]:
    """Up to `count` wordings that say the move and no more, shuffled. If none passes, one unverified wording.

    All but one may be people's examples, except for a terse customer, and neutral wordings make up the number. Of
    `brief`, only the `situation` is used: the context in which a wording is read back to check it.
    """
    rng, exact_spec = context.rng, UtteranceSpec(move.acts, brief.situation)
    domain = brief.situation.topics[0] if move.domain == "general" else move.domain
    human = () if manner.terse else example_bank_of(context).wordings(move, domain, rng)
    drawn = [neutral_wording(move, context.ontology, rng, terse=manner.terse) for _ in range(_DRAWS)]
    found: list[str] = []
    for source, most in ((human, count - 1), (drawn, count)):
        verified = (
            text for text in source if text not in found and not utterance_problems(text, exact_spec, context.ontology)
        )
        found.extend(islice(verified, most - len(found)))
    rng.shuffle(found)
    return found or drawn[:1]


def template_of(move: Move, brief: UtteranceSpec, manner: Manner, context: Context) -> str:
    """A random neutral wording of the move that passes the verifier, or else the first drawn. Or a menu's number.

    It is possible that all twelve draws fail, where the ontology gives the verifier too little to go by.
    """
    if move.number is not None:
        return str(move.number)
    drawn = [neutral_wording(move, context.ontology, context.rng, terse=manner.terse) for _ in range(_DRAWS)]
    verified = (
        text
        for text in drawn
        if not utterance_problems(text, UtteranceSpec(move.acts, brief.situation), context.ontology)
    )
    return next(chain(verified, drawn))


def add_opener(text: str, move: Move, manner: Manner, context: Context, anger: int = 0) -> str:
    """`text` after a few words that tie it to the bot's reply, or show anger or hurry.

    Empty text, a menu's number and a terse customer who is not angry get none. Code adds them because a small model
    gets them wrong more often than not.
    """
    if (manner.terse and not anger) or not text or move.number is not None:
        return text
    is_hurried = manner.impatient and move.name not in ("goodbye", "give_up")
    return with_lead(text, move, context.rng, f"anger {anger}" if anger else "hurry" if is_hurried else None)
