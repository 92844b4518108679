"""Deriving an ontology from goals and a database."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Set
from typing import Any

from usergraph.language.conventions import conventions_for, holds_titles
from usergraph.schema.database import Database
from usergraph.schema.dialogue import DONT_CARE
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Domain, Ontology, Slot, SlotKind, is_identifying_slot
from usergraph.schema.value_list import ValueList
from usergraph.values.shapes import as_amount, as_boolean, as_date, as_money, as_time
from usergraph.values.text import words

_FITS: dict[str, Callable[[str], object]] = {
    "boolean": as_boolean,
    "number": lambda value: re.fullmatch(r"(?:[1-9]\d{0,3}|0)(?:\.0)?", value),
    "time": as_time,
    "date": as_date,
    "money": as_amount,
    "phone": lambda value: re.fullmatch(r"[\d ()+.-]{7,}", value),
    "code": lambda value: re.search(r"\d", value),
}


def derive_ontology(goals: Iterable[Goal], given: Ontology | None = None, database: Database | None = None) -> Ontology:
    """An ontology of the domains, slots and values in `goals` and `database`, added to those that are `given`.

    What `given` does not say of a slot is taken from its name and its values. One that it lacks is informable if a goal
    has a value for it.
    """
    domains = dict(given.domains if given else {})
    seen = {name: {slot: set[str]() for slot in domain.slots} for name, domain in domains.items()}
    wished, asked, intents = (set[tuple[str, str]]() for _ in range(3))
    for task in (task for goal in goals for task in goal.tasks):
        columns = seen.setdefault(task.domain, {})
        for name, value in [*task.values(), *task.changed_from.items(), *((name, None) for name in task.requests)]:
            columns.setdefault(name, set()).update([value] if isinstance(value, str) and value != DONT_CARE else [])
            (wished if value else asked).add((task.domain, name))
        intents |= {(task.domain, task.intent.lower())} if task.intent else set()
    for domain, rows in (database or {}).items():
        for name, value in (cell for row in rows for cell in row.items()):
            seen.setdefault(domain, {}).setdefault(name, set()).add(value)
    for domain, columns in seen.items():
        known = domains.get(domain, Domain())
        slots = {}
        for name, found in columns.items():
            is_wished = (domain, name) in wished or (is_identifying_slot(domain, name) and bool(found))
            slot = known.slots.get(name) or Slot(informable=is_wished)
            slots[name] = _completed_slot(domain, name, slot, found, is_only_asked=(domain, name) in asked - wished)
        names = [*known.names, *sorted(intent for owner, intent in intents if owner == domain)]
        domains[domain] = known.model_copy(update={"slots": _disambiguated(slots, known), "names": names})
    return Ontology(domains=domains)


def _completed_slot(domain: str, name: str, slot: Slot, found: Set[str], *, is_only_asked: bool) -> Slot:
    """`slot` with the `found` values added, and its unset fields inferred from its name and its values.

    A slot that `is_only_asked` for and has no values is not informable.
    """
    spellings = {value.lower(): value for value in reversed([*slot.values, *sorted(found)])}
    values, usual = ValueList(reversed(spellings.values())), conventions_for(domain, name)
    kind = slot.kind if "kind" in slot.model_fields_set else _infer_kind(name, values, usual.get("kind"))
    if kind != usual.get("kind", "text"):
        usual = {"names": usual["names"], "questions": usual["questions"]}
    if kind == "number" and "cues" not in usual and name.endswith("s"):
        is_span = re.fullmatch(r"(night|day|week|month|year|hour|minute)s", name)
        usual |= {"cues": [name[:-1]], "phrase": f"{'for' if is_span else 'with'} {{}} {name}"}
        usual["questions"] = [f"how many {name}", *(["how long"] if is_span else [])]
    if kind == "code":
        usual["cues"] = ["code"]
    if kind == "text" and (pattern := _value_pattern(values)):
        usual["pattern"] = pattern
    if is_only_asked and not values:
        usual["informable"] = False
    update = {key: value for key, value in usual.items() if key not in slot.model_fields_set}
    return slot.model_copy(update=update | {"kind": kind, "values": values})


def _value_pattern(values: list[str]) -> str | None:
    """A regular expression for the shapes of values such as `SB482913` or `2 kg`. None if any has no such shape.

    With it, a wrong value of the same shape is recognised too. It is for text as `words` gives it, in lower case.
    Without values, it is None too.
    """
    shapes = set()
    for value in (" ".join(words(value)) for value in values):
        if code := re.fullmatch(r"([a-z]{1,4})\d{3,}|(\d{5,})", value):
            shapes.add(rf"{code[1]}\d{{3,}}" if code[1] else rf"\d{{{len(value)}}}")
        elif measure := re.fullmatch(r"\d+(?:\.\d+)? ?([a-z]{1,10})", value):
            shapes.add(rf"\d+(?:\.\d+)? ?{measure[1]}")
        else:
            return None
    return "|".join(sorted(shapes)) or None


def _infer_kind(name: str, values: list[str], by_name: Any) -> SlotKind:
    """The slot's kind: `by_name` if at least half of the values fit it, or else one that all fit, or else `text`.

    `by_name` is the kind that the slot's name suggests, or None. It also wins if there are no values.
    """
    if by_name and sum(bool(_FITS[by_name](value)) for value in values) >= len(values) / 2:
        kind: SlotKind = by_name
        return kind
    if values and all((money := as_money(value)) and money.currency for value in values):
        return "money"
    kinds: tuple[SlotKind, ...] = (
        ("number", "time", "date") if holds_titles(name) else ("boolean", "number", "time", "date")
    )
    return next((kind for kind in kinds if values and all(map(_FITS[kind], values))), "text")


def _disambiguated(slots: dict[str, Slot], given: Domain) -> dict[str, Slot]:
    """The slots without the names and phrases that two of them share, and with cues that tell like ones apart.

    The two ends of a journey pool their values. Fields that `given` sets are left alone.
    """

    def is_given(name: str, key: str) -> bool:
        """Whether the given ontology sets the field `key` of the slot `name`."""
        return name in given.slots and key in given.slots[name].model_fields_set

    names = Counter(other for name, slot in slots.items() for other in {name, *slot.names})
    phrases = Counter((slot.phrase, slot.kind) for slot in slots.values() if slot.informable)
    ends = {name: slot for name, slot in slots.items() if slot.kind == "text" and {"from", "to"} & {*slot.cues}}
    result = {}
    for name, slot in slots.items():
        update: dict[str, Any] = {"names": [other for other in slot.names if names[other] == 1]}
        rivals = [other for other in slots.values() if other is not slot and other.kind == slot.kind]
        if phrases[slot.phrase, slot.kind] > 1:
            update["phrase"] = None
        if slot.kind in ("time", "date") and rivals and " " in (spaced := name.replace("_", " ")):
            own = [spaced.rpartition(" ")[0], *([spaced.split()[1]] if spaced.count(" ") > 1 else [])]
            update["cues"] = slot.cues or own
        elif slot.kind == "date" and not rivals:
            update["cues"] = []
        if name in ends:
            pooled = [value for other in ends.values() if _are_ends(slot, other) for value in other.values]
            values = ValueList(dict.fromkeys([*slot.values, *pooled]))
            is_shared = any({*values} & {*other.values} for other in rivals) or len(values) > len(slot.values)
            update["values" if is_shared else "cues"] = values if is_shared else []
        result[name] = slot.model_copy(update={key: value for key, value in update.items() if not is_given(name, key)})
    return result


def _are_ends(one: Slot, other: Slot) -> bool:
    """Whether two slots are the "from" and the "to" of one kind of thing: their values overlap or look alike.

    An account that money comes from is not a person that it goes to.
    """
    looks = [{(value[:1].isupper(), value[:1].isdigit()) for value in slot.values} for slot in (one, other)]
    return ("from" in one.cues) != ("from" in other.cues) and bool(
        {*one.values} & {*other.values} or looks[0] == looks[1]
    )
