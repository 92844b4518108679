"""Choosing what to play next: combinations that have not been tried, and variants that narrow a failure down."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain

from usergraph.schema.dialogue import Dialogue
from usergraph.schema.goal import Goal
from usergraph.suites.exploring.conditions import Condition, planned_conditions
from usergraph.suites.exploring.evidence import Evidence, Explanation, Probe
from usergraph.suites.exploring.variation import Variation
from usergraph.suites.failures import with_strict_customer

_DRAWS, _COMBINATIONS = 30, 120
_MOST_TRIES, _SURE_PROBABILITY = 10, 0.8
TYPOS = (Condition("behaviour", name="typos"),)


@dataclass(eq=False)
class Lead:
    """A failure that the search is narrowing down.

    `tries` are the numbers of the probes that varied it, and `chances` its explanations' probabilities.
    """

    probe: Probe
    cause: str
    tries: list[int] = field(default_factory=list)
    chances: dict[Explanation, float] = field(default_factory=dict)
    is_closed: bool = False

    @property
    def best(self) -> Explanation:
        """The likeliest explanation, or an empty tuple if there is none yet."""
        return max(self.chances, key=self.chances.__getitem__, default=())

    @property
    def is_sure(self) -> bool:
        """Whether the likeliest explanation has a probability of at least 0.8."""
        return self.chances.get(self.best, 0) >= _SURE_PROBABILITY


class Search:
    """Chooses each round's goals, and learns from their dialogues which conditions make the bot fail.

    Half of each round may go to the leads. The rest avoids what is known to fail, which would hide other failures.
    """

    def __init__(self, variation: Variation, plain: Sequence[Goal], rng: random.Random) -> None:
        """Start with no evidence and no leads. `plain` are the goals as written, which the first round plays."""
        self._variation, self._original_goals, self._rng = variation, list(plain), rng
        self.evidence, self.leads, self._lead_by_goal_id = Evidence(), list[Lead](), dict[str, Lead]()

    def next_round(self, size: int) -> list[Goal]:
        """The next `size` goals to play, each with a `strict` customer and a new id, `probe-N`.

        The first round starts with up to `size` of the goals as written; later rounds have none. Up to half of a round
        varies the open leads (failures still being narrowed down), and the rest are novel variants.
        """
        chosen: list[tuple[Goal, Lead | None]] = [(goal, None) for goal in self._original_goals[:size]]
        self._original_goals = []
        for lead in [lead for lead in self.leads if not lead.is_closed][: (size + 1) // 2]:
            chosen += [(goal, lead) for goal in self._bisecting_variant(lead)]
        chosen += [(self._most_novel_variant(), None) for _ in range(size - len(chosen))]
        goals = []
        for number, (goal, led_by) in enumerate(chosen[:size], start=len(self.evidence.probes) + 1):
            goals.append(with_strict_customer(goal).model_copy(update={"id": f"probe-{number}"}))
            self._lead_by_goal_id |= {goals[-1].id: led_by} if led_by else {}
        return goals

    def learn(self, played: Sequence[tuple[Goal, Dialogue]]) -> None:
        """Add the dialogues to the evidence, weigh the leads again, and open one for each failure that has none.

        A lead is a failure of the bot's that is being narrowed down. A failure gets no lead of its own while one with
        the same cause is open.
        """
        for goal, dialogue in played:
            self._variation.learn(dialogue)
            probe = self.evidence.add(goal, dialogue)
            if lead := self._lead_by_goal_id.pop(goal.id, None):
                lead.tries.append(probe.number)
        for lead in self.leads:
            if not (lead.is_closed and lead.is_sure) or self.evidence.probes_with(lead.best) & self.evidence.passed:
                self._update_lead(lead)
        for probe in self.evidence.probes:
            if probe.fault and not self.lead_of(probe):
                self.leads.append(lead := Lead(probe, probe.fault))
                self._update_lead(lead)

    def lead_of(self, probe: Probe) -> Lead | None:
        """The lead that started from the probe or whose best explanation it meets, or else an open one, or else None.

        The lead must have the probe's cause, unless its explanation is typos alone and the probe had typos.
        """
        same = [lead for lead in self.leads if lead.cause == probe.fault]
        fitting = (lead for lead in same if lead.probe is probe or probe.conditions.issuperset(lead.best))
        # A bot that trips on a typo fails in any number of ways, which are one finding.
        on_typos = (lead for lead in self.leads if lead.best == TYPOS and probe.conditions.issuperset(TYPOS))
        return next(chain(fitting, on_typos), None) or next((lead for lead in same if not lead.is_closed), None)

    def _update_lead(self, lead: Lead) -> None:
        """Recompute the lead's `chances`, and close it if it has had ten tries, or is sure after at least two.

        Failures that an earlier, sure lead of the same cause explains are left out.
        """
        evidence, alike = self.evidence, self.evidence.failed[lead.cause]
        for other in self.leads[: self.leads.index(lead)]:
            alike &= ~evidence.probes_with(other.best) if other.is_sure and other.cause == lead.cause else alike
        lead.chances = evidence.explanations(lead.probe, alike | 1 << lead.probe.number)
        lead.is_closed = len(lead.tries) >= _MOST_TRIES or (lead.is_sure and len(lead.tries) > 1)

    def _bisecting_variant(self, lead: Lead) -> list[Goal]:
        """A list of one variant of the lead's goal, which keeps about half of its explanations, by probability.

        Whether that passes or fails, it rules many of them out.
        """
        known, likeliest = self._known_failures(lead), sorted(lead.chances.items(), key=lambda pair: -pair[1])[:300]
        # Conditions that the failure had but its goal did not plan are assumed to recur in any variant with their task.
        unforeseen, whole = (
            lead.probe.conditions - planned_conditions(lead.probe.goal),
            sum(chance for _, chance in likeliest),
        )

        def merit(goal: Goal) -> float:
            """A score, at best 0, that falls as the variant keeps more or less than half of the probability.

            It loses 1 more if the variant meets another lead's explanation that is known to fail.
            """
            expected = planned_conditions(goal)
            expected |= {each for each in unforeseen if any(other.task == each.task for other in expected)}
            kept = sum(chance for chosen, chance in likeliest if expected.issuperset(chosen)) / whole
            return -abs(kept - 0.5) - any(map(expected.issuperset, known))

        shares = (self._rng.choice((0.15, 0.3, 0.5, 0.7)) for _ in range(2 * _DRAWS))
        return [max((self._variation.variant_of(lead.probe.goal, share) for share in shares), key=merit)]

    def _most_novel_variant(self) -> Goal:
        """Of 30 random variants, the one with the most pairs and triples of conditions that no probe has had."""
        known = self._known_failures()

        def merit(goal: Goal) -> float:
            """A novelty score: untried pairs and triples in a sample, times the number of the goal's conditions.

            It is -1 if the goal meets an explanation that is known to fail.
            """
            conditions = sorted(expected := planned_conditions(goal))
            if any(map(expected.issuperset, known)):
                return -1
            sizes = [min(size, len(conditions)) for size in (2, 3)] * (_COMBINATIONS // 2)
            return len(conditions) * sum(not self.evidence.probes_with(self._rng.sample(conditions, n)) for n in sizes)

        return max((self._variation.random_variant() for _ in range(_DRAWS)), key=merit)

    def _known_failures(self, besides: Lead | None = None) -> list[Explanation]:
        """The best explanations of closed or sure leads, but for `besides`, under which over a fifth of probes fail.

        Only passes, and failures with the lead's cause, are counted.
        """
        evidence, leads = self.evidence, (lead for lead in self.leads if lead is not besides and lead.best)
        held = ((lead, evidence.probes_with(lead.best)) for lead in leads if lead.is_closed or lead.is_sure)
        return [
            lead.best
            for lead, probes in held
            if (probes & evidence.failed[lead.cause]).bit_count() * 4 > (probes & evidence.passed).bit_count()
        ]
