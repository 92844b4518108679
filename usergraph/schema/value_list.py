"""A slot's values, which may be as many as a database has rows."""

from collections.abc import Callable, Sequence
from typing import Any


def _forgetting(change: Callable[..., Any]) -> Callable[..., Any]:
    def changed(values: "ValueList", *arguments: Any) -> Any:
        values._members = None
        return change(values, *arguments)

    return changed


class ValueList(list[str]):
    """A list for which `in` is a look-up."""

    _members: tuple[frozenset[str], ...] | None = None

    def __contains__(self, value: object) -> bool:
        return any(value in members for members in self.members())

    def members(self) -> tuple[frozenset[str], ...]:
        """Sets that between them hold its values."""
        if self._members is None:
            self._members = (frozenset(self),)
        return self._members

    def followed_by(self, more: Sequence[str]) -> "ValueList":
        """A longer list, which shares this one's sets."""
        longer = ValueList(self + list(more))
        longer._members = (*self.members(), frozenset(more))
        return longer

    def __reduce__(self) -> tuple[Any, ...]:
        return ValueList, (list(self),)


for _name in (
    "append",
    "clear",
    "extend",
    "insert",
    "pop",
    "remove",
    "__delitem__",
    "__iadd__",
    "__imul__",
    "__setitem__",
):
    setattr(ValueList, _name, _forgetting(getattr(list, _name)))
