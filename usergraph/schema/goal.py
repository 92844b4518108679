"""What the simulated user wants."""

import hashlib
import json
import re
from operator import not_
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from usergraph.schema.expect import Expect
from usergraph.schema.lenient import LenientModel, Name, Text, Texts, as_item_list, lower_if_text, require_distinct_keys
from usergraph.schema.scenario import Scenario
from usergraph.schema.storable import HIDDEN

GoalBehaviour = Literal[
    "terse",
    "typos",
    "changes_mind",
    "all_at_once",
    "impatient",
    "side_question",
    "vague",
    "angry",
    "presses",
    "late",
    "strict",
]
"""One of `grounded`'s options. `late` puts `changed_from` off to the end, and `strict` leaves at a wrong booking."""
_ROLES = {"user": "user", "customer": "user", "assistant": "assistant", "bot": "assistant"}


def _split_at_commas(names: Any) -> Any:
    """`names` as a list without empty items. A string is split at its commas."""
    return as_item_list([name.strip() for name in names.split(",")] if isinstance(names, str) else names)


def _to_snake_case(name: Any) -> Any:
    """A string in lower case, with underscores for its spaces and hyphens. Anything else is unchanged."""
    return re.sub("[ -]", "_", lower_if_text(name)) if isinstance(name, str) else name


class Reference(LenientModel):
    """A value that the user learns in an earlier task, written `{from: meal.name}`."""

    source: Text = Field(alias="from", pattern=r"^.+\..+$")

    @property
    def task(self) -> str:
        """The label of the task referred to: `meal` in `meal.name`."""
        return self.source.rpartition(".")[0]

    @property
    def slot(self) -> str:
        """The slot referred to, in lower case: `name` in `meal.name`."""
        return self.source.rpartition(".")[2].lower()


Values = Annotated[dict[Name, Text | Reference], BeforeValidator(require_distinct_keys)]


class Task(LenientModel):
    """One thing to get done in one domain. The user first gives the values in `changed_from`, and takes them back."""

    id: Text | None = None
    domain: Name
    intent: Text | None = None
    constraints: Values = {}
    fallback: Values = {}
    booking: Values = {}
    booking_fallback: Values = {}
    requests: Annotated[list[Name], BeforeValidator(lambda v: v.split(",") if isinstance(v, str) else v)] = []
    changed_from: Annotated[dict[Name, Text], BeforeValidator(require_distinct_keys)] = Field({}, exclude_if=not_)

    @model_validator(mode="after")
    def _check_changed_from(self) -> Self:
        """The task. Raises `ValueError` if a slot in `changed_from` has no other value in constraints or booking."""
        for slot, first in self.changed_from.items():
            is_same = str((self.constraints | self.booking).get(slot, first)).lower() == first.lower()
            if is_same and HIDDEN not in first:
                raise ValueError(f"`changed_from` needs `{slot}` to have another value in `constraints` or `booking`")
        return self

    @property
    def label(self) -> str:
        """The name by which a `Reference` points at this task: its id, or else its domain."""
        return self.id or self.domain

    def values(self) -> list[tuple[str, str | Reference]]:
        """Every (slot, value) of the constraints, their fallback, the booking and its fallback, in that order."""
        groups = (self.constraints, self.fallback, self.booking, self.booking_fallback)
        return [pair for group in groups for pair in group.items()]


class EarlierTurn(LenientModel):
    """A turn of a goal's `history`. It may also be written `user: TEXT` or `assistant: TEXT`."""

    role: Annotated[
        Literal["user", "assistant"], BeforeValidator(lambda role: _ROLES.get(str(lower_if_text(role)), role))
    ]
    content: Text

    @model_validator(mode="before")
    @classmethod
    def _expand_shorthand(cls, data: Any) -> Any:
        """`{role, content}` for a turn written `user: TEXT`, as a string or a mapping. Other data passes through."""
        data = dict([data.split(":", 1)]) if isinstance(data, str) and ":" in data else data
        is_short = isinstance(data, dict) and len(data) == 1 and lower_if_text(next(iter(data))) in _ROLES
        return dict(zip(("role", "content"), *data.items(), strict=True)) if is_short else data


