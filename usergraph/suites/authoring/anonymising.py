"""Replacing the names, numbers and addresses in goals that came from transcripts."""

import random
import re
from collections import Counter
from collections.abc import Sequence

from usergraph.reading.personal import DetailKind, detail_kind_of, introductions
from usergraph.schema.dialogue import Turn
from usergraph.schema.goal import Goal, Task
from usergraph.schema.ontology import Ontology
from usergraph.values.shapes import as_date
from usergraph.values.text import contains_phrase, words

# A proper name that fewer customers than this gave may be a person's, whatever slot it was read for.
_MIN_PUBLIC_COUNT, _LONGEST_CODE = 3, 4
STAND_INS: dict[DetailKind, str] = {
    "name": "Alex Example",
    "address": "1 Example Street",
    "email": "alex@example.com",
    "phone": "202-555-0100",
}


class Anonymiser:
    """Replaces the personal details in a goal with stand-ins."""

    def __init__(self, goals: Sequence[Goal], transcripts: Sequence[Sequence[Turn]], ontology: Ontology) -> None:
        """Count the values in all the `goals`, and gather the personal details in them and in the `transcripts`.

        `ontology` lists the values that are the business's own, which are kept.
        """
        self._ontology, self._numbers, self._rng = ontology, dict[str, str](), random.Random(0)
        own = [{(slot, str(value)) for task in goal.tasks for slot, value in task.values()} for goal in goals]
        self._counts = Counter(pair for pairs in own for pair in sorted(pairs))
        facts = [pair for goal in goals for pair in goal.facts.items()]
        personal = [value for slot, value in [*self._counts, *facts] if detail_kind_of(slot, value, is_typed=True)]
        self._personal = " . ".join([*personal, *(each for turns in transcripts for each in introductions(turns))])

    def __call__(self, goal: Goal) -> Goal:
        """A copy of the goal with all its facts, and the personal values of its tasks, replaced by stand-ins."""
        facts = {name: self._anonymise_value("", name, fact, is_fact=True) for name, fact in goal.facts.items()}
        return goal.model_copy(update={"tasks": list(map(self._anonymise_task, goal.tasks)), "facts": facts})

    def _anonymise_task(self, task: Task) -> Task:
        """A copy of the task with the personal values in its constraints, booking and fallbacks replaced."""
        groups = {key: getattr(task, key) for key in ("constraints", "fallback", "booking", "booking_fallback")}
        replaced = {
            key: {slot: self._anonymise_value(task.domain, slot, str(value)) for slot, value in values.items()}
            for key, values in groups.items()
        }
        return task.model_copy(update=replaced)

    def _anonymise_value(self, domain: str, slot: str, value: str, *, is_fact: bool = False) -> str:
        """`value` itself if it is safe to keep, and otherwise a stand-in. A fact is always replaced.

        Safe is what `_is_public` allows, or a date, time, sum, number or yes/no whose slot's name is not personal. The
        stand-in is a fixed example, a code of the same shape (the same each time for one code), the slot's commonest
        public value, or "Example <Slot>".
        """
        is_typed = self._ontology.slot(domain, slot).kind in ("date", "time", "money", "number", "boolean")
        sort = detail_kind_of(slot, value, is_typed=is_typed)
        if not (sort or is_fact) and (is_typed or self._is_public(domain, slot, value)):
            return value
        if sort in STAND_INS:
            return STAND_INS[sort]
        if sort is None and value.istitle() and contains_phrase(self._personal, value):
            return STAND_INS["name"]
        if any(map(str.isdecimal, value)) and (sort or is_fact) and len(value.split()) <= _LONGEST_CODE:
            return self._numbers.setdefault(value, self._fake_code(value))
        others = (other for (name, other), _ in self._counts.most_common() if name == slot and not (sort or is_fact))
        public = (other for other in others if self._is_public(domain, slot, other))
        return next(public, f"Example {slot.replace('_', ' ').title()}")

    def _is_public(self, domain: str, slot: str, value: str) -> bool:
        """Whether the value is safe to keep: it is no personal detail, and is listed, common or one lower-case word.

        Common means that three goals have it. An unlisted value must not occur in anyone's personal details.
        """
        if detail_kind_of(slot, value, is_typed=False):
            return False
        if value.lower() in map(str.lower, self._ontology.slot(domain, slot).values):
            return True
        is_plain = value.islower() and len(words(value)) == 1
        return not contains_phrase(self._personal, value) and (
            is_plain or self._counts[slot, value] >= _MIN_PUBLIC_COUNT
        )

    def _fake_code(self, code: str) -> str:
        """`code` with random digits, and "example" for each run of three letters or more. A date is "1 January 1990".

        It keeps its shape, and a prefix of three capitals, so that a bot takes it for a code of that kind. `code` must
        have a digit.
        """
        if as_date(code) and not code.isdigit():
            return "1 January 1990"
        figures = re.sub(r"\d", lambda _: self._rng.choice("123456789"), code)
        return self._fake_code(code) if figures == code else re.sub(r"[^\W\d_]{3,}", _mask_letters, figures)


def _mask_letters(letters: re.Match[str]) -> str:
    """The word "example" in place of the matched letters. Three capitals, as in a code's prefix, are kept."""
    return letters[0] if letters[0].isupper() and len(letters[0]) == 3 else "example"
