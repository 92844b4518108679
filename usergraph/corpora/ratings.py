"""Items with their attributes, and people's ratings of them, as in MovieLens."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from usergraph.corpora.tables import read_table
from usergraph.schema.errors import InputError
from usergraph.schema.written import letters

_ITEM = ("movieid", "itemid", "item", "movie", "id")
_FEWEST_RATINGS = 3


class Item(NamedTuple):
    title: str
    attributes: tuple[str, ...]


def read_items(path: Path) -> dict[str, Item]:
    """By id. "Matrix, The (1999)" becomes "The Matrix (1999)", and other titles in brackets go."""
    items = {}
    for _, (id_, title, listed) in _columns(path, _ITEM, ("title", "name"), ("genres", "genre", "attributes", "tags")):
        name, year = re.sub(r"(?<=\S)\s*\(.*\)$", "", title), re.search(r" \(\d{4}\)$", title)
        name = re.sub(r"^(.*), (The|An?)$", r"\2 \1", name)
        attributes = (each.strip(" .").lower() for each in re.split(r"[|;,]", listed) if not each.startswith("("))
        if id_ and name:
            items[id_] = Item(name + (year[0] if year else ""), tuple(filter(None, attributes)))
    return items


def read_ratings(path: Path, items: dict[str, Item]) -> dict[str, dict[Item, float]]:
    """By person. One with too few ratings to show a taste is left out."""
    people: dict[str, dict[Item, float]] = defaultdict(dict)
    for number, (person, id_, rating) in _columns(path, ("userid", "user"), _ITEM, ("rating", "score", "stars")):
        if not re.fullmatch(r"-?\d+(?:\.\d+)?", rating) or not math.isfinite(float(rating)) or not person:
            raise InputError(f"{path}, row {number}: it needs a user, and a rating that is a number.")
        if id_ in items:
            people[person][items[id_]] = float(rating)
    if not (kept := {person: rated for person, rated in people.items() if len(rated) >= _FEWEST_RATINGS}):
        raise InputError(f"{path}: nobody has rated {_FEWEST_RATINGS} of the items. Do the two files' ids match?")
    return kept


def _columns(path: Path, *wanted: tuple[str, ...]) -> Iterator[tuple[int, list[str]]]:
    rows = read_table(path)
    headings = {letters(name.lower()): name for name in {name for row in rows.values() for name in row}}
    names = [next((headings[name] for name in spellings if name in headings), "") for spellings in wanted]
    if "" in names:
        raise InputError(f"{path} needs a column named one of: {', '.join(wanted[names.index('')])}.")
    return ((number, [row.get(name, "").removesuffix(".0") for name in names]) for number, row in rows.items())
