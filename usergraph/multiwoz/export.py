"""Dialogues in ConvLab-3's unified data format."""

import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from usergraph.multiwoz.export_ontology import unified_ontology
from usergraph.multiwoz.names import to_unified
from usergraph.multiwoz.tracker import as_unified
from usergraph.prompts.goals import goal_as_prose
from usergraph.schema.act import Act
from usergraph.schema.dialogue import Dialogue, Turn
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology

_DATASET, _SPLIT = "usergraph", "train"
_KINDS = ("categorical", "non-categorical", "binary")
# MultiWOZ's slots with a closed set of values, besides an attraction's type.
_CATEGORICAL = ("area", "price range", "stars", "parking", "internet", "day", "book day")

Unified = dict[str, Any]


class UnifiedConverter:
    """A converter of one run's dialogues to the unified format. Acts and states come from reading the text."""

    def __init__(self, ontology: Ontology, goals: Iterable[Goal], *, is_multiwoz: bool) -> None:
        """Work out which slots are booking slots, from `goals`, and the empty state that dialogues start with."""
        self._ontology, self._is_multiwoz = ontology, is_multiwoz
        tasks = [task for goal in goals for task in goal.tasks]
        searched = {(task.domain, slot) for task in tasks for slot in [*task.constraints, *task.fallback]}
        self._booking = {(task.domain, slot) for task in tasks for slot in task.booking} - searched
        self._empty_state = as_unified({}) if is_multiwoz else {domain: {} for domain in ontology.domains}
        for domain in () if is_multiwoz else ontology.domains:
            slots = (name for name, slot in ontology.slots(domain).items() if slot.informable)
            self._empty_state[domain] |= {self._unified_slot(domain, name): "" for name in slots}

    def unified(self, dialogue: Dialogue, number: int) -> Unified:
        """The dialogue in the unified format, with `number` in its id. `original_id` is its goal's id."""
        turns = list(self._convert_turns(dialogue.turns))
        spoken_of = (act["domain"] for turn in turns for acts in turn["dialogue_acts"].values() for act in acts)
        return {
            "dataset": _DATASET,
            "data_split": _SPLIT,
            "dialogue_id": f"{_DATASET}-{_SPLIT}-{number}",
            "original_id": dialogue.id,
            "domains": list(dict.fromkeys([*(task.domain for task in dialogue.goal.tasks), *spoken_of])),
            "goal": self._convert_goal(dialogue.goal),
            "trial": dialogue.trial,
            "success": dialogue.success,
            "turns": turns,
        }

    def _unified_slot(self, domain: str, slot: str) -> str:
        """The slot's name in the unified format, where a booking slot starts with `book `."""
        if self._is_multiwoz:
            return "type" if (domain, slot) == ("taxi", "car type") else to_unified(domain, slot)
        return f"book {slot}" if (domain, slot) in self._booking else slot

    def _convert_goal(self, goal: Goal) -> Unified:
        """The goal as the unified format's `description`, `inform` and `request`, the last two by domain and slot.

        `3|2` is a first choice and its fallback. A value that refers to another task is only in the description.
        """
        inform: dict[str, dict[str, str]] = {}
        request: dict[str, dict[str, str]] = {}
        for task in goal.tasks:
            choices: dict[str, list[str]] = {}
            for slot, value in task.values():
                if isinstance(value, str):
                    choices.setdefault(self._unified_slot(task.domain, slot), []).append(value)
            inform.setdefault(task.domain, {}).update({slot: "|".join(values) for slot, values in choices.items()})
            request.setdefault(task.domain, {}).update(
                {self._unified_slot(task.domain, slot): "" for slot in task.requests}
            )
        return {"description": goal_as_prose(goal, self._ontology), "inform": inform, "request": request}

    def _convert_turns(self, turns: Sequence[Turn]) -> Iterator[Unified]:
        """Yield each turn in the unified format.

        A user's turn has all that the user has given so far as its `state`, and the bot's has what it has `booked`.
        """
        state, told = deepcopy(self._empty_state), dict[str, dict[str, str]]()
        booked: dict[str, list[dict[str, str]]] = {domain: [] for domain in state}
        for number, turn in enumerate(turns):
            read = turn.acts if turn.acts is not None else turn.reading.acts() if turn.reading else []
            acts = list(dict.fromkeys(act._replace(slot=self._unified_slot(act.domain, act.slot)) for act in read))
            for act in (act for act in acts if act.value):
                if turn.speaker == "system":
                    told.setdefault(act.domain, {})[act.slot] = act.value
                elif act.intent == "inform" and act.slot in state.get(act.domain, ()):
                    state[act.domain][act.slot] = act.value
            for domain in {act.domain for act in acts if act.intent == "book" and turn.speaker == "system"} & set(
                booked
            ):
                names = {"name": "name", "train id": "trainID", "ref": "reference"}
                entry = {names[slot]: value for slot, value in told.get(domain, {}).items() if slot in names}
                booked[domain] += [entry] * (entry not in booked[domain])
            yield {
                "speaker": turn.speaker,
                "utterance": turn.text,
                "utt_idx": number,
                "dialogue_acts": self._group_acts(acts, turn.text),
                **deepcopy({"state": state} if turn.speaker == "user" else {"booked": booked}),
            }

    def _group_acts(self, acts: Iterable[Act], text: str) -> dict[str, list[Unified]]:
        """The acts, grouped as `categorical`, `non-categorical` and `binary`.

        A non-categorical value that occurs in `text` gets its span and the text's spelling, as ConvLab demands.
        """
        groups: dict[str, list[Unified]] = {kind: [] for kind in _KINDS}
        for act in acts:
            named: Unified = {"intent": act.intent, "domain": act.domain, "slot": act.slot}
            if not (act.slot and act.value):
                groups["binary"] += [named] * (named not in groups["binary"])
            elif self._is_categorical(act):
                groups["categorical"].append(named | {"value": act.value})
            else:
                found = re.search(rf"(?<!\w){re.escape(act.value)}(?!\w)", text, re.IGNORECASE)
                span = {"value": found[0], "start": found.start(), "end": found.end()} if found else {}
                groups["non-categorical"].append(named | {"value": act.value} | span)
        return groups

    def _is_categorical(self, act: Act) -> bool:
        """Whether the act's slot has a closed set of values in MultiWOZ, or is boolean in another ontology."""
        if self._is_multiwoz:
            return act.slot in _CATEGORICAL or (act.domain, act.slot) == ("attraction", "type")
        return self._ontology.slot(act.domain, act.slot.removeprefix("book ")).kind == "boolean"


def as_json(data: Any) -> bytes:
    """`data` as indented UTF-8 JSON with a final newline. A character that cannot be encoded becomes `?`."""
    return json.dumps(data, indent=2, ensure_ascii=False).encode(errors="replace") + b"\n"


def data_zip(dialogues: Sequence[Unified]) -> bytes:
    """The bytes of the `data.zip` that ConvLab's `load_dataset` and `load_ontology` read."""
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in (("dialogues", dialogues), ("ontology", unified_ontology(dialogues))):
            archive.writestr(ZipInfo(f"data/{name}.json"), as_json(data), ZIP_DEFLATED)
    return content.getvalue()
