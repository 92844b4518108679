"""A bot's sentences, for any ontology."""

from collections.abc import Mapping, Sequence

from usergraph.prompts.goals import join_with_and
from usergraph.prompts.moves import values_phrase
from usergraph.prompts.values import natural_spelling, slot_name
from usergraph.schema.act import Act
from usergraph.schema.dialogue import DONT_CARE
from usergraph.schema.ontology import Ontology
from usergraph.values.shapes import as_boolean

GOODBYE = "Thank you. Goodbye!"
ANYTHING_ELSE = "Is there anything else I can help with?"
_MOST_OPTIONS = 7


class Speech:
    """The templates of a bot's sentences about one domain."""

    def __init__(self, ontology: Ontology, domain: str) -> None:
        self._ontology, self._domain = ontology, domain

    def details(self, values: Mapping[str, str]) -> str:
        """The values as a phrase, such as "in the north with 4 stars", without those that are `dontcare`.

        Beside other values, that of the slot `name` comes first and bare, if the ontology lists that slot's values.
        """
        acts = [Act("inform", self._domain, slot, value) for slot, value in values.items() if value != DONT_CARE]
        names = [act for act in acts if act.slot == "name" and self._ontology.slot(*act[1:3]).values and acts[1:]]
        rest = values_phrase([act for act in acts if act not in names], self._ontology)
        return ", ".join([*(act.value for act in names), rest])

    def name(self, slot: str) -> str:
        """The slot's name as it is said to the customer."""
        return slot_name(slot, self._ontology.slot(self._domain, slot))

    def offer(self, name: str, wishes: Mapping[str, str]) -> str:
        """The sentence that offers `name`, with the `wishes` that it meets: "I have ..."."""
        return f"I have {name}, {said}." if (said := self.details(wishes)) else f"I have {name}."

    def no_match(self, wishes: Mapping[str, str]) -> str:
        """The sentence that says that nothing matches `wishes`."""
        return f"Sorry, there is no {self._domain} {self.details(wishes)}".rstrip() + "."

    def fact(self, slot: str, value: str | None) -> str:
        """The sentence that tells the slot's value, or for None that it is not known."""
        definition = self._ontology.slot(self._domain, slot)
        if value is None:
            return f"I don't know the {self.name(slot)}."
        if definition.kind == "boolean":
            return f"It {'has' if as_boolean(value) == 'yes' else 'does not have'} {self.name(slot)}."
        return f"The {self.name(slot)} is {natural_spelling(definition, value).rstrip('.')}."

    def question(self, slot: str, options: Sequence[str] = ()) -> str:
        """The question that asks for the slot. Two to seven `options` are listed, except for a boolean or a count."""
        if (kind := self._ontology.slot(self._domain, slot).kind) == "boolean":
            return f"Do you need {self.name(slot)}?"
        if kind == "number" and slot.endswith(("s", "people")):
            return f"How many {slot.removeprefix('number of ')}?"
        if 1 < len(options) <= _MOST_OPTIONS:
            return f"Which {self.name(slot)}: {', '.join(options[:-1])} or {options[-1]}?"
        return (
            f"Which {self.name(slot)} would you like?"
            if kind in ("date", "time")
            else f"What is the {self.name(slot)}?"
        )

    def options(self, slot: str, options: Sequence[str]) -> str:
        """The sentence that lists the slot's choices, at most 21 of them."""
        return f"For the {self.name(slot)}, the choices are {join_with_and(list(options[: 3 * _MOST_OPTIONS]))}."

    def confirmation(self, values: Mapping[str, str]) -> str:
        """The question that reads `values` back and asks whether to go ahead."""
        return f"That would be {said}. Shall I go ahead?" if (said := self.details(values)) else "Shall I go ahead?"
