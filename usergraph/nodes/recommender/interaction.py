"""Which action comes next, learned from dialogues whose turns are labelled with acts."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from usergraph.schema.dialogue import Turn
from usergraph.support.validation import closest_name

Answer = Literal["request", "answer", "fail"]
_LABELS = {
    "disclose": ["non"],
    "reveal": ["revise", "refine", "expand"],
    "inquire": ["list", "compare", "subset", "similar", "interrogate"],
    "navigate": ["repeat", "back", "more", "interrupt"],
    "note": [],
    "complete": [],
}
ACTIONS = {label: action for action, labels in _LABELS.items() for label in (action, *labels)}
_REQUESTS = ("elicit", "clarify", "inquire", "suggest")
_FEEDBACK = ("note", "complete")


class ActionOutcome(NamedTuple):
    """A user's action, and the kind of answer that the recommender gave to it."""

    action: str
    answer: Answer


def action_outcomes(turns: Sequence[Turn]) -> list[ActionOutcome]:
    """Each known action of the user's in the labelled `turns`, in order, with the kind of answer that it got.

    A label is matched by its part before any hyphen, may be slightly misspelt, and maps to one of six actions: "refine"
    is `reveal`. Of several acts in a reply, a failure counts, or else the last. No reply counts as "answer".
    """
    found: list[ActionOutcome] = []
    for speaker, label in ((t.speaker, act.intent.lower().partition("-")[0]) for t in turns for act in t.acts or []):
        if speaker == "user" and (known := closest_name(label, ACTIONS, 0.8)):
            found.append(ActionOutcome(ACTIONS[known], "answer"))
        elif speaker == "system" and found and found[-1].answer != "fail":
            answer: Answer = (
                "fail" if label == "fail" else "request" if closest_name(label, _REQUESTS, 0.8) else "answer"
            )
            found[-1] = ActionOutcome(found[-1].action, answer)
    return found


class InteractionModel:
    """A model of the user's next action, learned from labelled dialogues.

    CIR6 is a Markov chain over the six actions. QRFA moves between query and feedback, given the agent's request or
    answer, and then draws an action of that kind. Retries after a failure are counted separately, since the agenda
    makes them.
    """

    def __init__(self, dialogues: Sequence[Sequence[ActionOutcome]], kind: Literal["cir6", "qrfa"]) -> None:
        """Count the transitions between actions in `dialogues`, and estimate two probabilities.

        `persistence` is that of retrying after a failure, and `resignation` that of leaving with no item noted.
        """
        self._kind, failures, retries = kind, 0, 0
        self._after: dict[object, Counter[str]] = defaultdict(Counter)
        self._all = Counter[str]()
        for dialogue in dialogues:
            # Every dialogue is made to end in `complete`, and to have it nowhere else.
            steps = [*(step for step in dialogue if step.action != "complete"), ActionOutcome("complete", "answer")]
            self._after[None].update(step.action for step in steps[:1])
            for before, step in pairwise(steps):
                failures += before.answer == "fail"
                if before.answer == "fail" and step.action == before.action:
                    retries += 1
                else:
                    self._after[self._transition_key(before)][step.action] += 1
                    self._all[step.action] += 1
        self.persistence = (retries + 1) / (failures + 2)
        empty_handed = sum(all(step.action != "note" for step in dialogue) for dialogue in dialogues)
        self.resignation = (empty_handed + 1) / (len(dialogues) + 2)

    def draw(self, before: ActionOutcome | None, rng: random.Random) -> str:
        """A random next action after `before`, or a first action if that is None."""
        action = _draw_weighted(self._after.get(before and self._transition_key(before)) or self._all, rng)
        if self._kind == "cir6" or before is None:
            return action
        return _draw_weighted(
            Counter({a: n for a, n in self._all.items() if (a in _FEEDBACK) == (action in _FEEDBACK)}), rng
        )

    def _transition_key(self, before: ActionOutcome) -> object:
        """The key under which transitions from `before` are counted.

        For CIR6 it is the action. For QRFA it is whether the action was feedback, and whether it got a plain answer.
        """
        return before.action if self._kind == "cir6" else (before.action in _FEEDBACK, before.answer == "answer")


def _draw_weighted(counts: Counter[str], rng: random.Random) -> str:
    """A random action, weighted by `counts`. It is "complete" if there are none."""
    return rng.choices(list(counts), list(counts.values()))[0] if counts else "complete"
