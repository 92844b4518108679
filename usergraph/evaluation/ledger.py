"""Who said what about each task, read from the words of a dialogue and nothing else."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from usergraph.reading.rules.clauses import enquiries, statements
from usergraph.reading.rules.customer import AS_BEFORE
from usergraph.reading.rules.acts import read
from usergraph.reading.rules.roles import is_refused
from usergraph.reading.rules.sentences import is_listed, split
from usergraph.reading.rules.topics import Situation
from usergraph.values.text import holds, without
from usergraph.values.comparing import agrees, same
from usergraph.prompts.goals import private_facts
from usergraph.schema.dialogue import Act, Dialogue, Speaker
from usergraph.schema.goal import Goal, Task
from usergraph.schema.ontology import Ontology, Slot, is_key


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
    loose: list[Entry] = field(default_factory=list)
    """The user's questions and the bot's statements in words that the ontology does not know."""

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
    domains, topic = [task.domain for task in dialogue.goal.tasks], None
    for turn in dialogue.turns:
        situation = Situation.after(acts, domains if turn.speaker == "user" else domains[:1])
        if turn.speaker == "user" and topic and not situation.asked:
            # A bot that strays into another domain does not take the customer with it.
            situation = situation.about(topic)
        situation = replace(situation, is_closed=bool(domains))
        text = without(turn.text, private_facts(dialogue.goal))
        said = list(_resolved(read(text, turn.speaker, ontology, situation), acts))
        if turn.speaker == "user":
            topic = next((act.domain for act in reversed(said) if act.domain != "general"), topic)
            said = [_as_meant(act, dialogue.goal, ontology) for act in said]
            said += _verbatim(text, said, dialogue.goal, topic, ontology)
        elif all(act.intent not in ("book", "confirm") for act in said):
            said = [act for act in said if not _is_part_of_a_name(act, text, dialogue.goal, ontology)]
        acts.append(said)
    return acts


def _is_part_of_a_name(act: Act, text: str, goal: Goal, ontology: Ontology) -> bool:
    """ "San Jose Drive" is not the city, nor "Judoku Sushi" the cuisine, though either bears out a wish for it."""
    slot = ontology.slot(act.domain, act.slot)
    if slot.kind != "text" or not act.value or is_key(act.domain, act.slot):
        return False
    wished = [value for task in goal.tasks for name, value in task.values() if name == act.slot]
    value = rf"(?=[A-Z])(?i:{re.escape(act.value)})\b"
    is_inside = re.search(rf"(?<=[\w,] )[A-Z][\w']+ {value}|\b{value} [A-Z][a-z]", text)
    return bool(is_inside) and not any(isinstance(own, str) and agrees(slot, act.value, own) for own in wished)


def _as_meant(act: Act, goal: Goal, ontology: Ontology) -> Act:
    """ "Where is the branch?" does not ask for the branch, if the customer has come with one in mind.

    And of two slots that no cue tells apart, a value is in the one that the goal has it in.
    """
    tasks = [task for task in goal.tasks if task.domain == act.domain]
    wished, slot = [pair for task in tasks for pair in task.values()], ontology.slot(act.domain, act.slot)
    is_wished, is_asked = act.slot in dict(wished), any(act.slot in task.requests for task in tasks)
    if act.intent == "request" and is_wished and not is_asked and slot.kind == "text":
        return act._replace(intent="enquire")
    for name, value in wished if act.value and not is_wished else ():
        other = ontology.slot(act.domain, name)
        is_twin = other.kind == slot.kind != "boolean" and (not slot.cues or {*slot.cues} == {*other.cues})
        if is_twin and isinstance(value, str) and same(other, act.value, value):
            return act._replace(slot=name)
    return act


def _verbatim(text: str, said: list[Act], goal: Goal, topic: str | None, ontology: Ontology) -> list[Act]:
    """The goal's values that the user has spoken, and that the rules have put in no slot at all."""
    mentions = [m for sentence in split(text, ontology) for m in sentence.mentions if not is_refused(sentence, m)]
    found = []
    for task in goal.tasks:
        for name, value in task.values():
            slot = ontology.slot(task.domain, name)
            if not isinstance(value, str) or value.lower() == task.domain:
                continue
            if not is_listed(task.domain, name, value, ontology):
                is_said = holds(text, value)
            else:
                placed = sum(same(slot, act.value, value) for act in said if act.value)
                spotted = sum(same(slot, m.readings.get((task.domain, name), ""), value) for m in mentions)
                is_filled = any(act.value and act.slot == name for act in said)
                is_said = spotted > placed and not is_filled and topic in (None, task.domain)
            found += [Act("inform", task.domain, name, value)] if is_said else []
    return [act for act in dict.fromkeys(found) if act not in said]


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
    """Where a domain has several tasks, the next begins when the user says something that only it has.

    It also begins with whatever the user next wants, once the bot has done all that the one before asks of it.
    """
    ledgers = [Ledger(index, task, ontology) for index, task in enumerate(dialogue.goal.tasks)]
    waiting = {
        task.domain: [ledger for ledger in ledgers if ledger.task.domain == task.domain] for task in dialogue.goal.tasks
    }
    topic = next(iter(waiting), None)
    for number, (turn, said) in enumerate(zip(dialogue.turns, acts, strict=True)):
        topic = next((act.domain for act in reversed(said) if act.domain != "general"), topic)
        for domain, queue in waiting.items():
            own = [act for act in said if act.domain == domain]
            if (
                turn.speaker == "user"
                and len(queue) > 1
                and queue[0].entries
                and _begins(queue[0], queue[1], own, turn.text)
            ):
                queue.pop(0)
            queue[0].entries += [Entry(number, turn.speaker, act.intent, act.slot, act.value) for act in own]
            if domain == topic:
                queue[0].entries += [Entry(number, "user", "affirm", "", "") for act in said if act.intent == "affirm"]
                sentences = split(turn.text, ontology)
                loose = enquiries(sentences, ontology, domain) if turn.speaker == "user" else statements(sentences)
                queue[0].loose += [Entry(number, turn.speaker, "", "", " ".join(part.tokens)) for part in loose]
    return ledgers


def _begins(current: Ledger, following: Ledger, said: list[Act], text: str) -> bool:
    task, intent = current.task, following.task.intent
    is_served = all(current.find("system", "inform", "unknown", slot=slot) for slot in task.requests)
    is_done = is_served and bool(current.find("system", "book") if task.booking else task.requests)
    is_named = bool(intent and intent != task.intent and holds(text, intent))
    is_answer = current.entries[-1].speaker == "system" and current.entries[-1].intent in ("request", "confirm")
    is_new = not is_answer and any(_has(following, act) and not _has(current, act) for act in said)
    return is_named or is_new or (is_done and any(act.intent != "book" or following.task.booking for act in said))


def _has(ledger: Ledger, act: Act) -> bool:
    if act.intent == "request":
        return act.slot in ledger.task.requests
    values = (value for slot, value in ledger.task.values() if slot == act.slot and isinstance(value, str))
    return any(same(ledger.slot(act.slot), value, act.value) for value in values)
