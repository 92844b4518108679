"""What the simulated user wants."""

import hashlib
import json
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from usergraph.schema.expect import Expect
from usergraph.schema.written import Name, Text, Written, distinct, one_or_more


class Reference(Written):
    """A value that the user learns in an earlier task, written `{from: meal.name}`."""

    source: Text = Field(alias="from", pattern=r"^.+\..+$")

    @property
    def task(self) -> str:
        return self.source.rpartition(".")[0]

    @property
    def slot(self) -> str:
        return self.source.rpartition(".")[2].lower()


Values = Annotated[dict[Name, Text | Reference], BeforeValidator(distinct)]


class Task(Written):
    """One thing to get done in one domain."""

    id: Text | None = None
    domain: Name
    intent: Text | None = None
    constraints: Values = {}
    fallback: Values = {}
    booking: Values = {}
    booking_fallback: Values = {}
    requests: Annotated[list[Name], BeforeValidator(lambda v: v.split(",") if isinstance(v, str) else v)] = []

    @property
    def label(self) -> str:
        """What a `Reference` calls this task."""
        return self.id or self.domain

    def values(self) -> list[tuple[str, str | Reference]]:
        """Every slot and value of the task, the fallbacks' too."""
        groups = (self.constraints, self.fallback, self.booking, self.booking_fallback)
        return [pair for group in groups for pair in group.items()]


class Goal(Written):
    """Tasks in order, a description in prose, or both. Tasks are `inferred` if a model wrote them from the prose."""

    id: Text = ""
    description: Text | None = None
    persona: Text | None = None
    facts: Annotated[dict[Name, Text], BeforeValidator(distinct)] = {}
    variables: dict[str, JsonValue] = {}
    tasks: Annotated[list[Task], BeforeValidator(one_or_more)] = []
    inferred: bool = False
    expect: Expect | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.tasks and not self.description:
            raise ValueError("a goal needs `tasks` or a `description`")
        earlier: list[str] = []
        for task in self.tasks:
            for slot, value in task.values():
                if isinstance(value, Reference) and value.task not in earlier:
                    raise ValueError(f"`{slot}` refers to `{value.task}`, which is not the id of an earlier task")
            earlier.append(task.label)
        if not self.id:
            content = json.dumps(self.model_dump(exclude_defaults=True), sort_keys=True)
            object.__setattr__(self, "id", hashlib.sha256(content.encode()).hexdigest()[:10])
        return self

    def task(self, reference: Reference) -> Task:
        """The task that `reference` points at."""
        return next(task for task in self.tasks if task.label == reference.task)
