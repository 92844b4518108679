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


class Converter:
    """Converts the dialogues of one run. Their acts and states are what its readers found in the words."""

    def __init__(self, ontology: Ontology, goals: Iterable[Goal], *, is_multiwoz: bool) -> None:
        self._ontology, self._is_multiwoz = ontology, is_multiwoz
        tasks = [task for goal in goals for task in goal.tasks]
        searched = {(task.domain, slot) for task in tasks for slot in [*task.constraints, *task.fallback]}
        self._booking = {(task.domain, slot) for task in tasks for slot in task.booking} - searched
        self._blank = as_unified({}) if is_multiwoz else {domain: {} for domain in ontology.domains}
        for domain in () if is_multiwoz else ontology.domains:
            slots = (name for name, slot in ontology.slots(domain).items() if slot.informable)
            self._blank[domain] |= {self._slot(domain, name): "" for name in slots}

    def unified(self, dialogue: Dialogue, number: int) -> Unified:
        """The dialogue as the data set's `number`th. `original_id` is its goal's id."""
        turns = list(self._turns(dialogue.turns))
        spoken_of = (act["domain"] for turn in turns for acts in turn["dialogue_acts"].values() for act in acts)
        return {
            "dataset": _DATASET,
            "data_split": _SPLIT,
            "dialogue_id": f"{_DATASET}-{_SPLIT}-{number}",
            "original_id": dialogue.id,
            "domains": list(dict.fromkeys([*(task.domain for task in dialogue.goal.tasks), *spoken_of])),
            "goal": self._goal(dialogue.goal),
            "trial": dialogue.trial,
            "success": dialogue.success,
            "turns": turns,
        }

    def _slot(self, domain: str, slot: str) -> str:
        if self._is_multiwoz:
            return "type" if (domain, slot) == ("taxi", "car type") else to_unified(domain, slot)
        return f"book {slot}" if (domain, slot) in self._booking else slot

    def _goal(self, goal: Goal) -> Unified:
        """`3|2` is a first choice and its fallback. A value that is learnt on the way is in the description alone."""
        inform: dict[str, dict[str, str]] = {}
        request: dict[str, dict[str, str]] = {}
        for task in goal.tasks:
            choices: dict[str, list[str]] = {}
            for slot, value in task.values():
                if isinstance(value, str):
                    choices.setdefault(self._slot(task.domain, slot), []).append(value)
            inform.setdefault(task.domain, {}).update({slot: "|".join(values) for slot, values in choices.items()})
            request.setdefault(task.domain, {}).update({self._slot(task.domain, slot): "" for slot in task.requests})
        return {"description": goal_as_prose(goal, self._ontology), "inform": inform, "request": request}

    def _turns(self, turns: Sequence[Turn]) -> Iterator[Unified]:
        """A user's turn has all that the user has given so far as its `state`, and the bot's what it has `booked`."""
        state, told = deepcopy(self._blank), dict[str, dict[str, str]]()
        booked: dict[str, list[dict[str, str]]] = {domain: [] for domain in state}
        for number, turn in enumerate(turns):
            read = turn.acts if turn.acts is not None else turn.reading.acts() if turn.reading else []
            acts = list(dict.fromkeys(act._replace(slot=self._slot(act.domain, act.slot)) for act in read))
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
                "dialogue_acts": self._grouped(acts, turn.text),
                **deepcopy({"state": state} if turn.speaker == "user" else {"booked": booked}),
            }

    def _grouped(self, acts: Iterable[Act], text: str) -> dict[str, list[Unified]]:
        """A value that stands in the text has its span, and the text's spelling, as ConvLab demands."""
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
        if self._is_multiwoz:
            return act.slot in _CATEGORICAL or (act.domain, act.slot) == ("attraction", "type")
        return self._ontology.slot(act.domain, act.slot.removeprefix("book ")).kind == "boolean"


def as_json(data: Any) -> bytes:
    return json.dumps(data, indent=2, ensure_ascii=False).encode(errors="replace") + b"\n"


def data_zip(dialogues: Sequence[Unified]) -> bytes:
    """The `data.zip` that ConvLab's `load_dataset` and `load_ontology` read."""
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in (("dialogues", dialogues), ("ontology", unified_ontology(dialogues))):
            archive.writestr(ZipInfo(f"data/{name}.json"), as_json(data), ZIP_DEFLATED)
    return content.getvalue()
