"""Goals from transcripts with their names, numbers and addresses replaced."""

import random
import re
from collections import Counter
from collections.abc import Sequence

from usergraph.reading.personal import Sort, introductions, sort_of
from usergraph.schema.dialogue import Turn
from usergraph.schema.goal import Goal, Task
from usergraph.schema.ontology import Ontology
from usergraph.values.shapes import as_date
from usergraph.values.text import contains_phrase, words

# A proper name that fewer customers than this gave may be a person's, whatever slot it was read for.
_COMMON, _LONGEST_CODE = 3, 4
STAND_INS: dict[Sort, str] = {
    "name": "Alex Example",
    "address": "1 Example Street",
    "email": "alex@example.com",
    "phone": "202-555-0100",
}


class Anonymiser:
    """`ontology` has the values that are the business's own. `goals` and `transcripts` are all that were read."""

    def __init__(self, goals: Sequence[Goal], transcripts: Sequence[Sequence[Turn]], ontology: Ontology) -> None:
        self._ontology, self._numbers, self._rng = ontology, dict[str, str](), random.Random(0)
        own = [{(slot, str(value)) for task in goal.tasks for slot, value in task.values()} for goal in goals]
        self._counts = Counter(pair for pairs in own for pair in sorted(pairs))
        facts = [pair for goal in goals for pair in goal.facts.items()]
        personal = [value for slot, value in [*self._counts, *facts] if sort_of(slot, value, is_typed=True)]
        self._personal = " . ".join([*personal, *(each for turns in transcripts for each in introductions(turns))])

    def __call__(self, goal: Goal) -> Goal:
        facts = {name: self._replaced("", name, fact, is_fact=True) for name, fact in goal.facts.items()}
        return goal.model_copy(update={"tasks": list(map(self._task, goal.tasks)), "facts": facts})

    def _task(self, task: Task) -> Task:
        groups = {key: getattr(task, key) for key in ("constraints", "fallback", "booking", "booking_fallback")}
        replaced = {
            key: {slot: self._replaced(task.domain, slot, str(value)) for slot, value in values.items()}
            for key, values in groups.items()
        }
        return task.model_copy(update=replaced)

    def _replaced(self, domain: str, slot: str, value: str, *, is_fact: bool = False) -> str:
        is_typed = self._ontology.slot(domain, slot).kind in ("date", "time", "money", "number", "boolean")
        sort = sort_of(slot, value, is_typed=is_typed)
        if not (sort or is_fact) and (is_typed or self._is_public(domain, slot, value)):
            return value
        if sort in STAND_INS:
            return STAND_INS[sort]
        if sort is None and value.istitle() and contains_phrase(self._personal, value):
            return STAND_INS["name"]
        if any(map(str.isdigit, value)) and (sort or is_fact) and len(value.split()) <= _LONGEST_CODE:
            return self._numbers.setdefault(value, self._like(value))
        others = (other for (name, other), _ in self._counts.most_common() if name == slot and not (sort or is_fact))
        public = (other for other in others if self._is_public(domain, slot, other))
        return next(public, f"Example {slot.replace('_', ' ').title()}")

    def _is_public(self, domain: str, slot: str, value: str) -> bool:
        if sort_of(slot, value, is_typed=False):
            return False
        if value.lower() in map(str.lower, self._ontology.slot(domain, slot).values):
            return True
        is_plain = value.islower() and len(words(value)) == 1
        return not contains_phrase(self._personal, value) and (is_plain or self._counts[slot, value] >= _COMMON)

    def _like(self, code: str) -> str:
        """Other figures in the same places, so that a bot takes it for a code of that kind. A name in it goes too."""
        if as_date(code) and not code.isdigit():
            return "1 January 1990"
        figures = re.sub(r"\d", lambda _: self._rng.choice("123456789"), code)
        return self._like(code) if figures == code else re.sub(r"[^\W\d_]{3,}", _masked, figures)


def _masked(letters: re.Match[str]) -> str:
    return letters[0] if letters[0].isupper() and len(letters[0]) == 3 else "example"
