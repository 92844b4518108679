"""Variants of a file's goals: other values, another order, corrections and behaviours."""

import random
from collections.abc import Sequence
from functools import cache
from typing import Any

from usergraph.language.generation import DEFAULT_VALUES_BY_KIND
from usergraph.schema.database import Database
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.goal import Goal, Reference, Task
from usergraph.schema.ontology import Ontology, is_identifying_slot
from usergraph.suites.exploring.conditions import VARIED_BEHAVIOURS, task_label
from usergraph.values.index import as_table
from usergraph.values.options import Options

_BEHAVIOUR_CHANCE, _SECOND_TASK_CHANCE, _CORRECTION_CHANCE, _WITHHOLD_CHANCE = 0.3, 0.5, 0.3, 0.25


class Variation:
    """Makes random variants of goals.

    A goal with expectations of its own keeps its tasks and values, since the expectations are true only of those.
    """

    def __init__(
        self, goals: Sequence[Goal], ontology: Ontology, given: Ontology | None, database: Database, rng: random.Random
    ) -> None:
        """Keep what variants are drawn from. `given` is the user's own ontology, whose lists get no added values."""
        self._goals, self._ontology, self._given, self._database, self._rng = goals, ontology, given, database, rng
        self._asked = set[tuple[str, str]]()
        self._choices, self._is_identifier = cache(self._find_choices), cache(self._is_identifier_slot)
        self.can_correct = True
        """Whether the customer can take a value back."""

    def learn(self, dialogue: Dialogue) -> None:
        """Record the slots that the bot asked for in the dialogue. Only those may be withheld in later variants."""
        readings = (turn.reading for turn in dialogue.turns if turn.speaker == "system" and turn.reading)
        self._asked |= {(q.domain, slot) for reading in readings for q in reading.questions for slot in q.slots}

    def random_variant(self) -> Goal:
        """A variant of a goal chosen at random, in which everything that may vary is drawn anew."""
        return self.variant_of(self._rng.choice(self._goals), 1)

    def variant_of(self, goal: Goal, share: float) -> Goal:
        """A copy of `goal` with about `share` of its tasks, values, behaviours and withheld slots drawn anew.

        If `_can_vary_tasks`, it loses its description and opening; if not, it keeps its tasks and their values.
        Behaviours that a search does not vary, such as `strict`, are dropped.
        """
        rng = self._rng

        def redraws() -> bool:
            """True at random, with probability `share`."""
            return rng.random() < share

        tasks = self._draw_tasks(goal) if _can_vary_tasks(goal) and redraws() else goal.tasks
        tasks = [self._vary_task(task, goal, share) for task in tasks]
        chances = dict.fromkeys(VARIED_BEHAVIOURS, _BEHAVIOUR_CHANCE) | {"late": 0.5, "typos": 0.12}
        behaviours = [n for n, p in chances.items() if (rng.random() < p if redraws() else n in goal.behaviours)]
        slots = {slot: task.domain for task in tasks for slot in task.constraints | task.booking}
        withhold = [name for name in goal.withhold if name in goal.facts]
        for slot, domain in slots.items():
            may_withhold = (domain, slot) in self._asked and all(slot not in task.changed_from for task in tasks)
            is_withheld = rng.random() < _WITHHOLD_CHANCE if redraws() else slot in goal.withhold
            withhold += [slot] * (may_withhold and is_withheld and slot not in withhold)
        update: dict[str, Any] = {"tasks": tasks, "behaviours": behaviours, "withhold": withhold}
        update["facts"] = self._facts_for(tasks) | goal.facts
        return goal.model_copy(
            update=update | ({"description": None, "opening": None} if _can_vary_tasks(goal) else {})
        )

    def _draw_tasks(self, goal: Goal) -> list[Task]:
        """One of the goal's tasks at random, half the time with a second of another `task_label`, in random order.

        The second may come from another goal, unless it holds an identifier of another customer's.
        """
        rng, kept = self._rng, self._rng.choice(goal.tasks)
        others = [
            task
            for other in self._goals
            for task in (other.tasks if _can_vary_tasks(other) else ())
            if task_label(task) != task_label(kept)
            and (_is_same_customer(goal, other) or not self._has_identifier(task))
        ]
        others += [task for task in goal.tasks if task_label(task) != task_label(kept)]
        tasks = [kept, rng.choice(others)] if others and rng.random() < _SECOND_TASK_CHANCE else [kept]
        return rng.sample(tasks, len(tasks))

    def _facts_for(self, tasks: Sequence[Task]) -> dict[str, str]:
        """The merged facts of the goals that have a task with the `task_label` of one of `tasks`.

        Only goals whose tasks can vary count, and an earlier goal's fact wins.
        """
        names = set(map(task_label, tasks))
        source_goals = (
            goal for goal in self._goals if _can_vary_tasks(goal) and names & set(map(task_label, goal.tasks))
        )
        return {name: fact for goal in reversed(list(source_goals)) for name, fact in goal.facts.items()}

    def _vary_task(self, task: Task, goal: Goal, share: float) -> Task:
        """A copy of the task with about `share` of its values, booking order and corrections drawn anew.

        A correction is a first, other value in `changed_from`. Values change only if `_can_vary_tasks(goal)`, and never
        where the slot has a fallback. If no database row matches the new constraints, all the old ones stay.
        """
        rng, groups = self._rng, {"constraints": dict(task.constraints), "booking": dict(task.booking)}
        for values in groups.values() if _can_vary_tasks(goal) else ():
            for slot in [slot for slot in values if slot not in task.fallback | task.booking_fallback]:
                if rng.random() < share:
                    options = self._alternative_values(task.domain, slot, groups)
                    values[slot] = options[drawn - 1] if (drawn := rng.randrange(len(options) + 1)) else values[slot]
        if not self._has_match(task.domain, groups["constraints"]):
            groups["constraints"] = dict(task.constraints)
        if rng.random() < share:
            groups["booking"] = dict(rng.sample(list(groups["booking"].items()), len(task.booking)))
        others = {
            slot: self._alternative_values(task.domain, slot, groups) for slot in (*task.constraints, *task.booking)
        }
        slots = [
            slot
            for slot, values in others.items()
            if values
            and self.can_correct
            and (rng.random() < _CORRECTION_CHANCE if rng.random() < share else slot in task.changed_from)
        ]
        first = {
            s: task.changed_from[s] if task.changed_from.get(s) in others[s] else rng.choice(others[s]) for s in slots
        }
        return task.model_copy(update={**groups, "changed_from": first})

    def _alternative_values(
        self, domain: str, name: str, groups: dict[str, dict[str, str | Reference]]
    ) -> Sequence[str]:
        """The values that the slot could have in place of its own in `groups`. Empty for an identifier or a reference.

        Values that the task's other slots have are left out, unless the slot is a number.
        """
        slot, values = self._ontology.slot(domain, name), groups["constraints"] | groups["booking"]
        if self._is_identifier(domain, name) or not isinstance(values[name], str):
            return []
        taken = {str(value).lower() for other, value in values.items() if other == name or slot.kind != "number"}
        return self._choices(domain, name).without(taken)

    def _find_choices(self, domain: str, name: str) -> Options:
        """The slot's distinct known values, widened with `_boundary_numbers`, yes and no, or the other weekdays.

        Values that the user's ontology lists are not widened.
        """
        slot = self._ontology.slot(domain, name)
        choices = list(slot.values)
        if not (self._given and self._given.slot(domain, name).values):
            choices += (
                _boundary_numbers(choices)
                if slot.kind == "number"
                else DEFAULT_VALUES_BY_KIND["boolean"] * (slot.kind == "boolean")
            )
            is_weekly = {value.lower() for value in choices} <= set(DEFAULT_VALUES_BY_KIND["date"])
            choices += [day.capitalize() for day in DEFAULT_VALUES_BY_KIND["date"]] if is_weekly and choices else []
        return Options.of(list({value.lower(): value for value in reversed(choices)}.values()))

    def _is_identifier_slot(self, domain: str, name: str) -> bool:
        """Whether the slot's values identify something, and so must not vary.

        Such are code and phone slots, a text slot of which any known value has three digits or more, and the `name` or
        `id` of a domain that has no table.
        """
        slot = self._ontology.slot(domain, name)
        is_coded = any(len("".join(filter(str.isdigit, value))) > 2 for value in slot.values) and slot.kind == "text"
        return (
            slot.kind in ("code", "phone")
            or is_coded
            or (is_identifying_slot(domain, name) and domain not in self._database)
        )

    def _has_identifier(self, task: Task) -> bool:
        """Whether any of the task's values is for an identifier slot, such as a code or a phone number."""
        return any(self._is_identifier(task.domain, slot) for slot, _ in task.values())

    def _has_match(self, domain: str, constraints: dict[str, str | Reference]) -> bool:
        """Whether a database row meets the constraints, ignoring references. True if the domain has no table."""
        wishes = {slot: value for slot, value in constraints.items() if isinstance(value, str)}
        return domain not in self._database or bool(
            as_table(self._database[domain]).matching(wishes, self._ontology.slots(domain))
        )


def _can_vary_tasks(goal: Goal) -> bool:
    """Whether the goal has tasks that may change: it has no own `expect`, history, inferred tasks or references."""
    is_linked = any(isinstance(value, Reference) for task in goal.tasks for _, value in task.values())
    return bool(goal.tasks) and not (goal.own_expect or goal.history or goal.inferred or is_linked)


def _is_same_customer(goal: Goal, other: Goal) -> bool:
    """Whether the two goals have equal `variables` and no conflicting facts."""
    return goal.variables == other.variables and all(goal.facts.get(k, fact) == fact for k, fact in other.facts.items())


def _boundary_numbers(values: Sequence[str]) -> list[str]:
    """The numbers 1, the largest of `values` plus one, and twice the largest. Empty with no whole number above 0."""
    largest = max((int(value) for value in values if value.isdecimal()), default=0)
    return [str(number) for number in (1, largest + 1, largest * 2)] if largest else []
