"""The context of an utterance: the topics in play, and what the other speaker has just said."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from usergraph.schema.act import Act

_SETTLED = {"book", "nobook", "nooffer", "unclear"}


@dataclass(frozen=True)
class Situation:
    """The domains in play, the likeliest first, and the slots that the other speaker has just asked for."""

    topics: tuple[str, ...] = ()
    asked: frozenset[tuple[str, str]] = frozenset()
    is_closed: bool = False
    """Whether `topics` holds all that the customer has come about, so that another domain counts only by its name."""
    given: frozenset[Act] = frozenset()
    """The values that the other speaker has just given."""
    is_agreed: bool = False
    """Whether the other speaker has just said yes, and nothing else, to something that was still open."""

    @classmethod
    def after(cls, earlier: Sequence[Sequence[Act]], expected: Sequence[str] = ()) -> Self:
        """The situation after turns with the acts `earlier`. Its topics are theirs, latest first, then `expected`.

        Only the last turn sets `asked` and `given`. `expected` are domains that may not have come up yet.
        """
        latest = [act.domain for turn in earlier for act in turn if act.domain != "general"][::-1]
        last = earlier[-1] if earlier else ()
        before = {act.intent for turn in earlier[-2:-1] for act in turn}
        was_open = not earlier[1:] or (before & {"confirm", "offerbook", "inform"} and not before & _SETTLED)
        return cls(
            tuple(dict.fromkeys([*latest, *expected])),
            frozenset((act.domain, act.slot) for act in last if act.intent == "request"),
            given=frozenset(act for act in last if act.intent == "inform" and act.value),
            is_agreed=bool(was_open) and Act("affirm") in last and not any(act.slot for act in last),
        )

    def about(self, domain: str) -> Self:
        """This situation with `domain` as the likeliest topic."""
        if self.topics[:1] == (domain,):
            return self
        return replace(self, topics=tuple(dict.fromkeys([domain, *self.topics])))
