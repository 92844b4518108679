"""A reader that is any language model: one call for each reply, which reads the customer's message before it too."""

import asyncio
import json
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field

from usergraph.models.model import Call, Model
from usergraph.prompts.builder import fill
from usergraph.reading.briefs import language_of
from usergraph.reading.notations import Notations
from usergraph.reading.plain_text import plain_lines, plain_text
from usergraph.reading.reader import ReadingRequest, slots_of
from usergraph.schema.dialogue import Turn, Usage
from usergraph.schema.reading import Outcome, Question, Reading, Role, Signal, Value
from usergraph.support.secrets import hide_in_text
from usergraph.values.mentions import typed_value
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
    def __init__(self, model: Model, label: str) -> None:
        self.model, self.name, self._notations = model, f"{label}/{_VERSION}", Notations(model)

    def load(self) -> None:
        self.model.load()

    async def read(self, request: ReadingRequest) -> list[Reading]:
        """One reading for each turn from `request.start` on."""
        exchanges = list(_exchanges(request.turns, request.start))
        read = await asyncio.gather(*(self._exchange(request, exchange) for exchange in exchanges))
        readings = [reading for each in read for reading in each]
        if self.model.only_chooses or not language_of(request.goal):
            return readings
        return [await self._notations.respelt(reading, request.goal) for reading in readings]

    async def _exchange(self, request: ReadingRequest, numbers: range) -> list[Reading]:
        said = {request.turns[number].speaker: hide_in_text(request.turns[number].text) for number in numbers}
        prompt = fill(
            "read",
            tasks=list(_tasks(request)),
            earlier=_earlier(request, numbers.start),
            message=_quoted(said.get("user", "")),
            reply=_quoted(_with_structure(said.get("system", ""))),
        )
        # Left to choose among given answers, a small model would always seem to have read.
        filling = Model.fill if self.model.only_chooses else type(self.model).fill
        notes = await filling(self.model, Call(hide_in_text(prompt)), Notes, Usage())
        return [
            _Grounding(request, text).message(notes.customer)
            if speaker == "user"
            else _Grounding(request, plain_text(text)).reply(notes.assistant)
            for speaker, text in said.items()
        ]


def _exchanges(turns: Sequence[Turn], start: int) -> Iterator[range]:
    while start < len(turns):
        is_pair = [turn.speaker for turn in turns[start : start + 2]] == ["user", "system"]
        yield range(start, start := start + 1 + is_pair)


def _tasks(request: ReadingRequest) -> Iterator[str]:
    """Each task by its names and kinds, without a value."""
    for index, task in enumerate(request.goal.tasks):
        kinds = {name: request.ontology.slot(task.domain, name).kind for name in slots_of(task, request.goal)}
        slots = {name: kind for name, kind in kinds.items() if name not in task.requests}
        intent = task.intent or ("book" if task.booking else "find out")
        yield _quoted(
            {"task": index, "domain": task.domain, "intent": intent, "slots": slots, "requests": task.requests}
        )


def _earlier(request: ReadingRequest, start: int) -> list[str]:
    """The end of the reply that the message answers and, where they stand in for a task, the messages before."""
    turns = request.turns[:start]
    messages = [] if request.goal.tasks else [turn.text for turn in turns if turn.speaker == "user"]
    kept = [*messages[:1], *messages[1:][1 - _MOST_MESSAGES :]]
    lines = [f"Customer: {_quoted(hide_in_text(text)[:_LONGEST_CONTEXT])}" for text in kept]
    replies = [hide_in_text(plain_text(turn.text)) for turn in turns[-1:] if turn.speaker == "system"]
    return [*lines, *(f"Assistant: {_quoted(text[-_LONGEST_CONTEXT:])}" for text in replies)]


def _with_structure(reply: str) -> str:
    lines = plain_lines(reply)
    return "\n".join(f"{f'{n}) ' if n is not None else _MARKS.get(kind, '')}{text}" for text, kind, n in lines)


def _quoted(value: object) -> str:
    """JSON on one line, which cannot pass for a heading of the prompt."""
    return json.dumps(value, ensure_ascii=False)


class _Grounding:
    """Turns the model's notes on one text into a reading. What is not in the text or the task is no evidence."""

    def __init__(self, request: ReadingRequest, text: str) -> None:
        self._goal, self._ontology, self._text = request.goal, request.ontology, text

    def message(self, notes: CustomerNotes) -> Reading:
        signals = [
            Signal(kind=note.kind, **(place if note.kind == "topic" else {"quote": place["quote"]}))
            for note, place in self._placed(notes.signals)
        ]
        values = [self._value(note, place, "wish") for note, place in self._placed(notes.values) if self._has(note)]
        asks = [Question(slots=self._slots(note), **place) for note, place in self._placed(notes.asks)]
        topics = [item.domain for item in (*signals, *values, *asks) if item.domain != "general"]
        return Reading(values=values, questions=asks, signals=signals, topics=list(dict.fromkeys(topics)))

    def reply(self, notes: AssistantNotes) -> Reading:
        outcomes = [self._outcome(note) for note in notes.outcomes if self._is_task(note)]
        roles = {outcome.task: _ROLES.get(outcome.status, "result") for outcome in outcomes}
        values = [
            self._value(note, place, note.role if note.role != "stated" else self._stated(note, roles))
            for note, place in self._placed(notes.values)
            if self._has(note)
        ]
        options = [value.value for value in values if value.role == "option"]
        asks = [
            Question(kind=note.kind, slots=self._slots(note), options=options if note.kind == "choice" else [], **place)
            for note, place in self._placed(notes.asks)
        ]
        return Reading(outcomes=outcomes, values=values, questions=asks)

    def _outcome(self, note: NotedOutcome) -> Outcome:
        """One whose quote is not in the text is unclear."""
        quote = find_quote(self._text, note.quote)
        status = note.status.removesuffix("_unnamed").removesuffix("_flatly") if quote else "unclear"
        marks = {"is_named": note.status != "done_unnamed", "has_reason": note.status != "refused_flatly"}
        return Outcome.model_validate({"status": status, **marks, **self._place(note, quote or self._text[:300])})

    def _value(self, note: NotedWish, place: dict[str, Any], role: Role) -> Value:
        """Code takes the value from the quote where it can, so that the model cannot mend a wrong one."""
        typed = typed_value(place["quote"], note.value, place["domain"], note.slot, self._ontology)
        return Value(slot=note.slot, value="" if role == "lacking" else typed, role=role, **place)

    def _stated(self, note: NotedValue, roles: dict[int | None, Role]) -> Role:
        return "result" if note.slot in self._goal.tasks[note.task].requests else roles.get(note.task, "result")

    def _placed(self, notes: Sequence[Any]) -> Iterator[tuple[Any, dict[str, Any]]]:
        for note in notes:
            if self._is_task(note) and (quote := find_quote(self._text, note.quote)):
                yield note, self._place(note, quote)

    def _place(self, note: Noted, quote: str) -> dict[str, Any]:
        tasks = self._goal.tasks
        return {"quote": quote} | ({"task": note.task, "domain": tasks[note.task].domain} if tasks else {})

    def _is_task(self, note: Noted) -> bool:
        return not self._goal.tasks or 0 <= note.task < len(self._goal.tasks)

    def _has(self, note: NotedWish | NotedRequest) -> bool:
        return bool(self._goal.tasks) and note.slot in slots_of(self._goal.tasks[note.task], self._goal)

    def _slots(self, note: NotedRequest) -> list[str]:
        return [note.slot] if note.slot and self._has(note) else []
