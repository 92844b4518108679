"""Variants of a file's goals: other values, another order, corrections and behaviours."""

import random
from collections.abc import Sequence
from functools import cache
from typing import Any

from usergraph.language.generation import BY_KIND
from usergraph.schema.database import Database
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.goal import Goal, Reference, Task
from usergraph.schema.ontology import Ontology, is_key
from usergraph.suites.exploring.conditions import VARIED_BEHAVIOURS, name_of
from usergraph.values.index import as_table
from usergraph.values.options import Options

_BEHAVES, _SECOND_TASK, _CORRECTS, _WITHHOLDS = 0.3, 0.5, 0.3, 0.25


class Variation:
    """A goal with expectations of its own keeps its tasks and values, since those are what they hold of."""

    def __init__(
        self, goals: Sequence[Goal], ontology: Ontology, given: Ontology | None, database: Database, rng: random.Random
    ) -> None:
        self._goals, self._ontology, self._given, self._database, self._rng = goals, ontology, given, database, rng
        self._asked = set[tuple[str, str]]()
        self._choices, self._is_identifier = cache(self._find_choices), cache(self._holds_identifiers)
        self.corrects = True
        """Whether the customer can take a value back."""

    def learn(self, dialogue: Dialogue) -> None:
        """Note the slots that the bot asks for. Only those may be held back."""
        readings = (turn.reading for turn in dialogue.turns if turn.speaker == "system" and turn.reading)
        self._asked |= {(q.domain, slot) for reading in readings for q in reading.questions for slot in q.slots}

    def drawn(self) -> Goal:
        """A variant of any goal, in which everything that may vary is drawn anew."""
        return self.varied(self._rng.choice(self._goals), 1)

    def varied(self, goal: Goal, share: float) -> Goal:
        """`goal` with about `share` of what may vary drawn anew."""
        rng = self._rng

        def redraws() -> bool:
            return rng.random() < share

        tasks = self._other_tasks(goal) if _is_free(goal) and redraws() else goal.tasks
        tasks = [self._varied_task(task, goal, share) for task in tasks]
        chances = dict.fromkeys(VARIED_BEHAVIOURS, _BEHAVES) | {"late": 0.5, "typos": 0.12}
        behaviours = [n for n, p in chances.items() if (rng.random() < p if redraws() else n in goal.behaviours)]
        slots = {slot: task.domain for task in tasks for slot in task.constraints | task.booking}
        withhold = [name for name in goal.withhold if name in goal.facts]
        for slot, domain in slots.items():
            may_withhold = (domain, slot) in self._asked and all(slot not in task.changed_from for task in tasks)
            is_withheld = rng.random() < _WITHHOLDS if redraws() else slot in goal.withhold
            withhold += [slot] * (may_withhold and is_withheld and slot not in withhold)
        update: dict[str, Any] = {"tasks": tasks, "behaviours": behaviours, "withhold": withhold}
        update["facts"] = self._facts_for(tasks) | goal.facts
        return goal.model_copy(update=update | ({"description": None, "opening": None} if _is_free(goal) else {}))

    def _other_tasks(self, goal: Goal) -> list[Task]:
        """One of its tasks, with or without a second of another kind, in either order."""
        rng, kept = self._rng, self._rng.choice(goal.tasks)
        others = [
            task
            for other in self._goals
            for task in (other.tasks if _is_free(other) else ())
            if name_of(task) != name_of(kept) and (_is_same_customer(goal, other) or not self._identifies(task))
        ]
        others += [task for task in goal.tasks if name_of(task) != name_of(kept)]
        tasks = [kept, rng.choice(others)] if others and rng.random() < _SECOND_TASK else [kept]
        return rng.sample(tasks, len(tasks))

    def _facts_for(self, tasks: Sequence[Task]) -> dict[str, str]:
        names = set(map(name_of, tasks))
        lenders = (goal for goal in self._goals if _is_free(goal) and names & set(map(name_of, goal.tasks)))
        return {name: fact for goal in reversed(list(lenders)) for name, fact in goal.facts.items()}

    def _varied_task(self, task: Task, goal: Goal, share: float) -> Task:
        rng, groups = self._rng, {"constraints": dict(task.constraints), "booking": dict(task.booking)}
        for values in groups.values() if _is_free(goal) else ():
            for slot in [slot for slot in values if slot not in task.fallback | task.booking_fallback]:
                if rng.random() < share:
                    options = self._others(task.domain, slot, groups)
                    values[slot] = options[drawn - 1] if (drawn := rng.randrange(len(options) + 1)) else values[slot]
        if not self._has_match(task.domain, groups["constraints"]):
            groups["constraints"] = dict(task.constraints)
        if rng.random() < share:
            groups["booking"] = dict(rng.sample(list(groups["booking"].items()), len(task.booking)))
        others = {slot: self._others(task.domain, slot, groups) for slot in (*task.constraints, *task.booking)}
        slots = [
            slot
            for slot, values in others.items()
            if values
            and self.corrects
            and (rng.random() < _CORRECTS if rng.random() < share else slot in task.changed_from)
        ]
        first = {
            s: task.changed_from[s] if task.changed_from.get(s) in others[s] else rng.choice(others[s]) for s in slots
        }
        return task.model_copy(update={**groups, "changed_from": first})

    def _others(self, domain: str, name: str, groups: dict[str, dict[str, str | Reference]]) -> Sequence[str]:
        """The values that the slot could have in place of its own. None of them is another slot's."""
        slot, values = self._ontology.slot(domain, name), groups["constraints"] | groups["booking"]
        if self._is_identifier(domain, name) or not isinstance(values[name], str):
            return []
        taken = {str(value).lower() for other, value in values.items() if other == name or slot.kind != "number"}
        return self._choices(domain, name).without(taken)

    def _find_choices(self, domain: str, name: str) -> Options:
        slot = self._ontology.slot(domain, name)
        choices = list(slot.values)
        if not (self._given and self._given.slot(domain, name).values):
            choices += _neighbours(choices) if slot.kind == "number" else BY_KIND["boolean"] * (slot.kind == "boolean")
            is_weekly = {value.lower() for value in choices} <= set(BY_KIND["date"])
            choices += [day.capitalize() for day in BY_KIND["date"]] if is_weekly and choices else []
        return Options.of(list({value.lower(): value for value in reversed(choices)}.values()))

    def _holds_identifiers(self, domain: str, name: str) -> bool:
        slot = self._ontology.slot(domain, name)
        is_coded = any(len("".join(filter(str.isdigit, value))) > 2 for value in slot.values) and slot.kind == "text"
        return slot.kind in ("code", "phone") or is_coded or (is_key(domain, name) and domain not in self._database)

    def _identifies(self, task: Task) -> bool:
        return any(self._is_identifier(task.domain, slot) for slot, _ in task.values())

    def _has_match(self, domain: str, constraints: dict[str, str | Reference]) -> bool:
        wishes = {slot: value for slot, value in constraints.items() if isinstance(value, str)}
        return domain not in self._database or bool(
            as_table(self._database[domain]).matching(wishes, self._ontology.slots(domain))
        )


def _is_free(goal: Goal) -> bool:
    """Whether its tasks and their values may change."""
    is_linked = any(isinstance(value, Reference) for task in goal.tasks for _, value in task.values())
    return bool(goal.tasks) and not (goal.own_expect or goal.history or goal.inferred or is_linked)


def _is_same_customer(goal: Goal, other: Goal) -> bool:
    return goal.variables == other.variables and all(goal.facts.get(k, fact) == fact for k, fact in other.facts.items())


def _neighbours(values: Sequence[str]) -> list[str]:
    """One, and the numbers just past the largest and well past it."""
    largest = max((int(value) for value in values if value.isdecimal()), default=0)
    return [str(number) for number in (1, largest + 1, largest * 2)] if largest else []
