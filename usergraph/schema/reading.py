"""What was read in a turn. It is all that the user's plan, the verdict and blame know of the turn's words."""

from collections.abc import Iterator
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, Field, SerializerFunctionWrapHandler, model_serializer

from usergraph.schema.act import Act

Status = Literal[
    "done",
    "other_done",
    "awaiting_yes",
    "refused",
    "unavailable",
    "broke_down",
    "put_off",
    "handed_over",
    "not_understood",
    "unclear",
]
Role = Literal["wish", "result", "recap", "option", "aside", "rejected", "refused", "unavailable", "lacking", "unclear"]
Purpose = Literal["detail", "preference", "reason", "read_back", "offer", "about_customer", "screening"]
SignalKind = Literal[
    "yes",
    "no",
    "thanks",
    "leaving",
    "topic",
    "wants_booking",
    "offers_booking",
    "offers_more",
    "asks_if_done",
    "withholds",
    "no_answer",
    "own_words",
    "speaks_as_bot",
    "statement",
]

_INTENTS = {
    **{"done": "book", "awaiting_yes": "confirm", "refused": "nobook", "unavailable": "nooffer"},
    **{"handed_over": "handover", "not_understood": "pardon"},
    **{"wish": "inform", "result": "inform", "recap": "inform", "rejected": "reject", "lacking": "unknown"},
    **{"yes": "affirm", "no": "deny", "thanks": "thank", "leaving": "bye", "topic": "inform"},
    **{"wants_booking": "book", "offers_booking": "offerbook", "withholds": "withhold"},
}


class _Compact(BaseModel):
    """A record that is stored without its defaults."""

    @model_serializer(mode="wrap")
    def _omit_defaults(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """The record's serialised fields, without those that have their default value."""
        defaults = _defaults_of(type(self))
        return {key: value for key, value in serialize(self).items() if value != defaults[key]}


@cache
def _defaults_of(record: type[BaseModel]) -> dict[str, Any]:
    """The default value of each of the record's fields, by name."""
    return {name: field.get_default(call_default_factory=True) for name, field in record.model_fields.items()}


class ReadingItem(_Compact):
    """One thing that a turn says. `quote` is its words in the turn's plain text.

    `task` is the index of the task that it was read for. Without one, it is about the domain's current task.
    """

    quote: str
    domain: str = "general"
    task: int | None = None

    def acts(self) -> list[Act]:
        """The item as dialogue acts. One that neither side acts on has none."""
        raise NotImplementedError


class Outcome(ReadingItem):
    """What became of a task. A reply that says nothing of it has no outcome.

    It `is_named` if its words show which action is meant, as "All set!" does not. A refusal `has_reason` or gives none.
    """

    status: Status
    is_named: bool = True
    has_reason: bool = True

    def acts(self) -> list[Act]:
        """The status as one dialogue act, followed by `pardon` if the bot `broke_down`.

        Some have MultiWOZ's names: `done` gives `book`, `refused` gives `nobook`, and `unavailable` gives `nooffer`.
        """
        is_general = self.status in ("handed_over", "not_understood")
        act = Act(_INTENTS.get(self.status, self.status), "general" if is_general else self.domain)
        return [act, Act("pardon")] if self.status == "broke_down" else [act]

    def __str__(self) -> str:
        return self.status.replace("_", " ") + ("" if self.has_reason else ", with no reason")


class Value(ReadingItem):
    """A slot's value, and the `role` that it has in the turn. A value that the bot is `lacking` is empty.

    In another language than English, it `is_other` if it is surely none of the goal's values.
    """

    slot: str
    value: str = ""
    role: Role
    is_other: bool = False

    def acts(self) -> list[Act]:
        """One `inform`, `reject` or similar act with the slot and value. An option, aside or unclear one has none."""
        is_stated = self.role in _INTENTS
        return [Act(_INTENTS[self.role], self.domain, self.slot, self.value)] if is_stated else []

    def __str__(self) -> str:
        return f"{self.slot} = {self.value} ({self.role})" if self.value else f"{self.slot} ({self.role})"


class Question(ReadingItem):
    """Something that is asked: for `slots`, or for a `subject` that is none of the goal's.

    A go-ahead is an `Outcome`, and "Anything else?" a `Signal`. A menu to be answered by number has its `numbers`.
    """

    kind: Literal["open", "yes_no", "choice"] = "open"
    slots: list[str] = Field(default_factory=list)
    options: list[str] = Field(default_factory=list)
    numbers: list[int] = Field(default_factory=list)
    purpose: Purpose = "detail"
    subject: str = ""

    def acts(self) -> list[Act]:
        """A `request` act for each slot or, without slots, one `ask` act with the quote as its value."""
        return [Act("request", self.domain, slot) for slot in self.slots] or [Act("ask", self.domain, "", self.quote)]

    def __str__(self) -> str:
        about = " / ".join(self.options) or ", ".join(self.slots) or self.subject or f'"{self.quote}"'
        if self.purpose in ("offer", "read_back"):
            return f"{'offers' if self.purpose == 'offer' else 'reads back'} {about}"
        return f"asks {about}" + " (yes or no)" * (self.kind == "yes_no")


class Signal(ReadingItem):
    """Anything else that a turn does. A `statement` is news that the reader could put in no slot."""

    kind: SignalKind

    def acts(self) -> list[Act]:
        """The signal as one dialogue act, or none if no act corresponds to its kind."""
        return [Act(_INTENTS[self.kind], self.domain)] if self.kind in _INTENTS else []

    def __str__(self) -> str:
        return f"about the {self.domain}" if self.kind == "topic" else self.kind.replace("_", " ")


class Reading(_Compact):
    """What a reader found in one turn: outcomes, values, questions and signals.

    `reader` is the reader's name and version, and `key` a hash of all that it was given. `topics` are the domains
    spoken of, in order. `unknown_language` is the code of a language that the reader cannot read.
    """

    reader: str = ""
    key: str = ""
    outcomes: list[Outcome] = Field(default_factory=list)
    values: list[Value] = Field(default_factory=list)
    questions: list[Question] = Field(default_factory=list)
    signals: list[Signal] = Field(default_factory=list)
    topics: list[str] = Field(default_factory=list)
    unknown_language: str | None = None

    def items(self, task: int | None = None) -> Iterator[Outcome | Value | Question | Signal]:
        """The values, outcomes, signals and questions, in that order.

        With `task`, an index into the goal's tasks, only the items that were read for that task or for none.
        """
        for items in (self.values, self.outcomes, self.signals, self.questions):
            yield from (item for item in items if task is None or item.task in (None, task))

    def acts(self, task: int | None = None) -> list[Act]:
        """The distinct dialogue acts of `items(task)`, grouped by domain in the order of `topics`.

        Acts whose domain is not in `topics` come first.
        """
        acts = dict.fromkeys(act for item in self.items(task) for act in item.acts())
        return sorted(acts, key=lambda act: self.topics.index(act.domain) if act.domain in self.topics else -1)

    def has(self, *kinds: SignalKind) -> bool:
        """Whether it has a signal of one of `kinds`."""
        return any(signal.kind in kinds for signal in self.signals)

    def __str__(self) -> str:
        """What was read, in a line for a person."""
        if self.unknown_language:
            return f"not read: it is in another language ({self.unknown_language})"
        items = (*self.outcomes, *self.values, *self.questions, *self.signals)
        has_several = len({item.task for item in items} - {None}) > 1
        said = (f"task {item.task}: {item}" if has_several and item.task is not None else str(item) for item in items)
        return "; ".join(dict.fromkeys(said))
