"""Drawing from a long list of values, with a few of them left out."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self


@dataclass(frozen=True)
class Options(Sequence[str]):
    """A list of values from which some can be left out without copying it.

    `places` has the indexes of each value, by its lower case.
    """

    values: Sequence[str]
    places: dict[str, list[int]]
    left_out: frozenset[int] = frozenset()

    @classmethod
    def of(cls, values: Sequence[str]) -> Self:
        """All of `values` as options, with none left out."""
        places = defaultdict(list)
        for place, value in enumerate(values):
            places[value.lower()].append(place)
        return cls(values, dict(places))

    def without(self, lowered: Iterable[str]) -> Self:
        """New options that also leave out the values whose lower case is in `lowered`."""
        return replace(self, left_out=self.left_out.union(*(self.places.get(value, ()) for value in lowered)))

    def __len__(self) -> int:
        """The number of values that are not left out."""
        return len(self.values) - len(self.left_out)

    def __getitem__(self, place: Any) -> Any:
        """The value at this index among those that are not left out. Raises IndexError beyond them."""
        place = range(len(self))[place]
        for gap in sorted(self.left_out):
            place += gap <= place
        return self.values[place]

    def __contains__(self, value: object) -> bool:
        """Whether `value`, in exactly this case, is among those that are not left out."""
        places = self.places.get(str(value).lower(), ())
        return any(self.values[place] == value and place not in self.left_out for place in places)