class Goal(LenientModel):
    """What the user wants: tasks in order, a description in prose, or both.

    Tasks are `inferred` if a model wrote them from the prose. `opening` is sent as the first message, after any
    `history`. What is in `withhold` is given only when asked for. A `script` is all that the user says, unless it is to
    `carry_on` with the tasks. `rules` names the file's rules that the goal tests.
    """

    id: Text = ""
    description: Text | None = None
    persona: Text | None = None
    facts: Annotated[dict[Name, Text], BeforeValidator(require_distinct_keys)] = {}
    variables: dict[str, JsonValue] = {}
    tasks: Annotated[list[Task], BeforeValidator(as_item_list)] = []
    inferred: bool = False
    expect: Expect | None = None
    opening: Text | None = Field(None, exclude_if=not_)
    history: Annotated[list[EarlierTurn], BeforeValidator(as_item_list)] = Field([], exclude_if=not_)
    withhold: Annotated[list[Name], BeforeValidator(_split_at_commas)] = Field([], exclude_if=not_)
    language: Text | None = Field(None, exclude_if=not_)
    tags: Annotated[list[Name], BeforeValidator(_split_at_commas)] = Field([], exclude_if=not_)
    environment: Scenario | None = Field(None, exclude_if=not_)
    script: Texts = Field([], exclude_if=not_)
    carry_on: bool = Field(False, exclude_if=not_)
    behaviours: Annotated[
        list[Annotated[GoalBehaviour, BeforeValidator(_to_snake_case)]], BeforeValidator(_split_at_commas)
    ] = Field([], exclude_if=not_)
    rules: Annotated[list[Name], BeforeValidator(_split_at_commas)] = Field([], exclude_if=not_)

    @model_validator(mode="after")
    def _check_and_set_id(self) -> Self:
        """The goal, with a hash of its content as `id` if it had none.

        Raises `ValueError` if it is empty, its fields conflict, or a reference or `withhold` names something unknown.
        """
        if not (self.tasks or self.description or self.script):
            raise ValueError("a goal needs `tasks` or a `description`, or a `script`")
        if self.script and self.opening:
            raise ValueError("a `script` has its own first line, so leave `opening` out")
        if self.carry_on and not (self.script and self.tasks):
            raise ValueError("`carry_on` needs a `script`, and `tasks` to carry on with")
        earlier: list[str] = []
        for task in self.tasks:
            for slot, value in task.values():
                if isinstance(value, Reference) and value.task not in earlier:
                    raise ValueError(f"`{slot}` refers to `{value.task}`, which is not the id of an earlier task")
            earlier.append(task.label)
        known = [*self.facts, *(slot for task in self.tasks for slot, _ in task.values())]
        if unknown := [name for name in self.withhold if name not in known]:
            raise ValueError(f"`withhold` names `{unknown[0]}`, which is neither among the `facts` nor a task's slot")
        if not self.id:
            content = json.dumps(self.model_dump(exclude_defaults=True), sort_keys=True)
            object.__setattr__(self, "id", hashlib.sha256(content.encode()).hexdigest()[:10])
        return self

    @property
    def lines(self) -> list[str]:
        """The user's first messages, which are sent verbatim: the `script`, or else the `opening`, or none."""
        return self.script or ([self.opening] if self.opening else [])

    @property
    def own_expect(self) -> Expect | None:
        """`expect`, or None if all of it came from the file's expectations of every goal."""
        return self.expect if self.expect and not self.expect.shared else None

    def task(self, reference: Reference) -> Task:
        """The first task whose `label` is the one that `reference` names."""
        return next(task for task in self.tasks if task.label == reference.task)
