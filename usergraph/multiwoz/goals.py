"""Conversion between our goals and ConvLab's, which are `{domain: {info, fail_info, reqt, book, ...}}`."""

from collections.abc import Mapping
from typing import Any

from usergraph.corpora.multiwoz import implied_taxi_ends
from usergraph.multiwoz.names import BOOKING_SLOTS, from_database, to_database
from usergraph.multiwoz.ontology import ontology
from usergraph.schema.dialogue import DONT_CARE
from usergraph.schema.errors import InputError, NeedsTasks
from usergraph.schema.goal import Goal, Task, Values
from usergraph.support.validation import suggest_name


def from_convlab(goal_id: str, theirs: Mapping[str, Any]) -> Goal:
    """Our `Goal` for one from ConvLab's generator. The missing ends of a taxi ride are the places before it."""
    tasks: list[dict[str, Any]] = []
    for domain in theirs["domain_ordering"]:
        wanted = theirs[domain]
        first, final = (
            _from_convlab_values(wanted.get("fail_info") or wanted["info"]),
            _from_convlab_values(wanted["info"]),
        )
        booking = _from_convlab_values(wanted.get("book", {}))
        if domain == "taxi":
            first |= implied_taxi_ends(tasks, first)
        tasks.append(
            {
                "domain": domain,
                "constraints": first,
                "fallback": _changed_values(first, final),
                "booking": booking,
                "booking_fallback": _changed_values(booking, _from_convlab_values(wanted.get("book_again", {}))),
                "requests": [from_database(slot) for slot in wanted.get("reqt", [])],
            }
        )
    return Goal.model_validate({"id": goal_id, "tasks": tasks})


def to_convlab(goal: Goal) -> dict[str, dict[str, Any]]:
    """The goal in ConvLab's form, by domain in order. Raises `InputError` if ConvLab cannot represent it.

    `info` and `book` are the final values, with any fallback applied. Only with a fallback are there `fail_info` and
    `fail_book`, the first choices. `dontcare` and references to other tasks are left out.
    """
    check_goal(goal)
    return {task.domain: _to_convlab_task(task) for task in goal.tasks}


def check_goal(goal: Goal) -> None:
    """Raise `InputError` if the goal has no tasks, repeats a domain, or has a domain or slot that ConvLab lacks."""
    domains = ontology().domains
    where = f"Goal `{goal.id}`: ConvLab"
    if not goal.tasks:
        raise NeedsTasks(f"{where} needs `tasks`; it cannot read a description.")
    if len({task.domain for task in goal.tasks}) < len(goal.tasks):
        raise InputError(f"{where} takes each domain once.")
    for task in goal.tasks:
        if task.domain not in domains:
            raise InputError(f"{where} has no domain `{task.domain}`. {suggest_name(task.domain, domains)}")
        bookable = set(BOOKING_SLOTS.get(task.domain, ()))
        others = domains[task.domain].slots.keys() - bookable - {"choice", "ref"}
        for part, used, known in (
            ("constraint or request", [*task.constraints, *task.fallback, *task.requests], others),
            ("booking slot", [*task.booking, *task.booking_fallback], bookable),
        ):
            if unknown := next((slot for slot in used if slot not in known), None):
                raise InputError(f"{where}'s {task.domain} has no {part} `{unknown}`. {suggest_name(unknown, known)}")


def _from_convlab_values(values: Mapping[str, str]) -> dict[str, Any]:
    """ConvLab's values under our slot names, with times padded to `HH:MM`."""
    return {from_database(slot): value.zfill(5) if ":" in value else value for slot, value in values.items()}


def _changed_values(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, Any]:
    """The entries of `second` that `first` lacks or has another value for."""
    return {slot: value for slot, value in second.items() if first.get(slot) != value}


def _to_convlab_task(task: Task) -> dict[str, Any]:
    """The task as ConvLab's goal for one domain: `info`, and any of `fail_info`, `book`, `fail_book` and `reqt`."""

    def spelt(values: Values) -> dict[str, str]:
        """The literal values other than `dontcare`, in lower case, by database slot, with times as `HH:MM`."""
        # ConvLab's evaluator would count `dontcare` as a mismatch with the entity's own value.
        wished = {slot: value for slot, value in values.items() if isinstance(value, str) and value != DONT_CARE}
        known = {to_database(slot): value.lower() for slot, value in wished.items()}
        return {slot: value.zfill(5) if ":" in value else value for slot, value in known.items()}

    # A fallback that only narrows the search is never the one that is met.
    is_narrower = all(task.constraints.get(slot) == DONT_CARE for slot in task.fallback)
    fallback = {} if is_narrower else task.fallback
    optional = {
        "fail_info": fallback and spelt(task.constraints),
        "book": spelt(task.booking | task.booking_fallback),
        "fail_book": task.booking_fallback and spelt(task.booking),
        "reqt": {to_database(slot): "?" for slot in task.requests},
    }
    return {"info": spelt(task.constraints | fallback)} | {key: value for key, value in optional.items() if value}
