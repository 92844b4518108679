"""A reader that is any language model: one call for each reply, which reads the customer's message before it too."""

import asyncio
import json
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field

from usergraph.models.model import Call, Model
from usergraph.prompts.builder import render_prompt
from usergraph.reading.briefs import language_of
from usergraph.reading.notations import Notations
from usergraph.reading.plain_text import plain_lines, plain_text
from usergraph.reading.reader import ReadingRequest, slots_of
from usergraph.schema.dialogue import Turn, Usage
from usergraph.schema.reading import Outcome, Question, Reading, Role, Signal, Value
from usergraph.support.secrets import hide_in_text
from usergraph.values.mentions import value_from_quote
from usergraph.values.text import find_quote

_VERSION = 1
_LONGEST_CONTEXT, _MOST_MESSAGES = 300, 6
_MARKS = {"item": "- ", "row": "- ", "small_print": "(small print) "}
_ROLES: dict[str, Role] = {"awaiting_yes": "recap", "refused": "refused", "unavailable": "unavailable"}
SlotName = Annotated[str, AfterValidator(str.lower)]


class Noted(BaseModel):
    task: int
    quote: str


class NotedWish(Noted):
    slot: SlotName
    value: str


class NotedValue(NotedWish):
    role: Literal["stated", "option", "lacking"]


class NotedRequest(Noted):
    slot: SlotName | None


class NotedQuestion(NotedRequest):
    kind: Literal["open", "yes_no", "choice"]


class NotedSignal(Noted):
    kind: Literal["topic", "yes", "no", "no_answer", "leaving", "speaks_as_bot"]


class NotedOutcome(Noted):
    status: Literal[
        "done",
        "done_unnamed",
        "other_done",
        "awaiting_yes",
        "put_off",
        "refused",
        "refused_flatly",
        "unavailable",
        "broke_down",
        "handed_over",
        "not_understood",
        "unclear",
    ]


# A plain default would show in the schema, and strict endpoints refuse one.
class CustomerNotes(BaseModel):
    values: list[NotedWish] = Field(default_factory=list)
    asks: list[NotedRequest] = Field(default_factory=list)
    signals: list[NotedSignal] = Field(default_factory=list)


class AssistantNotes(BaseModel):
    outcomes: list[NotedOutcome] = Field(default_factory=list)
    values: list[NotedValue] = Field(default_factory=list)
    asks: list[NotedQuestion] = Field(default_factory=list)


class Notes(BaseModel):
    """What one exchange says."""

    customer: CustomerNotes
    assistant: AssistantNotes


class ModelReader:
    """A reader that has a language model fill in `Notes`, and keeps what the text bears out."""

    def __init__(self, model: Model, label: str) -> None:
        """The reader's name is `label` followed by this module's version."""
        self.model, self.name, self._notations = model, f"{label}/{_VERSION}", Notations(model)

    def load(self) -> None:
        """Load the model."""
        self.model.load()

    async def read(self, request: ReadingRequest) -> list[Reading]:
        """One reading for each turn from `request.start` on."""
        exchanges = list(_exchanges(request.turns, request.start))
        read = await asyncio.gather(*(self._read_exchange(request, exchange) for exchange in exchanges))
        readings = [reading for each in read for reading in each]
        if self.model.only_chooses or not language_of(request.goal):
            return readings
        return [await self._notations.with_goal_spellings(reading, request.goal) for reading in readings]

    async def _read_exchange(self, request: ReadingRequest, numbers: range) -> list[Reading]:
        """The readings of the turns at `numbers`, a message and its reply or a lone turn, from one model call."""
        said = {request.turns[number].speaker: hide_in_text(request.turns[number].text) for number in numbers}
        prompt = render_prompt(
            "read",
            tasks=list(_task_lines(request)),
            earlier=_context_lines(request, numbers.start),
            message=_as_json_line(said.get("user", "")),
            reply=_as_json_line(_with_line_marks(said.get("system", ""))),
        )
        # A model that only chooses among given answers would always seem to succeed, so it has to write the notes out.
        filling = Model.fill if self.model.only_chooses else type(self.model).fill
        notes = await filling(self.model, Call(hide_in_text(prompt)), Notes, Usage())
        return [
            _NotesConverter(request, text).message(notes.customer)
            if speaker == "user"
            else _NotesConverter(request, plain_text(text)).reply(notes.assistant)
            for speaker, text in said.items()
        ]


def _exchanges(turns: Sequence[Turn], start: int) -> Iterator[range]:
    """The ranges of turn indices from `start` on: a user turn with the reply that follows it, or else a lone turn."""
    while start < len(turns):
        is_pair = [turn.speaker for turn in turns[start : start + 2]] == ["user", "system"]
        yield range(start, start := start + 1 + is_pair)


def _task_lines(request: ReadingRequest) -> Iterator[str]:
    """A line of JSON for each task: its index, domain, intent, slots' kinds and requests, but no values."""
    for index, task in enumerate(request.goal.tasks):
        kinds = {name: request.ontology.slot(task.domain, name).kind for name in slots_of(task, request.goal)}
        slots = {name: kind for name, kind in kinds.items() if name not in task.requests}
        intent = task.intent or ("book" if task.booking else "find out")
        yield _as_json_line(
            {"task": index, "domain": task.domain, "intent": intent, "slots": slots, "requests": task.requests}
        )


