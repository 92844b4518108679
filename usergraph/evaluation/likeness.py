"""How like a corpus of people a set of dialogues is, by the measures of Zhang and Balog (2020)."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from usergraph.evaluation.ledger import read_turns
from usergraph.evaluation.statistics import mean
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.ontology import Ontology


def is_wordless(dialogues: Sequence[Dialogue]) -> bool:
    return not any(turn.text for dialogue in dialogues for turn in dialogue.turns)


def profile(dialogues: Sequence[Dialogue], ontology: Ontology | None) -> dict[str, Any]:
    """User turns a dialogue, the user's share of its acts, and the user's acts by intent.

    Acts are read from the words by `ontology`, or without one are the stored ones. A turn has each intent once.
    """
    turns, shares, intents = [], [], Counter[str]()
    for dialogue in (dialogue for dialogue in dialogues if dialogue.turns):
        acts = read_turns(dialogue, ontology) if ontology is not None else [t.acts or [] for t in dialogue.turns]
        kinds = [{act.intent for act in said} or {"other"} for said in acts]
        own = [
            kind for turn, said in zip(dialogue.turns, kinds, strict=True) if turn.speaker == "user" for kind in said
        ]
        turns.append((sum(turn.speaker == "user" for turn in dialogue.turns), 1))
        shares.append((len(own) / sum(map(len, kinds)), 1))
        intents.update(own)
    return {"user_turns": mean(turns), "user_share": mean(shares), "acts": dict(sorted(intents.items()))}


def ds_kl(ours: Mapping[str, int], theirs: Mapping[str, int]) -> float | None:
    """The mean of the two Kullback-Leibler divergences, in nats, with one added to every count.

    None if the two have no act in common, which means that they are labelled in different schemes.
    """
    if not (ours.keys() & theirs.keys()) - {"other"}:
        return None
    acts = sorted(ours.keys() | theirs.keys())
    p, q = ([(side.get(act, 0) + 1) / (sum(side.values()) + len(acts)) for act in acts] for side in (ours, theirs))
    return math.fsum((one - other) * math.log(one / other) for one, other in zip(p, q, strict=True)) / 2
