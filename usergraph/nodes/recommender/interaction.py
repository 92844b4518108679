"""Which action comes next, learned from dialogues whose turns are labelled with acts."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from usergraph.schema.dialogue import Turn
from usergraph.support.validation import nearest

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


class Exchange(NamedTuple):
    action: str
    answer: Answer


def exchanges(turns: Sequence[Turn]) -> list[Exchange]:
    """A label goes by its first word, spelt nearly right. Of several acts in a reply, a failure counts, or the last."""
    found: list[Exchange] = []
    for speaker, label in ((t.speaker, act.intent.lower().partition("-")[0]) for t in turns for act in t.acts or []):
        if speaker == "user" and (known := nearest(label, ACTIONS, 0.8)):
            found.append(Exchange(ACTIONS[known], "answer"))
        elif speaker == "system" and found and found[-1].answer != "fail":
            answer: Answer = "fail" if label == "fail" else "request" if nearest(label, _REQUESTS, 0.8) else "answer"
            found[-1] = Exchange(found[-1].action, answer)
    return found


class Interaction:
    """CIR6 is a Markov chain over the six actions. QRFA moves between query and feedback, given the agent's request or
    answer, and then draws an action of that kind. Trying again after a failure is counted apart, as the agenda does it.
    """

    def __init__(self, dialogues: Sequence[Sequence[Exchange]], kind: Literal["cir6", "qrfa"]) -> None:
        self._kind, failures, retries = kind, 0, 0
        self._after: dict[object, Counter[str]] = defaultdict(Counter)
        self._all = Counter[str]()
        for dialogue in dialogues:
            # Whoever says goodbye leaves, and whoever leaves says goodbye.
            steps = [*(step for step in dialogue if step.action != "complete"), Exchange("complete", "answer")]
            self._after[None].update(step.action for step in steps[:1])
            for before, step in pairwise(steps):
                failures += before.answer == "fail"
                if before.answer == "fail" and step.action == before.action:
                    retries += 1
                else:
                    self._after[self._context(before)][step.action] += 1
                    self._all[step.action] += 1
        self.persistence = (retries + 1) / (failures + 2)
        empty_handed = sum(all(step.action != "note" for step in dialogue) for dialogue in dialogues)
        self.resignation = (empty_handed + 1) / (len(dialogues) + 2)

    def draw(self, before: Exchange | None, rng: random.Random) -> str:
        action = _drawn(self._after.get(before and self._context(before)) or self._all, rng)
        if self._kind == "cir6" or before is None:
            return action
        return _drawn(Counter({a: n for a, n in self._all.items() if (a in _FEEDBACK) == (action in _FEEDBACK)}), rng)

    def _context(self, before: Exchange) -> object:
        return before.action if self._kind == "cir6" else (before.action in _FEEDBACK, before.answer == "answer")


def _drawn(counts: Counter[str], rng: random.Random) -> str:
    return rng.choices(list(counts), list(counts.values()))[0] if counts else "complete"
