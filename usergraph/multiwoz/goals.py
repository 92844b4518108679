"""Between our goals and ConvLab's, which are `{domain: {info, fail_info, reqt, book, ...}}`."""

from collections.abc import Mapping
from typing import Any

from usergraph.corpora.multiwoz import taxi_ends
from usergraph.multiwoz.names import BOOKING_SLOTS, from_database, to_database
from usergraph.multiwoz.ontology import ontology
from usergraph.schema.dialogue import DONT_CARE
from usergraph.schema.errors import InputError, NeedsTasks
from usergraph.schema.goal import Goal, Task, Values
from usergraph.support.validation import suggest


def from_convlab(goal_id: str, theirs: Mapping[str, Any]) -> Goal:
    """Where ConvLab leaves out the ends of a taxi ride, they are the places visited before it."""
    tasks: list[dict[str, Any]] = []
    for domain in theirs["domain_ordering"]:
        wanted = theirs[domain]
        first, final = _ours(wanted.get("fail_info") or wanted["info"]), _ours(wanted["info"])
        booking = _ours(wanted.get("book", {}))
        if domain == "taxi":
            first |= taxi_ends(tasks, first)
        tasks.append(
            {
                "domain": domain,
                "constraints": first,
                "fallback": _changes(first, final),
                "booking": booking,
                "booking_fallback": _changes(booking, _ours(wanted.get("book_again", {}))),
                "requests": [from_database(slot) for slot in wanted.get("reqt", [])],
            }
        )
    return Goal.model_validate({"id": goal_id, "tasks": tasks})


def to_convlab(goal: Goal) -> dict[str, dict[str, Any]]:
    """The domains come in order. `info` and `book` are the last resort; `fail_info` and `fail_book` come first."""
    check_goal(goal)
    return {task.domain: _theirs(task) for task in goal.tasks}


def check_goal(goal: Goal) -> None:
    domains = ontology().domains
    where = f"Goal `{goal.id}`: ConvLab"
    if not goal.tasks:
        raise NeedsTasks(f"{where} needs `tasks`; it cannot read a description.")
    if len({task.domain for task in goal.tasks}) < len(goal.tasks):
        raise InputError(f"{where} takes each domain once.")
    for task in goal.tasks:
        if task.domain not in domains:
            raise InputError(f"{where} has no domain `{task.domain}`. {suggest(task.domain, domains)}")
        bookable = set(BOOKING_SLOTS.get(task.domain, ()))
        others = domains[task.domain].slots.keys() - bookable - {"choice", "ref"}
        for part, used, known in (
            ("constraint or request", [*task.constraints, *task.fallback, *task.requests], others),
            ("booking slot", [*task.booking, *task.booking_fallback], bookable),
        ):
            if unknown := next((slot for slot in used if slot not in known), None):
                raise InputError(f"{where}'s {task.domain} has no {part} `{unknown}`. {suggest(unknown, known)}")


def _ours(values: Mapping[str, str]) -> dict[str, Any]:
    return {from_database(slot): value.zfill(5) if ":" in value else value for slot, value in values.items()}


def _changes(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, Any]:
    return {slot: value for slot, value in second.items() if first.get(slot) != value}


def _theirs(task: Task) -> dict[str, Any]:
    def spelt(values: Values) -> dict[str, str]:
        # ConvLab's evaluator would hold `dontcare` against the entity's own value.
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
