"""Drawing from a long list of values, with a few of them left out."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self


@dataclass(frozen=True)
class Options(Sequence[str]):
    """A list that `without` does not copy. `places` are those of each value in lower case."""

    values: Sequence[str]
    places: dict[str, list[int]]
    left_out: frozenset[int] = frozenset()

    @classmethod
    def of(cls, values: Sequence[str]) -> Self:
        places = defaultdict(list)
        for place, value in enumerate(values):
            places[value.lower()].append(place)
        return cls(values, dict(places))

    def without(self, lowered: Iterable[str]) -> Self:
        """The options but for those whose lower case is in `lowered`."""
        return replace(self, left_out=self.left_out.union(*(self.places.get(value, ()) for value in lowered)))

    def __len__(self) -> int:
        return len(self.values) - len(self.left_out)

    def __getitem__(self, place: Any) -> Any:
        place = range(len(self))[place]
        for gap in sorted(self.left_out):
            place += gap <= place
        return self.values[place]

    def __contains__(self, value: object) -> bool:
        places = self.places.get(str(value).lower(), ())
        return any(self.values[place] == value and place not in self.left_out for place in places)
