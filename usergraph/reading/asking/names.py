"""Which of a task's slots and the customer's facts a question is about."""

import re
from collections.abc import Iterator, Mapping

from usergraph.language.conventions import conventions_for
from usergraph.schema.goal import Goal, Task
from usergraph.schema.ontology import Ontology
from usergraph.values.phrases import stems
from usergraph.values.text import contains_phrase, words

_GENERIC = stems("number id code of the my no full your type")
_TOKEN = re.compile(r"[\w.+-]+@[\w.-]*\w|\+?\(?\d[\d ()-]{5,}\d|\b(?=[A-Z-]*\d)[A-Z\d][A-Z\d-]{3,}\b")


class SlotNames:
    """Matches a question's words to the names of the customer's facts and of one task's slots, if there is a task."""

    def __init__(self, goal: Goal, task: Task | None, ontology: Ontology) -> None:
        """Gather the spellings of the goal's facts and the task's slots, and the task's values as `wanted`."""
        self.facts = goal.facts
        self.wanted = {slot: value for slot, value in task.values() if isinstance(value, str)} if task else {}
        self._spellings = {name: [name, *conventions_for("", name)["names"]] for name in goal.facts}
        self._questions: dict[str, list[str]] = {}
        for name, _ in task.values() if task else ():
            slot = ontology.slot(task.domain if task else "", name)
            self._spellings[name], self._questions[name] = [name, *slot.names], slot.questions

    def __contains__(self, name: str) -> bool:
        """Whether `name` is one of the task's slots or the customer's facts."""
        return name in self._spellings

    def named_in(self, text: str) -> list[str]:
        """The slots and facts whose names `text` has in full. "Date of birth" does not name the `date` as well.

        Names are matched as stems, in any order and anywhere in `text`.
        """
        said, found = stems(text), dict[str, set[str]]()
        for name, spellings in self._spellings.items():
            whole = [
                each for each in spellings if each == name or " " in each or name not in self.facts or each not in name
            ]
            if fitting := [own for own in map(stems, whole) if own and own <= said and not own <= _GENERIC]:
                found[name] = max(fitting, key=len)
        return [name for name, own in found.items() if not any(own < other for other in found.values())]

    def meant_by(self, subject: str) -> list[str]:
        """The slots and facts that `subject` names, or else the first that shares its distinctive words.

        Words such as "ID" and "number" are not distinctive, so "customer ID" means `customer number`.
        """
        _, has_owner, owned = subject.rpartition("'s ")
        if has_owner and stems(owned) - _GENERIC - stems("name"):
            # A "pet's age" is not the `pet`.
            return [name for name in self.named_in(subject) if stems(" ".join(self._spellings[name])) & stems(owned)]
        if named := self.named_in(subject):
            # A "company name" is not the customer's own.
            return [name for name in named if name not in self.facts or not _is_another_kind_of_name(subject, name)]
        asked = stems(subject) - _GENERIC
        telling = ((name, stems(each) - _GENERIC) for name, own in self._spellings.items() for each in own)
        return [name for name, own in telling if own and asked and (own <= asked or asked <= own)][:1]

    def is_generic(self, subject: str) -> bool:
        """Whether `subject` has only generic words, as "number" in "the number on your account" does."""
        return stems(subject) <= _GENERIC

    def asked_by(self, question: str) -> list[str]:
        """The slots that `question` asks for without naming them, as "How many?" does."""
        return [name for name, ways in self._questions.items() if any(contains_phrase(question, way) for way in ways)]

    def read_back(self, text: str) -> Iterator[tuple[str, str]]:
        """A (name, value) pair for each fact that `text` states: its own value, or else another of the same shape.

        Only an email, a phone number or a code can be found by its shape.
        """
        others = [token for token in _TOKEN.findall(text) if not _is_among(token, self.facts | self.wanted)]
        for name, fact in self.facts.items():
            alike = [token for token in others if _shape(token) == _shape(fact) and _TOKEN.fullmatch(fact)]
            if contains_phrase(text, fact) or alike:
                yield name, fact if contains_phrase(text, fact) else alike[0]


def _is_another_kind_of_name(subject: str, name: str) -> bool:
    """Whether `name` is the fact "name" and `subject` asks for another name, such as a "company name"."""
    return name == "name" and bool(stems(subject) - stems("name full first last legal own given family and"))


def _is_among(token: str, values: Mapping[str, str]) -> bool:
    """Whether `token` is one of the mapping's values, ignoring case and spacing."""
    return any("".join(words(token)) == "".join(words(value)) for value in values.values())


def _shape(value: str) -> str:
    """ "@" for an email address, and otherwise the value's letters and digits with each digit as 0."""
    return "@" if "@" in value else re.sub(r"\d", "0", re.sub(r"[\W_]", "", value))
