"""What the dialogues so far show of which conditions pass, and which bring a failure on."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import get_args

from usergraph.schema.dialogue import Dialogue
from usergraph.schema.goal import Goal
from usergraph.suites.exploring.conditions import Condition, Conditions, Kind, observed, subsets
from usergraph.suites.failures import fault_in

MOST_CONDITIONS = 3
# The share of bugs that show every time, and the passes that are taken for granted where an explanation does not hold.
_ALWAYS, _SELDOM = 0.8, 10
_RANK = {kind: place for place, kind in enumerate(get_args(Kind))}

Explanation = tuple[Condition, ...]


@dataclass(frozen=True)
class Probe:
    """A dialogue that was played. `fault` is the cause of a failure that is the bot's alone."""

    number: int
    goal: Goal
    conditions: Conditions
    has_passed: bool
    fault: str | None


@dataclass
class Evidence:
    """Sets of probes are held as bits, by their numbers."""

    probes: list[Probe] = field(default_factory=list)
    passed: int = 0
    failed: dict[str, int] = field(default_factory=lambda: defaultdict(int))
    _having: dict[Condition, int] = field(default_factory=lambda: defaultdict(int))

    def add(self, goal: Goal, dialogue: Dialogue) -> Probe:
        fault = None if dialogue.slips else fault_in(dialogue)
        self.probes.append(probe := Probe(len(self.probes), goal, observed(dialogue), bool(dialogue.success), fault))
        for condition in probe.conditions:
            self._having[condition] |= 1 << probe.number
        self.passed |= probe.has_passed << probe.number
        if fault:
            self.failed[fault] |= 1 << probe.number
        return probe

    def having(self, conditions: Iterable[Condition]) -> int:
        """The probes in which all of the conditions held."""
        found = (1 << len(self.probes)) - 1
        for condition in conditions:
            found &= self._having[condition]
        return found

    def explanations(self, probe: Probe, alike: int) -> dict[Explanation, float]:
        """The likely explanations of a failure, each with its chance. `alike` are the failures to be explained."""
        conditions = [each for each in probe.conditions if not self._is_restated(each, probe.conditions)]
        failures, passes, scores = alike.bit_count(), self.passed.bit_count(), {}
        for chosen in filter(_has_no_spare, subsets(conditions, MOST_CONDITIONS)):
            held, size = self.having(chosen), len(chosen)
            prior = 0.9 ** sum(_RANK[each.kind] for each in chosen) / math.comb(len(conditions), size) / size**2
            fit = _log_likelihood((held & alike).bit_count(), (held & self.passed).bit_count(), failures, passes)
            scores[chosen] = math.log(prior) + fit
        highest = max(scores.values(), default=0)
        weights = {chosen: math.exp(score - highest) for chosen, score in scores.items() if score > highest - 12}
        total = sum(weights.values())
        return {chosen: weight / total for chosen, weight in weights.items()}

    def _is_restated(self, condition: Condition, conditions: Conditions) -> bool:
        """Whether it is a general one, such as "a value is corrected", that has held just when a particular one did."""
        others = (each for each in conditions if each[:2] == condition[:2] and each != condition)
        is_general = condition.kind != "task" and not (condition.name or condition.detail)
        return is_general and any(self._having[each] == self._having[condition] for each in others)


def _has_no_spare(chosen: Explanation) -> bool:
    """Whether no task is named beside something that is said of it."""
    named = {each.task for each in chosen if each.kind == "task"}
    return not any(each.task in named for each in chosen if each.kind != "task")


@lru_cache(maxsize=10_000)
def _log_likelihood(failed: int, passed: int, all_failed: int, all_passed: int) -> float:
    """Of the counts, if the bot fails always or at some rate where the explanation holds, and seldom elsewhere."""
    sometimes = math.log(1 - _ALWAYS) + _log_beta(failed + 1, passed + 1)
    within = sometimes if passed else math.log(_ALWAYS + math.exp(sometimes))
    return within + _log_beta(all_failed - failed + 0.5, all_passed - passed + _SELDOM)


def _log_beta(one: float, other: float) -> float:
    return math.lgamma(one) + math.lgamma(other) - math.lgamma(one + other)
