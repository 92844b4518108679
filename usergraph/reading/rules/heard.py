"""A sentence with its topic and its values, and queries about the slots that it names."""

import re
from dataclasses import dataclass

from usergraph.reading import cues
from usergraph.reading.rules import english
from usergraph.reading.rules.roles import asked_by_cue
from usergraph.reading.rules.sentences import Sentence
from usergraph.reading.rules.topics import slots_mentioned
from usergraph.reading.situation import Situation
from usergraph.schema.act import Act
from usergraph.schema.ontology import Ontology
from usergraph.values.mentions import is_spottable

CLAUSE = re.compile(
    r" (?:,|but|as long as|though|however|(?:and )?(?=i |it should |it must )|and (?=do|can )|(?<=matter )just) ?"
)
_NOT_NEEDED = re.compile(r" (?:is not|isnt) (?:needed|necessary|required|available|included)")
# A label and its value, as in a recap's "Parking: no". In "parking, no wifi" the word belongs to what follows.
_LABELLED_NO = r"(?: [^\w ]| the answer| is)* (?:no|false|none)(?! \w)\b"


@dataclass(frozen=True)
class ParsedSentence:
    """A sentence with its domain, the values found in it, and the context in which it was read."""

    sentence: Sentence
    domain: str
    values: list[Act]
    ontology: Ontology
    situation: Situation

    def named(self, text: str) -> list[str]:
        """The slots that `text` names, or asks about, and that the sentence gives no value."""
        given = {act.slot for act in self.values}
        return [slot for slot in slots_mentioned(text, self.ontology, self.domain) if slot not in given]

    def questioned(self) -> list[str]:
        """The slots that a "when" or "where" in the sentence asks for, and that it gives no value."""
        slots = self.ontology.slots(self.domain)
        given = {act.slot for act in self.values}
        return [slot for slot in asked_by_cue(self.sentence, slots) if slot not in given]

    def is_boolean(self, slot: str) -> bool:
        return self.ontology.slot(self.domain, slot).kind == "boolean"

    def is_informable(self, slot: str) -> bool:
        """Whether the slot is one that a customer can give a value for."""
        return self.ontology.slot(self.domain, slot).informable

    def can_be_spotted(self, slot: str) -> bool:
        """Whether the slot's values can be found in text by code, as free text cannot."""
        return is_spottable(self.ontology.slot(self.domain, slot))

    def truth(self, slot: str) -> str:
        """The sentence's value for a yes-or-no slot: "no" if it negates the slot, and otherwise "yes".

        It is "yes" even if the sentence does not name the slot.
        """
        name = cues.slot_name_pattern(slot, self.ontology.slot(self.domain, slot))
        # A leading "No" answers the other speaker, and refuses nothing.
        text = re.sub(r"^no (?:, |(?=i |it |but |that |the |thank))", "", self.sentence.text)
        if re.search(rf"(?:{name}){_LABELLED_NO}", text):
            return "no"
        for clause in CLAUSE.split(text):
            if named := re.search(rf"(.*?){name}(.*)", clause):
                before = re.split(r"\b(?:and|or) (?:with|has|have|needs?|includes?)\b", named[1])[-1]
                before = before.rpartition(" with ")[2] if "without" in before else before
                if (english.NEGATION.search(before) and " pay " not in before) or _NOT_NEEDED.match(named[2]):
                    return "no"
        return "yes"
