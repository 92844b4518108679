"""The `ontology.json` of a data set in ConvLab-3's unified format."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any


def unified_ontology(dialogues: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """The ontology of these dialogues: each domain, slot, categorical value, intent and act, and the empty state."""
    values: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    speakers: dict[tuple[str, str, str, str], set[str]] = defaultdict(set)
    state: dict[str, dict[str, str]] = defaultdict(dict)
    for dialogue in dialogues:
        goal, turns = dialogue["goal"], dialogue["turns"]
        states = [turn["state"] for turn in turns if "state" in turn][:1]
        for named in (*states, goal["inform"], goal["request"]):
            for domain, slots in named.items():
                values[domain] |= {slot: set() for slot in slots if slot not in values[domain]}
        for domain, slots in (pair for first in states for pair in first.items()):
            state[domain] |= dict.fromkeys(slots, "")
        for turn in turns:
            for kind, act in ((kind, act) for kind, acts in turn["dialogue_acts"].items() for act in acts):
                speakers[kind, act["intent"], act["domain"], act["slot"]].add(turn["speaker"])
                values[act["domain"]][act["slot"]].update([act["value"]] if kind == "categorical" else [])
    acts: dict[str, list[str]] = {"categorical": [], "non-categorical": [], "binary": []}
    for (kind, intent, domain, slot), who in sorted(speakers.items()):
        # ConvLab stores each as the text of a dict.
        entry = {"user": "user" in who, "system": "system" in who, "intent": intent, "domain": domain, "slot": slot}
        acts[kind].append(str(entry))
    return {
        "domains": {
            domain: {
                "description": domain,
                "slots": {slot: _slot_entry(slot, seen) for slot, seen in slots.items() if slot},
            }
            for domain, slots in values.items()
        },
        "intents": {intent: {"description": intent} for _, intent, _, _ in sorted(speakers)},
        "state": state,
        "dialogue_acts": acts,
    }


def _slot_entry(name: str, values: set[str]) -> dict[str, Any]:
    """The slot's entry in the ontology. It is categorical if it has any `values`."""
    return {"description": name, "is_categorical": bool(values), "possible_values": sorted(values)}
