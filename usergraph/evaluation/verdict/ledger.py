"""Who said what about each task, from the readings of a dialogue's turns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from usergraph.schema.act import Act
from usergraph.schema.dialogue import Dialogue, Speaker, Turn
from usergraph.schema.goal import Task
from usergraph.schema.ontology import Ontology, Slot
from usergraph.schema.reading import Outcome, Question, Reading, ReadingItem, Signal, Value
from usergraph.values.comparing import same_value
from usergraph.values.text import contains_phrase, words


class Entry(NamedTuple):
    """One dialogue act of one turn, as a task's ledger records it.

    It `is_targeted` if a model read it for this very task. `is_named` and `has_reason` are those of an `Outcome`.
    """

    turn: int
    speaker: Speaker
    intent: str
    slot: str
    value: str
    is_targeted: bool = False
    is_named: bool = True
    has_reason: bool = True


@dataclass
class Ledger:
    """The acts of both speakers that are about one task, in order. `index` is the task's place in the goal."""

    index: int
    task: Task
    ontology: Ontology
    entries: list[Entry] = field(default_factory=list)
    unparsed: list[Entry] = field(default_factory=list)
    """The user's questions and the bot's statements that are of no slot."""

    def slot(self, name: str) -> Slot:
        """The ontology's definition of this slot in the task's domain."""
        return self.ontology.slot(self.task.domain, name)

    def find(self, speaker: Speaker | None, *intents: str, slot: str | None = None) -> list[Entry]:
        """The speaker's entries that have one of `intents`, in order. None means any speaker, or any slot."""
        return [
            entry
            for entry in self.entries
            if speaker in (None, entry.speaker) and entry.intent in intents and slot in (None, entry.slot)
        ]

    def values(self, speaker: Speaker | None, slot: str | None = None) -> list[Entry]:
        """The speaker's `inform` entries that have a value, in order. None means any speaker, or any slot."""
        return [entry for entry in self.find(speaker, "inform", slot=slot) if entry.value]

    def wishes(self, before: int | None = None) -> dict[str, Entry]:
        """By slot, the entry of the last value that the user gave, before turn `before` if that is given."""
        return {entry.slot: entry for entry in self.values("user") if before is None or entry.turn < before}

    def unnamed_questions(self) -> list[int]:
        """The turn of each question of the user's that names none of the task's requests, and so may mean one.

        A turn comes once for each such question, and the list is not sorted.
        """
        others = [entry for entry in self.find("user", "request") if entry.slot not in self.task.requests]
        return [entry.turn for entry in (*self.unparsed, *others) if entry.speaker == "user"]

    def add(self, number: int, speaker: Speaker, item: ReadingItem) -> None:
        """Record an item of turn `number` as entries, skipping any that equals one of the last 50.

        A statement, or a user's question that names no slot, goes to `unparsed` instead.
        """
        is_statement = isinstance(item, Signal) and item.kind == "statement"
        if is_statement or (isinstance(item, Question) and speaker == "user" and not item.slots):
            self.unparsed.append(Entry(number, speaker, "", "", " ".join(words(item.quote))))
        else:
            self.entries += (entry for entry in entries_of(number, speaker, item) if entry not in self.entries[-50:])


def reading_of(turn: Turn) -> Reading:
    """The turn's reading, or an empty one."""
    return turn.reading or Reading()


def entries_of(number: int, speaker: Speaker, item: ReadingItem) -> Iterator[Entry]:
    """The item's acts as entries. An answer that the reader is unsure of has the intent `unsure`."""
    acts = (
        [Act("unsure", item.domain, item.slot)] if isinstance(item, Value) and item.role == "unclear" else item.acts()
    )
    marks = (item.is_named, item.has_reason) if isinstance(item, Outcome) else ()
    return (Entry(number, speaker, act.intent, act.slot, act.value, item.task is not None, *marks) for act in acts)


def ledgers_of(dialogue: Dialogue, ontology: Ontology) -> list[Ledger]:
    """A ledger for each task, with the items of every turn that are about it."""
    sorter = _LedgerBuilder([Ledger(index, task, ontology) for index, task in enumerate(dialogue.goal.tasks)])
    for number, turn in enumerate(dialogue.turns if sorter.ledgers else ()):
        (sorter.add_message if turn.speaker == "user" else sorter.add_reply)(number, turn)
    return sorter.ledgers


