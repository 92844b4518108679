"""What can be talked about: domains, their slots and the slots' values."""

import re
from collections.abc import Iterable
from typing import Literal

from usergraph.schema.goal import Goal, Name, Text, Written

Kind = Literal["text", "number", "time", "date", "boolean", "phone", "code"]


class Slot(Written):
    """`names` are other words for the slot, `synonyms` other words for its values, `pattern` the shape of the rest.

    `phrase` is how a value goes into a sentence, as in `leaving after {}`. A slot that is not `informable` is
    only ever told by the bot.
    """

    kind: Kind = "text"
    values: list[Text] = []
    names: list[Name] = []
    synonyms: dict[Text, list[Text]] = {}
    pattern: str | None = None
    phrase: str | None = None
    informable: bool = True


class Domain(Written):
    slots: dict[Name, Slot] = {}


class Ontology(Written):
    domains: dict[Name, Domain] = {}

    def slot(self, domain: str, name: str) -> Slot:
        """The slot's definition, or a plain one if there is none."""
        return self.domains.get(domain, _NO_DOMAIN).slots.get(name, _PLAIN_SLOT)


_NO_DOMAIN, _PLAIN_SLOT = Domain(), Slot()


def derive_ontology(goals: Iterable[Goal]) -> Ontology:
    """The domains, slots and values that `goals` mention."""
    seen: dict[str, dict[str, set[str]]] = {}
    for task in (task for goal in goals for task in goal.tasks):
        slots = seen.setdefault(task.domain, {})
        for slot in task.requests:
            slots.setdefault(slot, set())
        for slot, value in task.values():
            slots.setdefault(slot, set()).update([value] if isinstance(value, str) else [])
    return Ontology(
        domains={
            domain: Domain(
                slots={
                    slot: Slot(values=sorted(values), kind=_kind(values), informable=bool(values))
                    for slot, values in slots.items()
                }
            )
            for domain, slots in seen.items()
        }
    )


def _kind(values: set[str]) -> Kind:
    shapes: dict[Kind, str] = {"boolean": "yes|no", "number": r"[1-9]\d{0,3}|0", "time": r"\d\d:\d\d"}
    fitting = (kind for kind, shape in shapes.items() if all(re.fullmatch(shape, value.lower()) for value in values))
    return next(fitting, "text") if values else "text"
