"""What one person likes. It is a function of their ratings alone, so it cannot change in the course of a dialogue."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from statistics import fmean
from typing import Literal

from usergraph.corpora.ratings import CatalogueItem
from usergraph.support.seeds import derive_seed

_FEWEST_ITEMS = _FAVOURITES = 3


class Taste:
    """One person's likes and dislikes. To like a thing is to rate it at least at one's own mean.

    `single` knows items only, and tosses a coin, once, for one that it has not rated. `pkg` rates an attribute by the
    mean of the items that have it. It likes an unrated item that has a favourite attribute, and none that it dislikes.
    """

    def __init__(self, person: str, ratings: Mapping[CatalogueItem, float], kind: Literal["single", "pkg"]) -> None:
        """Work out the person's mean rating and, for `pkg`, each attribute's mean and the three favourite ones."""
        self._person, self._kind, self._ratings, self._mean = person, kind, ratings, fmean(ratings.values())
        by_attribute = defaultdict(list)
        for item, rating in ratings.items() if kind == "pkg" else ():
            for attribute in item.attributes:
                by_attribute[attribute].append(rating)
        self._attributes = {name: fmean(found) for name, found in by_attribute.items()}
        fewest = min(_FEWEST_ITEMS, len(ratings) // 6)
        well_attested = [name for name, found in by_attribute.items() if len(found) >= fewest]
        self._well_attested = sorted(well_attested, key=self._attributes.__getitem__)
        self._favourites = set(self._well_attested[-_FAVOURITES:])

    def likes(self, thing: CatalogueItem | str) -> bool:
        """Whether the person rates an item, or an attribute given as a string, at least at their own mean.

        An unknown attribute is liked. For an unrated item, `single` tosses a fixed coin, and `pkg` wants a favourite
        attribute and no disliked one.
        """
        if isinstance(thing, str):
            return self._attributes.get(thing, self._mean) >= self._mean
        if thing in self._ratings:
            return self._ratings[thing] >= self._mean
        if self._kind == "single":
            return derive_seed(self._person, thing.title) % 2 == 0
        return not self._favourites.isdisjoint(thing.attributes) and all(map(self.likes, thing.attributes))

    @cached_property
    def opinions(self) -> dict[bool, list[CatalogueItem | str]]:
        """The liked things under True and the disliked under False: attributes and then items, each strongest first.

        Attributes with too few rated items are left out.
        """
        attributes, items = self._well_attested, sorted(self._ratings, key=self._ratings.__getitem__)
        things: dict[bool, list[CatalogueItem | str]] = {
            True: [*attributes[::-1], *items[::-1]],
            False: [*attributes, *items],
        }
        return {liked: [thing for thing in things[liked] if self.likes(thing) == liked] for liked in things}
