"""A worksheet with those nested in it, laid flat: the fields to fill and the points to act at, in order."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from usergraph.agents.worksheet.declaration import Field
from usergraph.agents.worksheet.knowledge import Knowledge
from usergraph.agents.worksheet.predicates import Predicate
from usergraph.schema.dialogue import DONT_CARE


@dataclass(frozen=True)
class Blank:
    """`definition` has its `kind` and `values` settled. `conditions` are its own and its worksheets'."""

    slot: str
    definition: Field
    conditions: tuple[Predicate, ...]


@dataclass(frozen=True)
class Checkpoint:
    """Where `slots` are read back if need be, and `action` is called. That of a field waits for its value."""

    slots: tuple[str, ...]
    action: str | None
    confirm: bool
    conditions: tuple[Predicate, ...]
    is_of_a_field: bool = False


@dataclass
class Form:
    """One domain. With `knowledge`, its slot `name` is a row of that. One without steps only answers questions."""

    domain: str
    description: str | None = None
    knowledge: Knowledge | None = None
    steps: list[Blank | Checkpoint] = field(default_factory=list)
    keys: dict[str, str] = field(default_factory=dict)
    """The argument of an action that each slot goes to."""

    @property
    def blanks(self) -> dict[str, Blank]:
        return {step.slot: step for step in self.steps if isinstance(step, Blank)}

    def active(self, values: Mapping[str, str]) -> tuple[list[Blank | Checkpoint], dict[str, str]]:
        """The steps that are switched on, and the values of those. A field that is off switches nothing else on."""
        steps, held = [], dict[str, str]()
        for step in self.steps:
            is_idle = isinstance(step, Checkpoint) and step.is_of_a_field and step.slots[0] not in held
            if not is_idle and all(condition.holds(held) for condition in step.conditions):
                steps.append(step)
                if isinstance(step, Blank) and values.get(step.slot, DONT_CARE) != DONT_CARE:
                    held[step.slot] = values[step.slot]
        return steps, held


def spaced(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.lower())) or name


def identifier(name: str) -> str:
    return spaced(name).replace(" ", "_")


def action_name(action: str) -> str:
    return action.rpartition(":")[2]
