"""How a turn's state takes the updates of nodes that run side by side."""

from collections.abc import Mapping, Sequence
from typing import Any

from langgraph.channels import LastValue

_KEPT = "_kept"


def remembering(memory: Mapping[str, Any], /, **entries: Any) -> dict[str, Any]:
    """`memory` with `entries`, which from now on stay when another node returns a memory without them."""
    return {**memory, **entries, _KEPT: sorted({*memory.get(_KEPT, ()), *entries})}


class Memory(LastValue[Any]):
    """A node's memory replaces the old one, but for what `remembering` put there.

    When several nodes return one in the same step, what each has changed counts, and a key that one has stays.
    """

    def update(self, values: Sequence[Any]) -> bool:
        old = self.value
        if not all(isinstance(each, dict) for each in (old, *values)) or not values:
            return super().update(values)
        kept = {key for each in (old, *values) for key in each.get(_KEPT, ())}
        new = {key: value for key, value in old.items() if key in kept or any(key in each for each in values)}
        for each in values:
            new |= {key: value for key, value in each.items() if key not in old or value is not old[key]}
        return super().update([new | {_KEPT: sorted(kept)} if kept else values[0] if len(values) == 1 else new])


class LastWritten(LastValue[Any]):
    """Of several values in one step, the last. LangGraph orders them by their nodes' names."""

    def update(self, values: Sequence[Any]) -> bool:
        return super().update(values[-1:])


class LastWrittenOrUnset(LastWritten):
    """As `LastWritten`, and None unsets the key."""

    def update(self, values: Sequence[Any]) -> bool:
        if values and values[-1] is None:
            self.value = LastValue(self.typ).value
            return True
        return super().update(values)
