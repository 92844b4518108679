"""What the simulated user wants."""

import hashlib
import json
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, JsonValue, StringConstraints, model_validator


def _as_text(value: Any) -> Any:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        # YAML leaves an emoji that is escaped as in JSON in two halves, which could not be stored.
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return str(value) if isinstance(value, int | float) else value


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1), BeforeValidator(_as_text)]
Name = Annotated[Text, StringConstraints(to_lower=True)]


class Written(BaseModel):
    """A record that people type: keys in any letter case, an empty key as good as none, an unknown one refused."""

    model_config = ConfigDict(extra="forbid", frozen=True, serialize_by_alias=True)

    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        tidy = {str(key).strip().lower().replace(" ", "_").replace("-", "_"): value for key, value in data.items()}
        if len(tidy) < len(data):
            raise ValueError("a key is given twice, in different spellings")
        return {key: value for key, value in tidy.items() if value not in (None, "")}


class Reference(Written):
    """A value that the user learns in an earlier task, written `{from: meal.name}`."""

    source: Text = Field(alias="from", pattern=r"^.+\..+$")

    @property
    def task(self) -> str:
        return self.source.rpartition(".")[0]

    @property
    def slot(self) -> str:
        return self.source.rpartition(".")[2].lower()


def _distinct(values: Any) -> Any:
    if isinstance(values, dict) and len({str(slot).strip().lower() for slot in values}) < len(values):
        raise ValueError("a slot is given twice, in different spellings")
    return values


Values = Annotated[dict[Name, Text | Reference], BeforeValidator(_distinct)]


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
    """Tasks in order, a description in prose, or both."""

    id: Text = ""
    description: Text | None = None
    persona: Text | None = None
    facts: Annotated[dict[Name, Text], BeforeValidator(_distinct)] = {}
    variables: dict[str, JsonValue] = {}
    tasks: list[Task] = []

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
