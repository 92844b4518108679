"""The outcomes of a search's dialogues by their conditions, and the likely explanations of each failure."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import get_args

from usergraph.schema.dialogue import Dialogue
from usergraph.schema.goal import Goal
from usergraph.suites.exploring.conditions import Condition, Conditions, Kind, observed_conditions, subsets
from usergraph.suites.failures import bot_fault

MOST_CONDITIONS = 3
# Priors: the share of bugs that show every time, and the passes assumed where an explanation does not hold.
_DETERMINISTIC_SHARE, _PRIOR_PASSES = 0.8, 10
_RANK = {kind: place for place, kind in enumerate(get_args(Kind))}

Explanation = tuple[Condition, ...]


@dataclass(frozen=True)
class Probe:
    """One dialogue of a search, with its conditions and outcome.

    `fault` is the cause of a failure that is the bot's alone: None for a pass, or if the user slipped.
    """

    number: int
    goal: Goal
    conditions: Conditions
    has_passed: bool
    fault: str | None


@dataclass
class Evidence:
    """The probes so far: which passed, which failed of each cause, and which had each condition.

    A set of probes is an integer, in which bit n stands for the probe with number n.
    """

    probes: list[Probe] = field(default_factory=list)
    passed: int = 0
    failed: dict[str, int] = field(default_factory=lambda: defaultdict(int))
    _probes_by_condition: dict[Condition, int] = field(default_factory=lambda: defaultdict(int))

    def add(self, goal: Goal, dialogue: Dialogue) -> Probe:
        """The new probe for the dialogue, which is also recorded, with its conditions and outcome.

        It counts as neither passed nor failed if it is unscored, or if it failed but the user slipped or the bot is not
        blamed.
        """
        fault = None if dialogue.slips else bot_fault(dialogue)
        self.probes.append(
            probe := Probe(len(self.probes), goal, observed_conditions(dialogue), bool(dialogue.success), fault)
        )
        for condition in probe.conditions:
            self._probes_by_condition[condition] |= 1 << probe.number
        self.passed |= probe.has_passed << probe.number
        if fault:
            self.failed[fault] |= 1 << probe.number
        return probe

    def probes_with(self, conditions: Iterable[Condition]) -> int:
        """The probes in which all of the conditions held, as an integer whose bit n is set for probe number n.

        With no condition, every probe.
        """
        found = (1 << len(self.probes)) - 1
        for condition in conditions:
            found &= self._probes_by_condition[condition]
        return found

    def explanations(self, probe: Probe, alike: int) -> dict[Explanation, float]:
        """The likely explanations of the probe's failure, each with its probability. They add up to 1.

        An explanation is one to three of the probe's conditions. `alike` is the bit set of the failures to explain.
        """
        conditions = [each for each in probe.conditions if not self._is_redundant(each, probe.conditions)]
        failures, passes, scores = alike.bit_count(), self.passed.bit_count(), {}
        for chosen in filter(_has_no_redundant_task, subsets(conditions, MOST_CONDITIONS)):
            held, size = self.probes_with(chosen), len(chosen)
            prior = 0.9 ** sum(_RANK[each.kind] for each in chosen) / math.comb(len(conditions), size) / size**2
            fit = _log_likelihood((held & alike).bit_count(), (held & self.passed).bit_count(), failures, passes)
            scores[chosen] = math.log(prior) + fit
        highest = max(scores.values(), default=0)
        weights = {chosen: math.exp(score - highest) for chosen, score in scores.items() if score > highest - 12}
        total = sum(weights.values())
        return {chosen: weight / total for chosen, weight in weights.items()}

    def _is_redundant(self, condition: Condition, conditions: Conditions) -> bool:
        """Whether `condition` is a general one that has held in just the same probes as a specific one of its kind.

        "A value is corrected" is redundant if only the date ever was. The specific one is sought in `conditions`.
        """
        others = (each for each in conditions if each[:2] == condition[:2] and each != condition)
        is_general = condition.kind != "task" and not (condition.name or condition.detail)
        return is_general and any(
            self._probes_by_condition[each] == self._probes_by_condition[condition] for each in others
        )


def _has_no_redundant_task(chosen: Explanation) -> bool:
    """Whether the explanation has no `task` condition for a task that another of its conditions is about."""
    named = {each.task for each in chosen if each.kind == "task"}
    return not any(each.task in named for each in chosen if each.kind != "task")


@lru_cache(maxsize=10_000)
def _log_likelihood(failed: int, passed: int, all_failed: int, all_passed: int) -> float:
    """The log likelihood of an explanation under which `failed` probes failed and `passed` passed, of the totals.

    The bot is taken to fail always or at some rate where the explanation holds, and seldom elsewhere.
    """
    sometimes = math.log(1 - _DETERMINISTIC_SHARE) + _log_beta(failed + 1, passed + 1)
    within = sometimes if passed else math.log(_DETERMINISTIC_SHARE + math.exp(sometimes))
    return within + _log_beta(all_failed - failed + 0.5, all_passed - passed + _PRIOR_PASSES)


def _log_beta(one: float, other: float) -> float:
    """The natural logarithm of the beta function B(one, other)."""
    return math.lgamma(one) + math.lgamma(other) - math.lgamma(one + other)
