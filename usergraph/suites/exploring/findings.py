"""The distinct failures of a search, each with the conditions that cause it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from operator import or_

from pydantic import BaseModel

from usergraph.suites.exploring.conditions import Condition
from usergraph.suites.exploring.evidence import Evidence, Explanation
from usergraph.suites.exploring.search import TYPOS, Lead, Search

_FEWEST_PROBES = 3


class Finding(BaseModel):
    """A distinct failure: its `cause`, and the conditions `when` it comes in `tasks`.

    The bot `failed` so in that many of the `tried` dialogues with those conditions. `example` is the id of the one with
    the fewest conditions. It `is_narrowed` if the other explanations were ruled out, and the bot never passed under
    this one.
    """

    cause: str
    tasks: list[str]
    when: list[str]
    is_narrowed: bool
    failed: int
    tried: int
    example: str

    def __str__(self) -> str:
        """A sentence on where and how often the failure came. It leaves out the cause."""
        place = f"In {' and '.join(self.tasks)}" if self.tasks else "In any task"
        if self.when:
            place += f", {'only' if self.is_narrowed else 'perhaps only'} when {' and '.join(self.when)}"
        return f"{place}: {self.failed} of {self.tried} such dialogues."


def findings_of(search: Search) -> list[Finding]:
    """The search's distinct failures, the commonest first, made from its leads: the failures that it narrowed down.

    Leads that differ only in one slot's value are merged. An unsure one that a sure one explains is left out.
    """
    groups = defaultdict[object, list[tuple[Lead, Explanation]]](list)
    for lead in search.leads:
        is_covered = any(_supersedes(other, lead) for other in search.leads if other is not lead)
        for chosen in () if is_covered else _refined_explanations(lead, search.evidence):
            last = next((each for each in reversed(chosen) if each.kind == "value"), None)
            shape = tuple(each._replace(detail="") if each == last else each for each in chosen)
            groups[lead.cause, shape].append((lead, chosen))
    return sorted(
        (_merge_into_finding(group, search.evidence) for group in groups.values()), key=lambda each: -each.failed
    )


def _supersedes(lead: Lead, other: Lead) -> bool:
    """Whether `lead` is sure and explains the failure that `other` started from, while `other` is not sure.

    They must have the same cause, unless `lead`'s explanation is typos alone.
    """
    is_alike = lead.cause == other.cause or lead.best == TYPOS
    return lead.is_sure and not other.is_sure and is_alike and other.probe.conditions >= {*lead.best}


def _refined_explanations(lead: Lead, evidence: Evidence) -> list[Explanation]:
    """The explanations to report for the lead: usually just its best one.

    If every failure under that had typos, and the bot also passed or the lead is not sure, typos alone. If one slot's
    values separate the failures from the passes, the best one with each failing value added.
    """
    held = evidence.probes_with(lead.best)
    failed, passed = held & evidence.failed[lead.cause], held & evidence.passed
    if failed & evidence.probes_with(TYPOS) == failed and (passed or not lead.is_sure):
        return [TYPOS]
    probes = [probe for probe in evidence.probes if failed >> probe.number & 1]
    for one in sorted(lead.probe.conditions) if min(len(probes), passed.bit_count()) >= _FEWEST_PROBES else ():
        values = {each for probe in probes for each in probe.conditions if each[:3] == one[:3] and one.kind == "value"}
        having = reduce(or_, (evidence.probes_with([value]) for value in values), 0)
        if having & failed == failed and not having & passed and len(values) < len(probes):
            return [(*lead.best, value) for value in sorted(values)]
    return [lead.best]


def _merge_into_finding(group: Sequence[tuple[Lead, Explanation]], evidence: Evidence) -> Finding:
    """One `Finding` for a group of leads with the same cause, counted over probes that meet any of the explanations."""
    leads, explanations = zip(*group, strict=True)
    held = reduce(or_, map(evidence.probes_with, explanations))
    failed, passed = held & evidence.failed[leads[0].cause], held & evidence.passed
    examples = [probe for probe in evidence.probes if failed >> probe.number & 1]
    conditions = [_join_details(alike) for alike in zip(*explanations, strict=True)]
    return Finding(
        cause=leads[0].cause,
        tasks=[f'"{task}"' for task in dict.fromkeys(each.task for each in conditions if each.task)],
        when=[str(each) for each in conditions if each.kind != "task"],
        is_narrowed=all(lead.is_sure for lead in leads) and not passed,
        failed=failed.bit_count(),
        tried=(failed | passed).bit_count(),
        example=min(examples, key=lambda probe: len(probe.conditions)).goal.id,
    )


def _join_details(alike: Sequence[Condition]) -> Condition:
    """The first condition, with the distinct details of all joined by "or", the shortest first.

    "people = 10" and "people = 9" give "people = 9 or 10".
    """
    details = sorted({each.detail for each in alike}, key=lambda detail: (len(detail), detail))
    return alike[0]._replace(detail=" or ".join(details))
