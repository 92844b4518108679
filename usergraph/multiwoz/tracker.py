"""ConvLab's rule-based state tracker, and the forms that its state takes."""

from collections.abc import Iterable, Mapping
from copy import copy
from functools import cache
from typing import Any

from usergraph.multiwoz.names import BOOKING_SLOTS, from_unified, to_database, to_unified
from usergraph.multiwoz.runtime import convlab
from usergraph.schema.act import Act

State = dict[str, dict[str, str]]


@cache
def _prototype() -> Any:
    """The one `RuleDST`, which each tracker copies."""
    return convlab().tracker.RuleDST()


class Tracker:
    """ConvLab's `RuleDST` for one dialogue, taking and giving our slot names."""

    def __init__(self) -> None:
        self._rules = copy(_prototype())
        self._rules.init_session()

    def hear(self, acts: Iterable[Act]) -> None:
        """Enter the values of the `inform` acts into the state. Slots that are not tracked are ignored."""
        slots = self._rules.state["belief_state"]
        informs = [a._replace(slot=to_unified(a.domain, a.slot)) for a in acts if a.intent == "inform" and a.value]
        # Given a slot that it does not track, RuleDST writes a log file into the working directory.
        self._rules.update([act for act in informs if act.slot in slots.get(act.domain, ())])

    @property
    def state(self) -> State:
        """The slots that are filled, by the names that goals use."""
        filled = {
            domain: {from_unified(domain, slot): value for slot, value in slots.items() if value}
            for domain, slots in self._rules.state["belief_state"].items()
        }
        return {domain: slots for domain, slots in filled.items() if slots}


def as_unified(state: Mapping[str, Any]) -> State:
    """ConvLab's full belief state, filled in from `state`, whose slots may be named our way or ConvLab's."""
    unified: State = {domain: dict(slots) for domain, slots in _prototype().default_belief_state.items()}
    for domain, slots in state.items():
        if domain in unified and isinstance(slots, Mapping):
            unified[domain] |= {to_unified(domain, slot): str(value) for slot, value in slots.items()}
    return unified


def as_convlab2(state: State) -> dict[str, Any]:
    """`state` as ConvLab 2's belief state, with `semi` and `book`, which the rule policy still takes.

    Unknown slots are left out, since the policy fails on them.
    """
    old: dict[str, Any] = convlab().state.default_state_old()["belief_state"]
    for domain, slots in state.items():
        for slot, value in slots.items():
            part = old.get(domain, {}).get("book" if slot in BOOKING_SLOTS.get(domain, ()) else "semi", {})
            if to_database(slot) in part:
                part[to_database(slot)] = value
    return old
