"""Training the NLU's classifiers for one speaker, from utterances and their acts."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, Self

from usergraph.multiwoz.nlu.classifier import Classifier
from usergraph.multiwoz.nlu.features import masked_sentences
from usergraph.schema.act import Act
from usergraph.schema.ontology import Ontology
from usergraph.values.mentions import Spotter

NO_SLOT = "-"


class NluClassifiers(NamedTuple):
    """The four classifiers that the NLU applies to one speaker's sentences."""

    domain: Classifier
    """Which domain is the sentence about?"""
    slot: Classifier
    """Which slot does this mention fill, if any?"""
    intent: Classifier
    """What is done with that value: is it told, recommended, refused?"""
    bare: Classifier
    """Which acts without a spoken value does it hold? The labels are `intent:slot`."""

    def save(self, folder: Path) -> None:
        """Create `folder`, which must not exist, and write the four classifiers into it."""
        folder.mkdir()
        for name, head in self._asdict().items():
            head.save(folder / name)

    @classmethod
    def load(cls, folder: Path) -> Self:
        """The classifiers that `save` wrote into `folder`."""
        return cls(*(Classifier.load(folder / name) for name in cls._fields))


def train_classifiers(examples: Iterable[tuple[str, list[Act]]], ontology: Ontology) -> NluClassifiers:
    """The four classifiers, trained on pairs of an utterance and its acts.

    An act is matched to a mention by its slot and value, so the examples need no spans.
    """
    spotter = Spotter(ontology)
    booleans = {n for d in ontology.domains.values() for n, slot in d.slots.items() if slot.kind == "boolean"}
    domains, slots, intents, bare = [], [], [], []
    for text, acts in examples:
        whole: set[str] = set()
        for sentence in masked_sentences(text, spotter):
            features = sentence.features()
            whole |= features
            for place, mention in sentence.mentions.items():
                readings = {(slot, value) for (_, slot), value in mention.readings.items()}
                act = next((act for act in acts if (act.slot, act.value) in readings), None)
                slots.append((sentence.features_at(place), [act.slot if act else NO_SLOT]))
                if act:
                    intents.append((features, [act.intent]))
        if about := {act.domain for act in acts} & ontology.domains.keys():
            domains.append((whole, about))
        bare.append((whole, {f"{act.intent}:{act.slot}" for act in acts if not act.value or act.slot in booleans}))
    return NluClassifiers(
        domain=Classifier.train(domains),
        slot=Classifier.train(slots),
        intent=Classifier.train(intents),
        bare=Classifier.train(bare),
    )