class _LedgerBuilder:
    """Files each turn's items in the ledgers of the tasks that they are about.

    Keeps track of the current task of each domain, and of the tasks that the user last spoke of.
    """

    def __init__(self, ledgers: list[Ledger]) -> None:
        self.ledgers = ledgers
        self._current = {ledger.task.domain: ledger for ledger in reversed(ledgers)}
        self._topic, self._active_tasks = next(iter(self._current), ""), {0}

    def add_message(self, number: int, turn: Turn) -> None:
        """File the items of a user's turn, first moving on to a domain's next task if the turn begins it."""
        reading, spoken_of = reading_of(turn), set()
        self._topic = reading.topics[-1] if reading.topics else self._topic
        for domain, current in self._current.items():
            own = [act for act in reading.acts() if act.domain == domain and act.intent != "ask"]
            named = [item.task for item in reading.items() if item.task is not None and item.domain == domain]
            following = next((each for each in self.ledgers[current.index + 1 :] if each.task.domain == domain), None)
            if named:
                self._current[domain] = self.ledgers[named[-1]]
            elif following and current.entries and _begins_next_task(current, following, own, turn.text):
                self._current[domain] = following
        for item in reading.items():
            is_yes = isinstance(item, Signal) and item.kind == "yes"
            if ledger := self._current.get(self._topic) if is_yes else self._ledger_for(item):
                ledger.add(number, "user", item)
                spoken_of |= set() if is_yes else {ledger.index}
        self._active_tasks = spoken_of or self._active_tasks

    def add_reply(self, number: int, turn: Turn) -> None:
        """File the items of a bot's turn in their tasks' ledgers.

        An item that was read for one task counts only while the user is speaking of that task, or if the reply names it
        as done.
        """
        reading = reading_of(turn)
        self._topic = reading.topics[-1] if reading.topics else self._topic
        named = (each.task for each in reading.outcomes if each.status == "done" and each.is_named)
        done = {task for task in named if task is not None and not self.ledgers[task].find("system", "book")}
        # If one success is read for several tasks, prefer those not turned down, then those that the user speaks of.
        done = {task for task in done if not self._is_turned_down(task)} or done
        done = done & self._active_tasks or done
        for item in reading.items():
            if item.task is None and item.domain in self._current:
                self._current[item.domain].add(number, "system", item)
            elif item.task is not None and item.task in self._active_tasks | done:
                status = item.status if isinstance(item, Outcome) and done and item.task not in done else None
                if not (status == "other_done" or (status and self._is_turned_down(item.task))):
                    self.ledgers[item.task].add(number, "system", item)

    def _is_turned_down(self, task: int) -> bool:
        """Whether the bot has refused the task, put it off, done something else instead, or broken down."""
        return bool(self.ledgers[task].find("system", "nobook", "put_off", "other_done", "broke_down"))

    def _ledger_for(self, item: ReadingItem) -> Ledger | None:
        """The ledger that a user's item belongs in. None if no task has its domain.

        It is that of the task that the item was read for, or else of the domain's current task, unless only another
        task has the value or the request.
        """
        if item.task is not None:
            return self.ledgers[item.task]
        if not (current := self._current.get(item.domain)):
            return None
        others = self.ledgers if isinstance(item, Question) else self.ledgers[current.index + 1 :]
        fitting = [each for each in (current, *others) if each.task.domain == item.domain]
        # A bare answer names no domain, and two domains may share a slot.
        fitting += [
            self.ledgers[task] for task in sorted(self._active_tasks) if current.index not in self._active_tasks
        ]
        return next((each for each in fitting if any(_task_has(each, act) for act in item.acts())), current)


def _begins_next_task(current: Ledger, following: Ledger, said: Sequence[Act], text: str) -> bool:
    """Whether the user's turn moves on from the `current` task to the `following` one.

    It does if it names that task, says what only that task has, or wants more once the current one is done.
    """
    task, intent = current.task, following.task.intent
    is_served = all(current.find("system", "inform", "unknown", slot=slot) for slot in task.requests)
    is_done = is_served and bool(current.find("system", "book", "unclear") if task.booking else task.requests)
    is_named = bool(intent and intent != task.intent and contains_phrase(text, intent))
    latest = [entry for entry in current.entries if entry.turn == current.entries[-1].turn]
    is_answer = any(entry.speaker == "system" and entry.intent in ("request", "confirm") for entry in latest)
    is_new = not is_answer and any(_task_has(following, act) and not _task_has(current, act) for act in said)
    return is_named or is_new or (is_done and any(act.intent != "book" or following.task.booking for act in said))


def _task_has(ledger: Ledger, act: Act) -> bool:
    """Whether the ledger's task has the act's requested slot, or its slot and value."""
    if act.intent == "request":
        return act.slot in ledger.task.requests
    values = (value for slot, value in ledger.task.values() if slot == act.slot and isinstance(value, str))
    return any(same_value(ledger.slot(act.slot), value, act.value) for value in values)
