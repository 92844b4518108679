"""Who said what about each task, read from the words of a dialogue and nothing else."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from usergraph.language.rules.reading import AS_BEFORE, read
from usergraph.language.rules.sentences import is_listed
from usergraph.language.rules.topics import Situation
from usergraph.language.text import holds
from usergraph.language.values import same
from usergraph.schema.dialogue import Act, Dialogue, Speaker
from usergraph.schema.goal import Task
from usergraph.schema.ontology import Ontology, Slot


class Entry(NamedTuple):
    turn: int
    speaker: Speaker
    intent: str
    slot: str
    value: str


@dataclass
class Ledger:
    index: int
    task: Task
    ontology: Ontology
    entries: list[Entry] = field(default_factory=list)

    def slot(self, name: str) -> Slot:
        return self.ontology.slot(self.task.domain, name)

    def find(self, speaker: Speaker | None, *intents: str, slot: str | None = None) -> list[Entry]:
        return [
            entry
            for entry in self.entries
            if speaker in (None, entry.speaker) and entry.intent in intents and slot in (None, entry.slot)
        ]

    def values(self, speaker: Speaker | None, slot: str | None = None) -> list[Entry]:
        return [entry for entry in self.find(speaker, "inform", slot=slot) if entry.value]

    def wishes(self, before: int | None = None) -> dict[str, Entry]:
        """The last value that the user gave for each slot."""
        return {entry.slot: entry for entry in self.values("user") if before is None or entry.turn < before}


def read_turns(dialogue: Dialogue, ontology: Ontology) -> list[list[Act]]:
    acts: list[list[Act]] = []
    domains = [task.domain for task in dialogue.goal.tasks]
    unlisted = [
        Act("inform", task.domain, slot, value)
        for task in dialogue.goal.tasks
        for slot, value in task.values()
        if isinstance(value, str) and not is_listed(task.domain, slot, value, ontology)
    ]
    topic = None
    for turn in dialogue.turns:
        situation = Situation.after(acts, domains if turn.speaker == "user" else domains[:1])
        if turn.speaker == "user" and topic and not situation.asked:
            # A bot that strays into another domain does not take the customer with it.
            situation = situation.about(topic)
        said = list(_resolved(read(turn.text, turn.speaker, ontology, situation), acts))
        if turn.speaker == "user":
            said += [act for act in unlisted if holds(turn.text, act.value) and act not in said]
            topic = next((act.domain for act in reversed(said) if act.domain != "general"), topic)
        acts.append(said)
    return acts


def _resolved(acts: list[Act], earlier: list[list[Act]]) -> Iterator[Act]:
    """ "The same day" is the last day that was given in another domain."""
    for act in acts:
        if act.value != AS_BEFORE:
            yield act
        elif given := [
            a for turn in earlier for a in turn if a.slot == act.slot and a.value and a.domain != act.domain
        ]:
            yield act._replace(value=given[-1].value)


def ledgers_of(dialogue: Dialogue, acts: list[list[Act]], ontology: Ontology) -> list[Ledger]:
    """Where a domain has several tasks, the next begins when the user says a value that only it has."""
    ledgers = [Ledger(index, task, ontology) for index, task in enumerate(dialogue.goal.tasks)]
    waiting = {
        task.domain: [ledger for ledger in ledgers if ledger.task.domain == task.domain] for task in dialogue.goal.tasks
    }
    for number, (turn, said) in enumerate(zip(dialogue.turns, acts, strict=True)):
        for domain, queue in waiting.items():
            own = [act for act in said if act.domain == domain]
            is_next = len(queue) > 1 and any(_has(queue[1], act) and not _has(queue[0], act) for act in own)
            if turn.speaker == "user" and is_next and queue[0].entries:
                queue.pop(0)
            queue[0].entries += [Entry(number, turn.speaker, act.intent, act.slot, act.value) for act in own]
    return ledgers


def _has(ledger: Ledger, act: Act) -> bool:
    values = (value for slot, value in ledger.task.values() if slot == act.slot and isinstance(value, str))
    return any(same(ledger.slot(act.slot), value, act.value) for value in values)
