"""A worksheet with those nested in it, laid flat: the fields to fill and the points to act at, in order."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from usergraph.agents.worksheet.declaration import Field
from usergraph.agents.worksheet.knowledge import Knowledge
from usergraph.agents.worksheet.predicates import Predicate
from usergraph.schema.dialogue import DONT_CARE


@dataclass(frozen=True)
class FormField:
    """A field to fill. `definition` has its `kind` and `values` resolved.

    `conditions` are its own predicate and those of the worksheets around it.
    """

    slot: str
    definition: Field
    conditions: tuple[Predicate, ...]


@dataclass(frozen=True)
class Checkpoint:
    """A step at which `slots` are confirmed if need be, and `action` is called.

    One that `is_of_a_field` waits until that field has a value.
    """

    slots: tuple[str, ...]
    action: str | None
    confirm: bool
    conditions: tuple[Predicate, ...]
    is_of_a_field: bool = False


@dataclass
class Form:
    """The flattened worksheet of one domain. One without steps only answers questions.

    With `knowledge`, its slot `name` names a row of that knowledge base.
    """

    domain: str
    description: str | None = None
    knowledge: Knowledge | None = None
    steps: list[FormField | Checkpoint] = field(default_factory=list)
    keys: dict[str, str] = field(default_factory=dict)
    """The argument of an action that each slot goes to."""

    @property
    def blanks(self) -> dict[str, FormField]:
        """The form's fields by slot, in order."""
        return {step.slot: step for step in self.steps if isinstance(step, FormField)}

    def active(self, values: Mapping[str, str]) -> tuple[list[FormField | Checkpoint], dict[str, str]]:
        """`(steps, values)`: the steps whose conditions hold, and their fields' values by slot, without `dontcare`.

        The value of an inactive field counts for no later condition. A field's own checkpoint needs it to have a value.
        """
        steps, held = [], dict[str, str]()
        for step in self.steps:
            is_idle = isinstance(step, Checkpoint) and step.is_of_a_field and step.slots[0] not in held
            if not is_idle and all(condition.holds(held) for condition in step.conditions):
                steps.append(step)
                if isinstance(step, FormField) and values.get(step.slot, DONT_CARE) != DONT_CARE:
                    held[step.slot] = values[step.slot]
        return steps, held


def spaced_name(name: str) -> str:
    """The name as lower-case words with spaces: `Start_Date` becomes `start date`. Unchanged if it has no words."""
    return " ".join(re.findall(r"[^\W_]+", name.lower())) or name


def identifier(name: str) -> str:
    """The name as lower-case words with underscores: `Start Date` becomes `start_date`."""
    return spaced_name(name).replace(" ", "_")


def action_name(action: str) -> str:
    """The part of `action` after its last colon: `python:module:book` becomes `book`."""
    return action.rpartition(":")[2]
