"""Choosing what to play next: combinations that have not been tried, and variants that narrow a failure down."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain

from usergraph.schema.dialogue import Dialogue
from usergraph.schema.goal import Goal
from usergraph.suites.exploring.conditions import Condition, planned
from usergraph.suites.exploring.evidence import Evidence, Explanation, Probe
from usergraph.suites.exploring.variation import Variation
from usergraph.suites.failures import strict

_DRAWS, _COMBINATIONS = 30, 120
_MOST_TRIES, _SURE = 10, 0.8
TYPOS = (Condition("behaviour", name="typos"),)


@dataclass(eq=False)
class Lead:
    """A failure that `tries`, which are variants of it, narrow down. `best` is its likeliest explanation."""

    probe: Probe
    cause: str
    tries: list[int] = field(default_factory=list)
    chances: dict[Explanation, float] = field(default_factory=dict)
    is_closed: bool = False

    @property
    def best(self) -> Explanation:
        return max(self.chances, key=self.chances.__getitem__, default=())

    @property
    def is_sure(self) -> bool:
        return self.chances.get(self.best, 0) >= _SURE


class Search:
    """Half of each round may go to the leads. The rest stays away from what is known to fail, which would hide more."""

    def __init__(self, variation: Variation, plain: Sequence[Goal], rng: random.Random) -> None:
        self._variation, self._plain, self._rng = variation, list(plain), rng
        self.evidence, self.leads, self._led_by = Evidence(), list[Lead](), dict[str, Lead]()

    def next_round(self, size: int) -> list[Goal]:
        """Up to `size` goals, each with an id of its own. The first round has the goals as they were written."""
        chosen: list[tuple[Goal, Lead | None]] = [(goal, None) for goal in self._plain[:size]]
        self._plain = []
        for lead in [lead for lead in self.leads if not lead.is_closed][: (size + 1) // 2]:
            chosen += [(goal, lead) for goal in self._splitting(lead)]
        chosen += [(self._newest(), None) for _ in range(size - len(chosen))]
        goals = []
        for number, (goal, led_by) in enumerate(chosen[:size], start=len(self.evidence.probes) + 1):
            goals.append(strict(goal).model_copy(update={"id": f"probe-{number}"}))
            self._led_by |= {goals[-1].id: led_by} if led_by else {}
        return goals

    def learn(self, played: Sequence[tuple[Goal, Dialogue]]) -> None:
        """Weigh each lead again, and open one for each failure that none explains."""
        for goal, dialogue in played:
            self._variation.learn(dialogue)
            probe = self.evidence.add(goal, dialogue)
            if lead := self._led_by.pop(goal.id, None):
                lead.tries.append(probe.number)
        for lead in self.leads:
            if not (lead.is_closed and lead.is_sure) or self.evidence.having(lead.best) & self.evidence.passed:
                self._weigh(lead)
        for probe in self.evidence.probes:
            if probe.fault and not self.lead_of(probe):
                self.leads.append(lead := Lead(probe, probe.fault))
                self._weigh(lead)

    def lead_of(self, probe: Probe) -> Lead | None:
        """The lead that accounts for a failure, or may yet: one of its cause that is still being narrowed down."""
        same = [lead for lead in self.leads if lead.cause == probe.fault]
        fitting = (lead for lead in same if lead.probe is probe or probe.conditions.issuperset(lead.best))
        # A bot that trips on a typo fails in any number of ways, which are one finding.
        on_typos = (lead for lead in self.leads if lead.best == TYPOS and probe.conditions.issuperset(TYPOS))
        return next(chain(fitting, on_typos), None) or next((lead for lead in same if not lead.is_closed), None)

    def _weigh(self, lead: Lead) -> None:
        evidence, alike = self.evidence, self.evidence.failed[lead.cause]
        for other in self.leads[: self.leads.index(lead)]:
            alike &= ~evidence.having(other.best) if other.is_sure and other.cause == lead.cause else alike
        lead.chances = evidence.explanations(lead.probe, alike | 1 << lead.probe.number)
        lead.is_closed = len(lead.tries) >= _MOST_TRIES or (lead.is_sure and len(lead.tries) > 1)

    def _splitting(self, lead: Lead) -> list[Goal]:
        """The variant that keeps about half of the lead's explanations, by their chances. Any outcome then tells."""
        known, likeliest = self._known(lead), sorted(lead.chances.items(), key=lambda pair: -pair[1])[:300]
        # What the plan does not foresee of the failure is taken to stay, as long as its task does.
        unforeseen, whole = lead.probe.conditions - planned(lead.probe.goal), sum(chance for _, chance in likeliest)

        def merit(goal: Goal) -> float:
            expected = planned(goal)
            expected |= {each for each in unforeseen if any(other.task == each.task for other in expected)}
            kept = sum(chance for chosen, chance in likeliest if expected.issuperset(chosen)) / whole
            return -abs(kept - 0.5) - any(map(expected.issuperset, known))

        shares = (self._rng.choice((0.15, 0.3, 0.5, 0.7)) for _ in range(2 * _DRAWS))
        return [max((self._variation.varied(lead.probe.goal, share) for share in shares), key=merit)]

    def _newest(self) -> Goal:
        """Of several variants, the one with the most pairs and triples of conditions that no probe has had."""
        known = self._known()

        def merit(goal: Goal) -> float:
            conditions = sorted(expected := planned(goal))
            if any(map(expected.issuperset, known)):
                return -1
            sizes = [min(size, len(conditions)) for size in (2, 3)] * (_COMBINATIONS // 2)
            return len(conditions) * sum(not self.evidence.having(self._rng.sample(conditions, n)) for n in sizes)

        return max((self._variation.drawn() for _ in range(_DRAWS)), key=merit)

    def _known(self, besides: Lead | None = None) -> list[Explanation]:
        """The explanations under which the bot often fails."""
        evidence, leads = self.evidence, (lead for lead in self.leads if lead is not besides and lead.best)
        held = ((lead, evidence.having(lead.best)) for lead in leads if lead.is_closed or lead.is_sure)
        return [
            lead.best
            for lead, probes in held
            if (probes & evidence.failed[lead.cause]).bit_count() * 4 > (probes & evidence.passed).bit_count()
        ]
