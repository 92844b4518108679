"""A goal in the two forms that a model is shown. Neither holds its id or its `variables`."""

import json
from typing import Any

from usergraph.schema.goal import Goal, Reference, Task, Values


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def spoken_value(goal: Goal, value: str | Reference) -> str:
    if isinstance(value, str):
        return value
    domain = goal.task(value).domain
    return f"the {domain}" if value.slot == "name" else f"the {value.slot} of the {domain}"


def goal_as_json(goal: Goal) -> str:
    if not goal.tasks:
        return goal_as_prose(goal)

    def entry(task: Task) -> dict[str, Any]:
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
    return json.dumps([*map(entry, goal.tasks), *facts], ensure_ascii=False)


def goal_as_prose(goal: Goal) -> str:
    told = [goal.description] if goal.description else [s for task in goal.tasks for s in task_as_prose(goal, task)]
    if goal.facts:
        told.append(f"If you are asked, {listed([f'your {name} is {value}' for name, value in goal.facts.items()])}.")
    return " ".join(told)


def task_as_prose(goal: Goal, task: Task) -> list[str]:
    """One sentence each for finding, booking and asking, of those that the task has."""

    def pairs(values: Values) -> str:
        return listed([f"{slot} {spoken_value(goal, value)}" for slot, value in values.items()])

    thing = f"{'an' if task.domain[0] in 'aeiou' else 'a'} {task.domain}"
    find = f"You want help with {task.domain}, to {task.intent}" if task.intent else f"You are looking for {thing}"
    sentences = [f"{find}, with {pairs(task.constraints)}." if task.constraints else f"{find}."]
    if task.fallback:
        sentences[-1] += f" If nothing matches, try {pairs(task.fallback)}."
    if task.booking:
        sentences.append(f"Book the {task.domain}, with {pairs(task.booking)}.")
    if task.booking and task.booking_fallback:
        sentences[-1] += f" If that fails, try {pairs(task.booking_fallback)}."
    if task.requests:
        sentences.append(f"Ask for the {task.domain}'s {listed(task.requests)}.")
    return sentences
