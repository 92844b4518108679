"""The distinct failures of a search, each with what brings it on."""

from collections import defaultdict
from collections.abc import Sequence

from pydantic import BaseModel

from usergraph.suites.exploring.conditions import Condition
from usergraph.suites.exploring.search import TYPOS, Lead, Search


class Finding(BaseModel):
    """The bot `failed` so in that many of the `tried` dialogues in which `when` held. `example` is the shortest's id.

    It `is_narrowed` if the other explanations were ruled out before the budget ran out.
    """

    cause: str
    tasks: list[str]
    when: list[str]
    is_narrowed: bool
    failed: int
    tried: int
    example: str

    def __str__(self) -> str:
        place = f"In {' and '.join(self.tasks)}" if self.tasks else "In any task"
        if self.when:
            place += f", {'only' if self.is_narrowed else 'perhaps only'} when {' and '.join(self.when)}"
        return f"{place}: {self.failed} of {self.tried} such dialogues."


def findings_of(search: Search) -> list[Finding]:
    """The commonest first. Leads that differ only in the value of one slot are one finding."""
    groups = defaultdict[object, list[Lead]](list)
    for lead in search.leads:
        is_covered = any(_covers(other, lead) for other in search.leads if other is not lead)
        values = [each for each in lead.best if each.kind == "value"]
        shape = tuple(each._replace(detail="") if [each] == values else each for each in lead.best)
        groups[lead.cause, shape] += [] if is_covered else [lead]
    return sorted((_finding(leads, search) for leads in groups.values() if leads), key=lambda each: -each.failed)


def _covers(lead: Lead, other: Lead) -> bool:
    """Whether `lead` has come to explain the failure that `other` set out from, and `other` never got as far."""
    is_alike = lead.cause == other.cause or lead.best == TYPOS
    return lead.is_sure and not other.is_sure and is_alike and other.probe.conditions >= {*lead.best}


def _finding(leads: Sequence[Lead], search: Search) -> Finding:
    evidence, cause, held = search.evidence, leads[0].cause, 0
    for lead in leads:
        held |= evidence.having(lead.best)
    failed = held & evidence.failed[cause]
    examples = [probe for probe in evidence.probes if failed >> probe.number & 1]
    conditions = [_joined(alike) for alike in zip(*(lead.best for lead in leads), strict=True)]
    return Finding(
        cause=cause,
        tasks=[f'"{task}"' for task in dict.fromkeys(each.task for each in conditions if each.task)],
        when=[str(each) for each in conditions if each.kind != "task"],
        is_narrowed=all(lead.is_sure for lead in leads),
        failed=failed.bit_count(),
        tried=(failed | held & evidence.passed).bit_count(),
        example=min(examples, key=lambda probe: len(probe.conditions)).goal.id,
    )


def _joined(alike: Sequence[Condition]) -> Condition:
    details = sorted({each.detail for each in alike}, key=lambda detail: (len(detail), detail))
    return alike[0]._replace(detail=" or ".join(details))
