"""A goal in the two forms that a model is shown. Neither holds its id or its `variables`."""

import json
import re
from typing import Any

from usergraph.prompts.values import has_phrase
from usergraph.schema.goal import Goal, Reference, Task, Values
from usergraph.schema.ontology import Ontology
from usergraph.values.shapes import as_boolean


def join_with_and(items: list[str]) -> str:
    """The items as an English list: "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def spoken_value(goal: Goal, value: str | Reference) -> str:
    """A string as it is, or a reference to another task in words: "the hotel", "the area of the hotel"."""
    if isinstance(value, str):
        return value
    domain = goal.task(value).domain
    return f"the {domain}" if value.slot == "name" else f"the {value.slot} of the {domain}"


def private_facts(goal: Goal) -> list[str]:
    """The values of the goal's facts that no task has, and that are over three characters long.

    Shorter ones could turn up by chance.
    """
    values = {value.lower() for task in goal.tasks for _, value in task.values() if isinstance(value, str)}
    return [fact for fact in goal.facts.values() if fact.lower() not in values and len(fact) > 3]


def slot_phrase(ontology: Ontology, domain: str, slot: str, value: str) -> str:
    """A slot and its value as part of a sentence: "in the north", "without parking", "with size large"."""
    definition, slot = ontology.slot(domain, slot), slot.replace("_", " ")
    wording = definition.phrase
    if wording == "on {}" and value.lower().startswith(("today", "tomorrow", "tonight", "next ", "this ")):
        return value
    if wording:
        singular = re.sub(r"(\{\} \w+)s\b", r"\1", wording.replace("{} people", "{} person"))
        return (singular if value == "1" else wording).replace("{}", value)
    if value.lower() == "no" and not has_phrase(definition, value):
        return f'with "no" as the {slot}'
    if value.lower() in ("yes", "no") or (definition.kind == "boolean" and as_boolean(value)):
        return f"{'with' if as_boolean(value) == 'yes' else 'without'} {slot}"
    return f"with {slot} {value}"


def goal_as_json(goal: Goal, ontology: Ontology) -> str:
    """The goal as a JSON list: an object for each task, then its facts and rules. Prose if it has no tasks.

    The rules are what to withhold and the language. A description beside the tasks is left out.
    """
    if not goal.tasks:
        return goal_as_prose(goal, ontology)

    def task_as_dict(task: Task) -> dict[str, Any]:
        """The task as a dict with keys in plain words, without its empty fields."""
        groups = {
            "wanted": task.constraints,
            "if nothing matches": task.fallback,
            "book": task.booking,
            "if the booking fails": task.booking_fallback,
        }
        values = {name: {s: spoken_value(goal, v) for s, v in group.items()} for name, group in groups.items()}
        fields = {"domain": task.domain, "intent": task.intent, **values, "ask for": task.requests}
        return {name: value for name, value in fields.items() if value}

    facts = [{"say if asked": goal.facts}] if goal.facts else []
    rules = {"say only if asked": goal.withhold, "language": goal.language}
    more = [{name: rule} for name, rule in rules.items() if rule]
    return json.dumps([*map(task_as_dict, goal.tasks), *facts, *more], ensure_ascii=False)


def goal_as_prose(goal: Goal, ontology: Ontology | None = None) -> str:
    """The goal as a prompt shows it: its description, or else its tasks in sentences; then its facts and rules.

    The `ontology` has the slots' phrases: "in the north", where without one it is "with area north".
    """
    ontology = ontology or Ontology()
    told = (
        [goal.description]
        if goal.description
        else [s for task in goal.tasks for s in task_as_prose(goal, task, ontology)]
    )
    if goal.facts:
        told.append(
            f"If you are asked, {join_with_and([f'your {name} is {value}' for name, value in goal.facts.items()])}."
        )
    if goal.withhold:
        told.append(f"Do not give the {join_with_and(goal.withhold)} until you are asked.")
    return " ".join([*told, *([f"Write in this language: {goal.language}."] if goal.language else [])])


def task_as_prose(goal: Goal, task: Task, ontology: Ontology) -> list[str]:
    """Up to three strings, for finding, booking and asking. The first is always there, and states any intent.

    A fallback is a second sentence in its string: "If nothing matches, try one in the south."
    """

    def phrases_for(values: Values) -> str:
        """The slots and their values as phrases joined by commas: "in the north, with parking"."""
        return ", ".join(slot_phrase(ontology, task.domain, slot, spoken_value(goal, v)) for slot, v in values.items())

    thing = f"{'an' if task.domain[0] in 'aeiou' else 'a'} {task.domain}"
    names_thing = bool(task.intent and " " in task.intent)
    intent = re.sub(r"\bmy\b", "your", task.intent or "")
    wish = f"You want to {intent}{'' if names_thing else f' {thing}'}"
    find = wish if task.intent else f"You are looking for {thing}"
    sentences = [f"{find} {phrases_for(task.constraints)}." if task.constraints else f"{find}."]
    if task.fallback:
        sentences[-1] += f" If nothing matches, try one {phrases_for(task.fallback)}."
    if task.booking:
        sentences.append(f"{'Have it done' if task.intent else f'Book the {task.domain}'} {phrases_for(task.booking)}.")
    if task.booking and task.booking_fallback:
        sentences[-1] += f" If that fails, try it {phrases_for(task.booking_fallback)}."
    if task.requests:
        sentences.append(f"Ask about the {join_with_and(task.requests)} of the {task.domain}.")
    return sentences
