"""Which reader a run gets when none is named, and how its dates are meant."""

import os
import re
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

from usergraph.preparation.settings import Settings, Spec
from usergraph.reading.local.base import BASE, fetch_base_model
from usergraph.reading.specs import LOCAL, RULES
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import DateOrder, Ontology
from usergraph.support.console import print_notice
from usergraph.values.shapes import is_ambiguous_date, number_readings

_SERIAL = re.compile(r"[2-6]\d{4}")
_MAY_BE_AMBIGUOUS = re.compile(rf"\d\.\d{{3}}|^\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?$|^{_SERIAL.pattern}$")


def reader_for_run(settings: Settings, resumed: Mapping[str, Any] | None) -> Spec:
    """The reader that was named, or else the simulator's model, `rules` or the default reader.

    It is the model if that is hosted and the strategy has `reading=model`. It is `rules` with `reading=rules`, if the
    `resumed` run had them, or for a bot that speaks in templates when `reading` is not set.
    """
    if settings.reader.target is not None:
        return settings.reader
    reading, model = _reading_option(settings.strategy.options), settings.model
    if reading == "model" and not str(model.target).lower().startswith((LOCAL, "hf:")):
        return Spec(model.target, model.options | settings.reader.options)
    earlier = resumed and resumed.get("settings", {}).get("reader", {"name": RULES})["name"]
    is_by_rules = RULES in (reading, earlier) or (reading is None and speaks_in_templates(settings.system.target))
    return Spec(RULES, settings.reader.options) if is_by_rules else default_reader(settings.reader)


def default_reader(given: Spec) -> Spec:
    """The reader in USERGRAPH_READER, or else `local`, or with a notice `rules` if its model cannot be fetched.

    The options of `given` are passed on, and if it has any there is no falling back to `rules`.
    """
    if named := os.environ.get("USERGRAPH_READER"):
        return Spec(named, given.options)
    if given.options or fetch_base_model():
        return Spec(LOCAL, given.options)
    print_notice(
        f"The local reader's model, {BASE}, cannot be fetched, so replies are read by `rules`. They suit bots that "
        "speak in templates, and miss many faults of others. Give --reader to choose."
    )
    return Spec(RULES)


def speaks_in_templates(system: object) -> bool:
    """Whether `system` is a bot's name that is `convlab`, `blackboard` or `worksheet` up to any colon."""
    return isinstance(system, str) and system.lower().partition(":")[0] in ("convlab", "blackboard", "worksheet")


def with_date_order(ontology: Ontology, order: DateOrder | None, earlier: DateOrder | None = None) -> Ontology:
    """`ontology` with `order` for each date slot that has none, or has the `earlier` one of a stored run."""
    if order is None:
        return ontology
    ordered = ontology.model_copy(deep=True)
    for domain in ordered.domains.values():
        for name, slot in domain.slots.items():
            if slot.kind == "date" and slot.date_order in (None, earlier):
                domain.slots[name] = slot.model_copy(update={"date_order": order})
    return ordered


def note_ambiguous_values(goals: Iterable[Goal], ontology: Ontology) -> None:
    """Print a notice if the goals or the ontology have an ambiguous number, an ambiguous date or a date's serial.

    Such are `1.500`, `03/04/2027` with no date order, and `46000`, a spreadsheet's count of days, in a date slot. Each
    of the three gets one notice at most.
    """
    wished = ((task.domain, name, value) for goal in goals for task in goal.tasks for name, value in task.values())
    listed = (
        (domain, name, value)
        for domain in ontology.domains
        for name, slot in ontology.slots(domain).items()
        for value in filter(_MAY_BE_AMBIGUOUS.search, slot.values)
    )
    notices: dict[str, str] = {}
    for domain, name, value in chain(wished, listed):
        slot = ontology.slot(domain, name)
        if not isinstance(value, str) or slot.kind in ("code", "phone"):
            continue
        if readings := number_readings(value):
            advice = f"{value} could be {' or '.join(readings)}, so it is compared as typed. Write one of those."
            notices.setdefault("number", f"The {name} {advice}")
        elif _SERIAL.fullmatch(value) and (slot.kind == "date" or name.endswith("date")):
            advice = "looks like a spreadsheet's count of days, and is compared as typed. Format its column as dates."
            notices.setdefault("serial", f"The {name} {value} {advice}")
        elif "date" not in notices and not slot.date_order and not value.isdigit() and is_ambiguous_date(value):
            advice = "so it is compared as typed. Give --date-order dmy or mdy."
            notices["date"] = f"{value} could be either of two dates, {advice}"
    for text in notices.values():
        print_notice(text)


def _reading_option(options: Mapping[str, Any]) -> str | None:
    """The strategy's `reading` option, or else the first in its nested options. None if there is none."""
    inner = (_reading_option(value) for value in options.values() if isinstance(value, Mapping))
    return options.get("reading") or next(filter(None, inner), None)
