"""How a turn's state takes the updates of nodes that run side by side."""

from collections.abc import Mapping, Sequence
from typing import Any

from langgraph.channels import LastValue

_KEPT = "_kept"


def with_kept_entries(memory: Mapping[str, Any], /, **entries: Any) -> dict[str, Any]:
    """A copy of `memory` with `entries`, marked so that they stay when another node returns a memory without them.

    The mark is the key `_kept`, which lists their names.
    """
    return {**memory, **entries, _KEPT: sorted({*memory.get(_KEPT, ()), *entries})}


class MemoryChannel(LastValue[Any]):
    """The state's channel for `memory`: a node's memory replaces the old one, except for the kept keys.

    Those are set by `with_kept_entries`. When several nodes return one in the same step, each one's changes count, and
    a key that any of them has stays.
    """

    def update(self, values: Sequence[Any]) -> bool:
        """Store the merge of this step's memories and the old one's kept keys. Returns whether anything was written."""
        old = self.value
        if not all(isinstance(each, dict) for each in (old, *values)) or not values:
            return super().update(values)
        kept = {key for each in (old, *values) for key in each.get(_KEPT, ())}
        new = {key: value for key, value in old.items() if key in kept or any(key in each for each in values)}
        for each in values:
            new |= {key: value for key, value in each.items() if key not in old or value is not old[key]}
        return super().update([new | {_KEPT: sorted(kept)} if kept else values[0] if len(values) == 1 else new])


class LastWritten(LastValue[Any]):
    """A channel that keeps the last of several values written in one step. LangGraph orders them by node name."""

    def update(self, values: Sequence[Any]) -> bool:
        """Store the last of `values`, and return whether there was one."""
        return super().update(values[-1:])


class LastWrittenOrUnset(LastWritten):
    """As `LastWritten`, and None unsets the key."""

    def update(self, values: Sequence[Any]) -> bool:
        """Store the last of `values`, or unset the key if that is None. Returns whether there was one."""
        if values and values[-1] is None:
            self.value = LastValue(self.typ).value
            return True
        return super().update(values)


class ListOfTexts(LastValue[Any]):
    """A channel for a list of texts, which takes a lone text for a list of one."""

    def update(self, values: Sequence[Any]) -> bool:
        """Store the one value written in this step, as a list, and return whether there was one."""
        return super().update([[value] if isinstance(value, str) else value for value in values])
