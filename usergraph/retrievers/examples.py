"""Finding the examples of a move that have a place for each of its values."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from usergraph.prompts.moves import fill_frame
from usergraph.prompts.values import natural_spelling
from usergraph.reading.utterances import slots_named
from usergraph.schema.dialogue import DONT_CARE
from usergraph.schema.move import AnyMoveName, Move
from usergraph.schema.ontology import Examples, Ontology

_BLANK = re.compile(r"\{([^{}]+)\}")
_MOST_TRIED = 40

_SlotSignature = tuple[frozenset[str], frozenset[str]]
"""The slots that have a blank, and those that are only named: the asked for, and the yes-or-no ones."""


class ExampleBank:
    """The ontology's examples, and those that a goal source adds by domain. `general` ones suit every domain."""

    def __init__(self, ontology: Ontology, added: Callable[[], Mapping[str, Examples]]) -> None:
        """Start with no indexes. `added` gives a goal source's examples by domain, and is called only when needed."""
        self._ontology, self._added = ontology, added
        self._indexes: dict[tuple[str, AnyMoveName], dict[_SlotSignature, list[str]]] = {}

    def wordings(self, move: Move, domain: str, rng: random.Random) -> Iterator[str]:
        """Yield up to 40 examples of the move with its values filled in, in random order. They may say more than it.

        An example must have exactly the move's slots, as blanks or by name. There are none if the move has a DONT_CARE
        value, or a slot that the domain lacks.
        """
        slots = self._ontology.slots(domain)
        acts = [act for act in move.acts if act.slot]
        if any(act.value == DONT_CARE or act.slot not in slots for act in acts):
            return
        values = {
            a.slot: natural_spelling(slots[a.slot], a.value)
            for a in acts
            if a.value and slots[a.slot].kind != "boolean"
        }
        signature = frozenset(values), frozenset(act.slot for act in acts if act.slot not in values)
        found = self._index(domain, move.name).get(signature, [])
        for example in rng.sample(found, min(len(found), _MOST_TRIED)):
            yield fill_frame(example, values)

    def _index(self, domain: str, move: AnyMoveName) -> dict[_SlotSignature, list[str]]:
        """The domain's and the general examples of a move, grouped by the slots that they use. Built once."""
        if (domain, move) not in self._indexes:
            own = self._ontology.domains[domain].examples if domain in self._ontology.domains else {}
            index = self._indexes[domain, move] = defaultdict(list)
            for examples in (own, self._added().get(domain, {}), self._added().get("general", {})):
                for example in next((own for name, own in examples.items() if name == move), []):
                    index[self._slot_signature(example, domain, move)].append(example)
        return self._indexes[domain, move]

    def _slot_signature(self, example: str, domain: str, move: AnyMoveName) -> _SlotSignature:
        """The slots that have a blank in the example, and those that it only names: requested or yes-or-no ones."""
        blanks = frozenset(name.strip().lower() for name in _BLANK.findall(example))
        named = slots_named(_BLANK.sub("0", example), self._ontology, domain)
        is_bare = {name: move == "request" or self._ontology.slot(domain, name).kind == "boolean" for name in named}
        return blanks, frozenset(name for name in named if is_bare[name])
