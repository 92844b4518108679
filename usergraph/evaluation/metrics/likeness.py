"""How like a corpus of people a set of dialogues is, by the measures of Zhang and Balog (2020)."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from usergraph.evaluation.metrics.diversity import SAMPLE, UtteranceSample
from usergraph.evaluation.metrics.statistics import Cluster, mean
from usergraph.evaluation.metrics.telling_apart import discriminator_accuracy, trigram_ratio
from usergraph.reading.utterances import acts_by_rules
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.ontology import Ontology


class Profile:
    """Gathers dialogues' statistics: user turns a dialogue, the user's share of acts, and its acts by intent.

    Acts are read from the words by `ontology`, or without one are the stored ones. A turn has each intent once.
    """

    def __init__(self, ontology: Ontology | None) -> None:
        self._ontology, self._words, self._intents = ontology, UtteranceSample(), Counter[str]()
        self._turns: list[Cluster] = []
        self._shares: list[Cluster] = []

    def add(self, dialogue: Dialogue) -> None:
        """Count a dialogue's user turns and acts, and sample its words. One without turns is ignored."""
        if not (turns := dialogue.turns):
            return
        acts = (
            [turn.acts or [] for turn in turns] if self._ontology is None else acts_by_rules(dialogue, self._ontology)
        )
        kinds = [{act.intent for act in said} or {"other"} for said in acts]
        own = [kind for turn, said in zip(turns, kinds, strict=True) if turn.speaker == "user" for kind in said]
        self._turns.append((sum(turn.speaker == "user" for turn in turns), 1))
        self._shares.append((len(own) / sum(map(len, kinds)), 1))
        self._intents.update(own)
        self._words.add(dialogue)

    def figures(self) -> dict[str, Any]:
        """The means of `user_turns` and `user_share` with their intervals, and the user's `acts` by intent."""
        share = mean(self._shares)
        share |= {"low": max(share["low"], 0), "high": min(share["high"], 1)} if share["low"] is not None else {}
        return {"user_turns": mean(self._turns), "user_share": share, "acts": dict(sorted(self._intents.items()))}

    def against(self, humans: Iterable[Dialogue]) -> dict[str, Any]:
        """A comparison with human dialogues, under the keys `likeness` and `people`.

        `likeness` has both sides' figures and the measures of their distance. `people` is the humans' lexical diversity
        in as many words as ours.
        """
        theirs = Profile(self._ontology)
        for dialogue in humans:
            theirs.add(dialogue)
        sides = self._words.dialogues()[:SAMPLE], theirs._words.dialogues()
        words = {"told_apart": discriminator_accuracy(*sides), "trigrams": trigram_ratio(*sides)}
        return {
            "likeness": self.figures()
            | words
            | {"people": theirs.figures(), "ds_kl": ds_kl(self._intents, theirs._intents)},
            "people": theirs._words.measures_at_size(self._words.measures()["words"] or 0),
        }


def ds_kl(ours: Mapping[str, int], theirs: Mapping[str, int]) -> float | None:
    """The symmetric Kullback-Leibler divergence of two counts of acts, in nats.

    It is the mean of the two directions, with one added to every count. None if the sides share no act but `other`,
    since they are then labelled in different schemes.
    """
    if not (ours.keys() & theirs.keys()) - {"other"}:
        return None
    acts = sorted(ours.keys() | theirs.keys())
    p, q = ([(side.get(act, 0) + 1) / (sum(side.values()) + len(acts)) for act in acts] for side in (ours, theirs))
    return math.fsum((one - other) * math.log(one / other) for one, other in zip(p, q, strict=True)) / 2
