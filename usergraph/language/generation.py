"""Goals drawn from an ontology and its database."""

import random
from typing import Any

from usergraph.inputs.goal_source import DEFAULT_COUNT, GoalSource
from usergraph.language.derivation import derive_ontology
from usergraph.schema.database import Database, Row
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology, Slot, is_identifying_slot
from usergraph.support.seeds import derive_seed
from usergraph.values.index import IndexedTable, as_table, indexed

_BOOKING_CHANCE = 0.6
_DRAWS = 100
DEFAULT_VALUES_BY_KIND = {
    "boolean": ["yes", "no"],
    "date": ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"],
    "money": [str(amount) for amount in range(20, 501, 15)],
    "number": list("123456"),
    "time": [f"{hour:02}:{minute}" for hour in range(9, 20) for minute in ("00", "30")],
}


class Generated(GoalSource):
    """A source of random one-task goals, drawn from an ontology and its database.

    `no_match` is the share of goals that fall back, because their first choice is not in the database.
    """

    def __init__(self, given: Ontology, database: Database, no_match: float) -> None:
        """Index the database, and complete the `given` ontology from it."""
        self.given, self._database, self._no_match = given, indexed(database), no_match
        self._ontology = derive_ontology([], given, database)

    def goals(self, n: int | None, seed: int) -> list[Goal]:
        """`n` random goals, or a default number, fixed by `seed`. Raises InputError if no slot has values to draw."""
        if not (domains := [name for name in self._ontology.domains if self._choices(name)]):
            raise InputError("No goal can be drawn from the ontology: give a slot `values`, or a domain a `database`.")
        names = (f"goal-{seed}-{number}" for number in range(1, (n or DEFAULT_COUNT) + 1))
        draws = ((name, random.Random(derive_seed(name))) for name in names)
        return [
            Goal.model_validate({"id": name, "tasks": [self._task(rng.choice(domains), rng)]}) for name, rng in draws
        ]

    def ontology(self) -> Ontology:
        """The given ontology, completed from the database."""
        return self._ontology

    def database(self) -> Database:
        return self._database

    def _task(self, domain: str, rng: random.Random) -> dict[str, Any]:
        """The fields of a random task: a few constraints, and perhaps a booking, requests and a fallback.

        There are at most three constraints, unless it takes more for the first choice to match no row.
        """
        slots, choices = self._ontology.slots(domain), self._choices(domain)
        rows = as_table(self._database.get(domain, []))
        booked = self._ontology.domains[domain].booking or [
            name for name in choices if rows and name not in rows.columns
        ]
        booking = {name: rng.choice(choices[name]) for name in booked if name in choices}
        row = rng.choice(rows) if rows else {name: rng.choice(values) for name, values in choices.items()}
        wishes = [name for name in choices if name in row and name not in booking]
        wishes = [name for name in wishes if not (rows and is_identifying_slot(domain, name))] or wishes
        constraints = {name: row[name] for name in _random_subset(wishes, 3, rng)}
        books = bool(booking) and (rng.random() < _BOOKING_CHANCE or not constraints)
        askable = [n for n, slot in slots.items() if not slot.informable and (n in row or not rows)]
        askable = askable or [name for name in row if rows and name not in constraints and name not in booking]
        task = {"domain": domain, "constraints": constraints, "booking": booking if books else {}}
        task["requests"] = _random_subset(askable, 2, rng) if not books or rng.random() < 0.5 else []
        if rows and rng.random() < self._no_match:
            task |= _no_match_fields(constraints, {name: row[name] for name in wishes}, choices, slots, rows, rng)
        return task

    def _choices(self, domain: str) -> dict[str, list[str]]:
        """The values to draw from for each informable slot that has any: its own, or defaults for its kind."""
        slots = {name: slot for name, slot in self._ontology.slots(domain).items() if slot.informable}
        choices = {name: slot.values or DEFAULT_VALUES_BY_KIND.get(slot.kind, []) for name, slot in slots.items()}
        return {name: values for name, values in choices.items() if values}


def _random_subset(names: list[str], most: int, rng: random.Random) -> list[str]:
    """Between one and `most` of `names`, drawn at random, in their own order. Empty if `names` is."""
    chosen = rng.sample(names, min(len(names), rng.randint(1, most)))
    return [name for name in names if name in chosen]


def _no_match_fields(
    few: Row, whole: Row, choices: dict[str, list[str]], slots: dict[str, Slot], rows: IndexedTable, rng: random.Random
) -> dict[str, Any]:
    """A task's `constraints`, with one value changed so that no row matches, and the `fallback` that restores it.

    `few` are the constraints already drawn from a row, and `whole` all that could be. It tries `few` first, and then
    `whole`. Empty if every draw matches a row.
    """
    for wishes in filter(None, [few] * _DRAWS + [whole] * _DRAWS):
        name = rng.choice(list(wishes))
        first = wishes | {name: rng.choice(choices[name])}
        if not rows.matching(first, slots):
            return {"constraints": first, "fallback": {name: wishes[name]}}
    return {}
