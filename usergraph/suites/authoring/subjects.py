"""Which of an ontology's domains and intents a transcript is about, by the words that it shares with each."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from usergraph.schema.dialogue import Turn
from usergraph.schema.ontology import Domain, Ontology
from usergraph.values.phrases import stems

# A domain's own name weighs this much more than a word of one of its slots or values.
_NAME_WEIGHT, _MOST_LISTED, _PRIOR_EXPONENT = 3, 30, 0.15


class DomainClassifier:
    """Finds the domains and intents that a transcript is about, by the words that it shares with each."""

    def __init__(self, ontology: Ontology, transcripts: Sequence[Sequence[Turn]]) -> None:
        """Index each domain's words, and set each domain's prior from how many of the `transcripts` are about it.

        A domain that few of them are about needs more evidence.
        """
        self._ontology = ontology
        self._names = {name: stems(" ".join([name, *domain.names])) for name, domain in ontology.domains.items()}
        self._words = {name: _domain_stems(domain) | self._names[name] for name, domain in ontology.domains.items()}
        shared = Counter(word for own in self._words.values() for word in own)
        self._rarity = {word: math.log(1 + len(self._words) / count) for word, count in shared.items()}
        self._shares = dict.fromkeys(self._words, 1.0)
        counts = Counter(map(self._best_domain, transcripts))
        self._shares = {name: (counts[name] + 1) ** _PRIOR_EXPONENT for name in self._words}

    def domains_in(self, turns: Sequence[Turn]) -> list[tuple[str, int]]:
        """The transcript's domains in order, each with the number of the turn that it starts at.

        A further domain counts only if the customer names it.
        """
        starts = [0]
        for number, turn in enumerate(turns):
            current = self._best_domain(turns[starts[-1] : number]) if number > starts[-1] + 1 else None
            named = [
                name for name, words in self._names.items() if turn.speaker == "user" and words <= stems(turn.text)
            ]
            if current and named and current not in named and self._best_domain(turns[number : number + 4]) in named:
                starts.append(number)
        found = (
            (self._best_domain(turns[start:end]), start) for start, end in zip(starts, [*starts[1:], None], strict=True)
        )
        return [(domain, next(alike)[1]) for domain, alike in groupby(found, key=lambda pair: pair[0]) if domain]

    def intent_in(self, domain: str, turns: Sequence[Turn], *, is_transaction: bool) -> str | None:
        """The domain's intent, a transaction or not as asked, whose name shares most word stems with the customer.

        If none shares any, it is the first such intent, and None only if there is none. In a domain with no intents,
        the choice is among those of its other names that the customer used.
        """
        described, said = self._ontology.domains[domain], [stems(t.text) for t in turns if t.speaker == "user"]
        intents = [name for name, each in described.intents.items() if each.transaction == is_transaction]
        intents = (
            intents if described.intents else [n for n in described.names if any(stems(n) & each for each in said)]
        )
        return max(intents, key=lambda name: sum(len(stems(name) & each) for each in said), default=None)

    def _best_domain(self, turns: Sequence[Turn]) -> str | None:
        """The domain whose words best fit the turns, with extra weight on the customer's first message.

        None if no word fits, unless there is only one domain.
        """
        opening = [turn for turn in turns if turn.speaker == "user"][:1]
        said = Counter(word for turn in [*turns, *opening * _NAME_WEIGHT] for word in stems(turn.text))
        scores = {
            name: self._shares[name]
            * sum(
                math.sqrt(said[word]) * self._rarity[word] * (_NAME_WEIGHT if word in self._names[name] else 1)
                for word in sorted(words & said.keys())
            )
            for name, words in self._words.items()
        }
        best = max(scores, key=scores.__getitem__)
        return best if scores[best] or len(scores) == 1 else None


def _domain_stems(domain: Domain) -> set[str]:
    """The stems of the domain's intents, slots and short lists of values, less short and common words."""
    values = [value for slot in domain.slots.values() if len(slot.values) <= _MOST_LISTED for value in slot.values]
    found = stems(" ".join([*domain.intents, *domain.slots, *values]))
    return {word for word in found if len(word) > 2 and word.isalpha()} - stems("yes has are the for and get find")
