"""Which of an ontology's domains and intents a transcript is about, by the words that it shares with each."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from usergraph.schema.dialogue import Turn
from usergraph.schema.ontology import Domain, Ontology
from usergraph.values.phrases import stems

# A domain's own name weighs this much more than a word of one of its slots or values.
_NAMED, _MOST_LISTED, _BY_SHARE = 3, 30, 0.15


class Subjects:
    """A domain that few of the `transcripts` are about needs more to speak for it."""

    def __init__(self, ontology: Ontology, transcripts: Sequence[Sequence[Turn]]) -> None:
        self._ontology = ontology
        self._names = {name: stems(" ".join([name, *domain.names])) for name, domain in ontology.domains.items()}
        self._words = {name: _words_of(domain) | self._names[name] for name, domain in ontology.domains.items()}
        shared = Counter(word for own in self._words.values() for word in own)
        self._rarity = {word: math.log(1 + len(self._words) / count) for word, count in shared.items()}
        self._shares = dict.fromkeys(self._words, 1.0)
        counts = Counter(map(self._best, transcripts))
        self._shares = {name: (counts[name] + 1) ** _BY_SHARE for name in self._words}

    def domains_in(self, turns: Sequence[Turn]) -> list[tuple[str, int]]:
        """Each domain, with the turn that it starts at. A further one counts if the customer names it."""
        starts = [0]
        for number, turn in enumerate(turns):
            current = self._best(turns[starts[-1] : number]) if number > starts[-1] + 1 else None
            named = [
                name for name, words in self._names.items() if turn.speaker == "user" and words <= stems(turn.text)
            ]
            if current and named and current not in named and self._best(turns[number : number + 4]) in named:
                starts.append(number)
        found = ((self._best(turns[start:end]), start) for start, end in zip(starts, [*starts[1:], None], strict=True))
        return [(domain, next(alike)[1]) for domain, alike in groupby(found, key=lambda pair: pair[0]) if domain]

    def intent_in(self, domain: str, turns: Sequence[Turn], *, is_transaction: bool) -> str | None:
        """The domain's intent of that kind whose name the customer's words fit best."""
        described, said = self._ontology.domains[domain], [stems(t.text) for t in turns if t.speaker == "user"]
        intents = [name for name, each in described.intents.items() if each.transaction == is_transaction]
        intents = (
            intents if described.intents else [n for n in described.names if any(stems(n) & each for each in said)]
        )
        return max(intents, key=lambda name: sum(len(stems(name) & each) for each in said), default=None)

    def _best(self, turns: Sequence[Turn]) -> str | None:
        opening = [turn for turn in turns if turn.speaker == "user"][:1]
        said = Counter(word for turn in [*turns, *opening * _NAMED] for word in stems(turn.text))
        scores = {
            name: self._shares[name]
            * sum(
                math.sqrt(said[word]) * self._rarity[word] * (_NAMED if word in self._names[name] else 1)
                for word in sorted(words & said.keys())
            )
            for name, words in self._words.items()
        }
        best = max(scores, key=scores.__getitem__)
        return best if scores[best] or len(scores) == 1 else None


def _words_of(domain: Domain) -> set[str]:
    values = [value for slot in domain.slots.values() if len(slot.values) <= _MOST_LISTED for value in slot.values]
    found = stems(" ".join([*domain.intents, *domain.slots, *values]))
    return {word for word in found if len(word) > 2 and word.isalpha()} - stems("yes has are the for and get find")