def _context_lines(request: ReadingRequest, start: int) -> list[str]:
    """The prompt's lines on the turns before `start`: the end of the last turn, if that is the bot's.

    For a goal without tasks, the customer's first message and latest five come before it, in place of a task.
    """
    turns = request.turns[:start]
    messages = [] if request.goal.tasks else [turn.text for turn in turns if turn.speaker == "user"]
    kept = [*messages[:1], *messages[1:][1 - _MOST_MESSAGES :]]
    lines = [f"Customer: {_as_json_line(hide_in_text(text)[:_LONGEST_CONTEXT])}" for text in kept]
    replies = [hide_in_text(plain_text(turn.text)) for turn in turns[-1:] if turn.speaker == "system"]
    return [*lines, *(f"Assistant: {_as_json_line(text[-_LONGEST_CONTEXT:])}" for text in replies)]


def _with_line_marks(reply: str) -> str:
    """The reply as plain text, with a mark before each list item, table row and line of small print."""
    lines = plain_lines(reply)
    return "\n".join(f"{f'{n}) ' if n is not None else _MARKS.get(kind, '')}{text}" for text, kind, n in lines)


def _as_json_line(value: object) -> str:
    """`value` as JSON on one line, so that it cannot pass for a heading of the prompt."""
    return json.dumps(value, ensure_ascii=False)


class _NotesConverter:
    """Turns the model's notes on one text into a reading, dropping those that the text or the task does not have."""

    def __init__(self, request: ReadingRequest, text: str) -> None:
        self._goal, self._ontology, self._text = request.goal, request.ontology, text

    def message(self, notes: CustomerNotes) -> Reading:
        """The reading of the customer's message: its wishes, questions, signals and topics."""
        signals = [
            Signal(kind=note.kind, **(place if note.kind == "topic" else {"quote": place["quote"]}))
            for note, place in self._quoted_notes(notes.signals)
        ]
        values = [
            self._value(note, place, "wish")
            for note, place in self._quoted_notes(notes.values)
            if self._has_valid_slot(note)
        ]
        asks = [Question(slots=self._slots(note), **place) for note, place in self._quoted_notes(notes.asks)]
        topics = [item.domain for item in (*signals, *values, *asks) if item.domain != "general"]
        return Reading(values=values, questions=asks, signals=signals, topics=list(dict.fromkeys(topics)))

    def reply(self, notes: AssistantNotes) -> Reading:
        """The reading of the bot's reply: its outcomes, values and questions."""
        outcomes = [self._outcome(note) for note in notes.outcomes if self._has_valid_task(note)]
        roles = {outcome.task: _ROLES.get(outcome.status, "result") for outcome in outcomes}
        values = [
            self._value(note, place, note.role if note.role != "stated" else self._role_of_stated(note, roles))
            for note, place in self._quoted_notes(notes.values)
            if self._has_valid_slot(note)
        ]
        options = [value.value for value in values if value.role == "option"]
        asks = [
            Question(kind=note.kind, slots=self._slots(note), options=options if note.kind == "choice" else [], **place)
            for note, place in self._quoted_notes(notes.asks)
        ]
        return Reading(outcomes=outcomes, values=values, questions=asks)

    def _outcome(self, note: NotedOutcome) -> Outcome:
        """The note as an `Outcome`, whose status is `unclear` if the note's quote is not in the text."""
        quote = find_quote(self._text, note.quote)
        status = note.status.removesuffix("_unnamed").removesuffix("_flatly") if quote else "unclear"
        marks = {"is_named": note.status != "done_unnamed", "has_reason": note.status != "refused_flatly"}
        return Outcome.model_validate({"status": status, **marks, **self._item_fields(note, quote or self._text[:300])})

    def _value(self, note: NotedWish, place: dict[str, Any], role: Role) -> Value:
        """The note as a `Value` in `role`, with the `_item_fields` in `place`. Its value is empty for `lacking`.

        Code takes the value from the quote where it can, so that the model cannot mend a wrong one.
        """
        typed = value_from_quote(place["quote"], note.value, place["domain"], note.slot, self._ontology)
        return Value(slot=note.slot, value="" if role == "lacking" else typed, role=role, **place)

    def _role_of_stated(self, note: NotedValue, roles: dict[int | None, Role]) -> Role:
        """The role of a stated value: `result` for a requested slot, else its task's in `roles`, else `result`."""
        return "result" if note.slot in self._goal.tasks[note.task].requests else roles.get(note.task, "result")

    def _quoted_notes(self, notes: Sequence[Any]) -> Iterator[tuple[Any, dict[str, Any]]]:
        """Each note whose task exists and whose quote is in the text, paired with its `_item_fields`."""
        for note in notes:
            if self._has_valid_task(note) and (quote := find_quote(self._text, note.quote)):
                yield note, self._item_fields(note, quote)

    def _item_fields(self, note: Noted, quote: str) -> dict[str, Any]:
        """The fields that every item has: `quote` and, if the goal has tasks, the note's `task` and `domain`."""
        tasks = self._goal.tasks
        return {"quote": quote} | ({"task": note.task, "domain": tasks[note.task].domain} if tasks else {})

    def _has_valid_task(self, note: Noted) -> bool:
        """Whether the note's task index is one of the goal's. Always true for a goal without tasks."""
        return not self._goal.tasks or 0 <= note.task < len(self._goal.tasks)

    def _has_valid_slot(self, note: NotedWish | NotedRequest) -> bool:
        """Whether the note's slot is a slot or request of its task, or a fact. False for a goal without tasks."""
        return bool(self._goal.tasks) and note.slot in slots_of(self._goal.tasks[note.task], self._goal)

    def _slots(self, note: NotedRequest) -> list[str]:
        """The note's slot as a list of one, or an empty list if it has none that is valid for its task."""
        return [note.slot] if note.slot and self._has_valid_slot(note) else []
