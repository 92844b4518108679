"""A list of a slot's values with a fast `in`, since there may be as many as a database has rows."""

from collections.abc import Callable, Sequence
from typing import Any


def _clearing_cache(change: Callable[..., Any]) -> Callable[..., Any]:
    """The list method `change`, wrapped so that it first clears the `ValueList`'s cached sets."""

    def wrapper(values: "ValueList", *arguments: Any) -> Any:
        """Clear the cached sets of `values`, and return the result of the list method on it."""
        values._members = None
        return change(values, *arguments)

    return wrapper


class ValueList(list[str]):
    """A list of strings for which `in` is a look-up in cached sets."""

    _members: tuple[frozenset[str], ...] | None = None

    def __contains__(self, value: object) -> bool:
        return any(value in members for members in self.members())

    def members(self) -> tuple[frozenset[str], ...]:
        """Sets whose union is the list's values. They are cached until the list changes."""
        if self._members is None:
            self._members = (frozenset(self),)
        return self._members

    def followed_by(self, more: Sequence[str]) -> "ValueList":
        """A new list of these values and then `more`, which reuses this one's cached sets."""
        longer = ValueList(self + list(more))
        longer._members = (*self.members(), frozenset(more))
        return longer

    def __reduce__(self) -> tuple[Any, ...]:
        """The recipe for pickling or copying the list, without its cached sets."""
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
    setattr(ValueList, _name, _clearing_cache(getattr(list, _name)))
