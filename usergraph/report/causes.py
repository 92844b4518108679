"""The causes of failures, counted, with like ones together."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from usergraph.evaluation.blame.causes import cause_of
from usergraph.schema.dialogue import Dialogue

PARTIES = {"system": "bot", "simulator": "simulator", "goal": "goal", "unknown": "unknown"}
# Causes that differ only in a tool, a slot or a phrase. Any other is known by what comes before its colon or stop.
_FAMILIES = {
    r"The bot called \S+ with the wrong ": "The bot called a tool with a wrong argument",
    r"The bot called \S+ unasked": "The bot called a tool unasked",
    r"The bot called \S+, which is forbidden": "The bot called a forbidden tool",
    r"The bot called \S+ before ": "The bot called a tool too early",
    r"The bot never called ": "The bot never called an expected tool",
    r"The bot's call of \S+ failed": "A call of the bot's failed",
    r'The bot never said "': "The bot never said what it must",
    r'The bot said "': "The bot said what it must not",
    r"The bot never gave the ": "The bot never gave what was asked for",
    r"The bot did not know the ": "The bot did not know what was asked for",
    r"The bot asked again for the ": "The bot asked again for what it had been told",
    r"The bot ignored the wish for ": "The bot ignored or misheard a wish",
    r"The bot ignored the question about ": "The bot ignored a question",
    r"The user never gave the ": "The user never gave a value",
    r"The user gave a wrong value ": "The user gave a wrong value",
    r"The user left early": "The user left early",
    r"Not met: ": "A criterion was not met",
}


@dataclass
class Cause:
    """A cause of failures, or a family of like causes, which are its `members`.

    `counts` has a number for each run, and `example` is a goal's id.
    """

    party: str
    text: str
    counts: list[int]
    example: str
    members: list["Cause"] = field(default_factory=list)

    @property
    def key(self) -> str:
        """The cause's name in the page's filter and address: `party: text`, with ` (all)` after a family's."""
        return f"{PARTIES[self.party]}: {self.text}{' (all)' if self.members else ''}"

    @property
    def total(self) -> int:
        """The number of failures with this cause, over all runs."""
        return sum(self.counts)


class CauseTally:
    """Counts of the causes of failures in some runs, gathered one dialogue at a time."""

    def __init__(self, runs: int) -> None:
        """Start an empty tally for `runs` runs."""
        self._runs = runs
        self._causes: dict[tuple[str, str], Cause] = {}

    def __len__(self) -> int:
        """The number of distinct causes so far."""
        return len(self._causes)

    def add(self, dialogue: Dialogue, column: int = 0) -> Cause | None:
        """Count the dialogue's cause for the run at index `column`, and return that cause. None if it did not fail."""
        if not dialogue.blame:
            return None
        party, text = dialogue.blame.party, cause_of(dialogue) or ""
        cause = self._causes.setdefault((party, text), Cause(party, text, [0] * self._runs, dialogue.id))
        cause.counts[column] += 1
        return cause

    def families(self) -> list[Cause]:
        """The causes grouped into families, the commonest first. A cause with none like it stands for itself."""
        groups: dict[tuple[str, str], list[Cause]] = {}
        for cause in _commonest_first(self._causes.values()):
            groups.setdefault((cause.party, family_of(cause.text)), []).append(cause)
        return _commonest_first(_as_family(text, members) for (_, text), members in groups.items())


def family_of(cause: str) -> str:
    """The name that `cause` shares with those like it: a known family's, or its text before the first ": " or ". ".

    "The bot never called refund" gives "The bot never called an expected tool".
    """
    named = (family for pattern, family in _FAMILIES.items() if re.match(pattern, cause))
    return next(named, None) or re.split(r"[:.] ", cause, maxsplit=1)[0]


def _as_family(text: str, members: list[Cause]) -> Cause:
    """One `Cause` named `text`, with the members' counts summed for each run. A lone member comes back as it is."""
    if len(members) == 1:
        return members[0]
    counts = [sum(column) for column in zip(*(member.counts for member in members), strict=True)]
    return Cause(members[0].party, text, counts, members[0].example, members)


def _commonest_first(causes: Iterable[Cause]) -> list[Cause]:
    """The causes sorted by their totals, the highest first, and then by their text."""
    return sorted(causes, key=lambda cause: (-cause.total, cause.text))
