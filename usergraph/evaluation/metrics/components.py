"""Scoring a bot's components against a corpus's labels, one turn at a time."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pydantic import BaseModel

from usergraph.evaluation.metrics.statistics import Cluster, rate
from usergraph.schema.act import Act
from usergraph.schema.dialogue import DONT_CARE
from usergraph.schema.expect import ToolCall
from usergraph.schema.ontology import Ontology
from usergraph.values.comparing import canonical_value, states_value
from usergraph.values.mentions import find_mentions
from usergraph.values.shapes import as_boolean
from usergraph.values.text import words

Key = tuple[str, str]
_UNSPOKEN = ("", DONT_CARE, "yes", "no")


class TurnPlan(BaseModel):
    """What a bot's planner makes of a turn: the user's intent, the requested slots, and any service call."""

    intent: str = "none"
    requested: list[str] = []
    call: ToolCall | None = None


class ComponentScores:
    """Gathers the scores of a bot's understanding, tracking, planning and wording, turn by turn.

    `slots` are all that a state of the corpus may have. The turns of one dialogue are a cluster.
    """

    def __init__(self, ontology: Ontology, slots: set[Key]) -> None:
        self._ontology, self._slots = ontology, slots
        self._counts: dict[str, dict[str, Cluster]] = defaultdict(dict)
        self._said: list[tuple[str, str]] = []

    def understood(self, dialogue: str, heard: Iterable[Act], labelled: Iterable[Act]) -> None:
        """Count a turn towards `nlu_f1`. An act is right when its intent, domain, slot and value all are."""
        ours, theirs = (
            {(*act[:3], self._normalised_value(act[1:3], act.value)) for act in acts} for acts in (heard, labelled)
        )
        self.count("nlu_f1", dialogue, 2 * len(ours & theirs), len(ours) + len(theirs))

    def tracked(self, dialogue: str, state: Mapping[str, Any], labelled: Mapping[str, Any]) -> None:
        """Count a turn's `state` against the label, towards the goal accuracies, `slot_accuracy` and `slot_f1`."""
        ours, theirs = self._normalised_state(state), self._normalised_state(labelled)
        right = sum(bool(values & theirs.get(key, set())) for key, values in ours.items())
        named = ours.keys() | theirs.keys()
        self.count("joint_goal_accuracy", dialogue, right == len(named), 1)
        self.count("slot_accuracy", dialogue, len(self._slots - named) + right, len(self._slots | named))
        self.count("slot_f1", dialogue, 2 * right, len(ours) + len(theirs))
        if theirs:
            self.count("average_goal_accuracy", dialogue, right / len(theirs), 1)

    def planned(
        self, dialogue: str, plan: TurnPlan, labelled: Mapping[str, Any], call: Mapping[str, Any] | None
    ) -> None:
        """Count a turn's plan towards the measures of its intent, requested slots, service call and arguments.

        Requests and calls count where either side has one, and arguments where the corpus has a call.
        """
        self.count("intent_accuracy", dialogue, plan.intent.lower() == labelled["intent"], 1)
        if total := len(asked := set(plan.requested)) + len(labelled["requested"]):
            self.count("requested_slot_f1", dialogue, 2 * len(asked & set(labelled["requested"])) / total, 1)
        is_right = bool(plan.call and call and plan.call.name.lower() == call["name"])
        if plan.call or call:
            self.count("service_call_accuracy", dialogue, is_right, 1)
        if call:
            given = plan.call.arguments if plan.call else {}
            ours, theirs = (self._normalised_state({call["domain"]: each}) for each in (given, call["arguments"]))
            is_whole = ours.keys() == theirs.keys() and all(ours[key] & theirs[key] for key in ours)
            self.count("joint_parameter_accuracy", dialogue, is_right and is_whole, 1)

    def said(self, dialogue: str, text: str, human: str, planned: Sequence[Act] | None) -> None:
        """Keep a reply and the human's for BLEU, and count it towards `slot_error_rate` if it was to give values.

        A slot error is a planned value that is missing, or a listed one that was not planned. A reply has at most as
        many errors as planned values. Yes, no and "don't care" do not count as values.
        """
        self._said.append((text, human))
        if values := [act for act in planned or () if (as_boolean(act.value) or act.value) not in _UNSPOKEN]:
            slots = [self._ontology.slot(act.domain, act.slot) for act in values]
            missing = sum(not _contains_value(text, act.value, slot) for act, slot in zip(values, slots, strict=True))
            added = {
                value
                for mention in find_mentions(words(text), self._ontology)
                for (domain, slot), value in mention.readings.items()
                if domain == values[0].domain != value and value in self._ontology.slot(domain, slot).values
                if not any(
                    _contains_value(act.value, " ".join(words(text)[mention.start : mention.end]), slots[0])
                    for act in values
                )
            }
            self.count("slot_error_rate", dialogue, min(missing + len(added), len(values)), len(values))

    def count(self, name: str, dialogue: str, hits: float, tries: float) -> None:
        """Add `hits` and `tries` to the totals for the measure `name` of the dialogue whose id is `dialogue`."""
        total, size = self._counts[name].get(dialogue, (0, 0))
        self._counts[name][dialogue] = total + hits, size + tries

    def by_dialogue(self, name: str) -> dict[str, Cluster]:
        """Each dialogue's hits and tries in the measure `name`."""
        return dict(self._counts[name])

    def figures(self) -> dict[str, Any]:
        """Each measure's rate with its interval, and `bleu`, from 0 to 1, if any reply was kept."""
        from sacrebleu import corpus_bleu

        found = {name: rate(counts.values()) for name, counts in self._counts.items()}
        if self._said:
            ours, theirs = zip(*self._said, strict=True)
            bleu = corpus_bleu(ours, [theirs], lowercase=True, force=True).score / 100
            found["bleu"] = {"rate": bleu, "low": None, "high": None, "n": len(ours)}
        return found

    def _normalised_state(self, state: Mapping[str, Any]) -> dict[Key, set[str]]:
        """The state's normalised values by (domain, slot), without empty ones. A label may list several spellings."""
        found = {}
        for domain, slots in state.items():
            for slot, value in slots.items() if isinstance(slots, Mapping) else ():
                key = domain.lower(), slot.lower().replace("_", " ").removeprefix("book ")
                if values := [str(v) for v in (value if isinstance(value, list) else [value]) if v not in ("", None)]:
                    found[key] = {self._normalised_value(key, each) for each in values}
        return found

    def _normalised_value(self, key: Key, value: str) -> str:
        """The canonical form of a value of the slot `key`. An empty value and "don't care" stay as they are."""
        return value if value in ("", DONT_CARE) else canonical_value(self._ontology.slot(*key), value)


def _contains_value(text: str, value: str, slot: Any) -> bool:
    """Whether `text` states `value`, by the slot's comparison or as a substring whatever the case and spacing."""
    return states_value(slot, text, value) or "".join(value.lower().split()) in "".join(text.lower().split())
