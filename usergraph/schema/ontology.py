"""What can be talked about: domains, their slots and the slots' values."""

import re
from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import AfterValidator

from usergraph.schema.database import Database
from usergraph.schema.goal import Goal, Name, Text, Written

Kind = Literal["text", "number", "time", "date", "boolean", "phone", "code"]
MoveName = Literal[
    "open", "inform", "answer", "correct", "change", "fallback", "book", "request", "confirm", "give_up", "goodbye"
]
Examples = dict[MoveName, list[Text]]
"""Ways to make each move, with `{slot}` where a value goes."""


def _compiles(pattern: str) -> str:
    try:
        re.compile(f"(?:{pattern})")
    except re.error as error:
        raise ValueError(f"not a regular expression: {error.msg}") from error
    return pattern


class Slot(Written):
    """`names` are other words for the slot, `synonyms` other words for its values, `pattern` the shape of the rest.

    `cues` stand next to a value and tell its role, as "from" and "nights" do. `questions` ask for the slot without
    naming it. `phrase` is how a value goes into a sentence, as in `leaving after {}`. A slot that is not `informable`
    is only ever told by the bot.
    """

    kind: Kind = "text"
    values: list[Text] = []
    match: Literal["equal", "at_least", "at_most"] = "equal"
    names: list[Name] = []
    cues: list[Name] = []
    questions: list[Name] = []
    synonyms: dict[Text, list[Text]] = {}
    pattern: Annotated[str, AfterValidator(_compiles)] | None = None
    phrase: str | None = None
    informable: bool = True


class Domain(Written):
    """`names` are other words for the domain. `database` is a file of its entities."""

    slots: dict[Name, Slot] = {}
    names: list[Name] = []
    database: Text | None = None
    examples: Examples = {}


class Ontology(Written):
    domains: dict[Name, Domain] = {}

    def slot(self, domain: str, name: str) -> Slot:
        """The slot's definition, or a plain one if there is none."""
        return self.domains.get(domain, _NO_DOMAIN).slots.get(name, _PLAIN_SLOT)

    def slots(self, domain: str) -> dict[str, Slot]:
        return self.domains.get(domain, _NO_DOMAIN).slots


_NO_DOMAIN, _PLAIN_SLOT = Domain(), Slot()


def is_key(domain: str, slot: str) -> bool:
    """Whether the slot says which entity is meant: `name` or `id`, alone or after the domain's name."""
    return slot.replace("_", " ").removeprefix(f"{domain} ") in ("name", "id")


def derive_ontology(goals: Iterable[Goal], given: Ontology | None = None, database: Database | None = None) -> Ontology:
    """The domains, slots and values that `goals` and `database` have, added to those that are `given`.

    A slot that is not given gets the kind that its values have, and is informable if a goal has a value for it.
    """
    seen: dict[str, dict[str, set[str]]] = {}
    wished = set()
    for task in (task for goal in goals for task in goal.tasks):
        columns = seen.setdefault(task.domain, {})
        for name, value in [*task.values(), *((name, None) for name in task.requests)]:
            columns.setdefault(name, set()).update([value] if isinstance(value, str) and value != "dontcare" else [])
            wished |= {(task.domain, name)} if value else set()
    for domain, rows in (database or {}).items():
        for name, value in (cell for row in rows for cell in row.items()):
            seen.setdefault(domain, {}).setdefault(name, set()).add(value)
    domains = dict(given.domains if given else {})
    for domain, columns in seen.items():
        slots = dict(domains.get(domain, _NO_DOMAIN).slots)
        for name, found in columns.items():
            slot = slots.get(name) or Slot(informable=(domain, name) in wished or is_key(domain, name))
            kind = slot.kind if "kind" in slot.model_fields_set else _kind({*found, *slot.values})
            values = {value.lower(): value for value in reversed([*slot.values, *sorted(found)])}
            slots[name] = slot.model_copy(update={"kind": kind, "values": list(reversed(values.values()))})
        domains[domain] = domains.get(domain, _NO_DOMAIN).model_copy(update={"slots": slots})
    return Ontology(domains=domains)


def _kind(values: set[str]) -> Kind:
    shapes: dict[Kind, str] = {"boolean": "yes|no", "number": r"[1-9]\d{0,3}|0", "time": r"\d\d:\d\d"}
    fitting = (kind for kind, shape in shapes.items() if all(re.fullmatch(shape, value.lower()) for value in values))
    return next(fitting, "text") if values else "text"
