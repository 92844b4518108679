"""Items with their attributes, and people's ratings of them, as in MovieLens."""

import math
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from usergraph.corpora.movielens import NumberedRows, item_rows, movielens_separator, rating_rows
from usergraph.files.cells import NO_VALUE, normalise_numbers
from usergraph.files.tables import read_table
from usergraph.schema.errors import InputError
from usergraph.schema.lenient import alphanumeric_only

_ITEM = ("movieid", "itemid", "item", "movie", "id")
_ITEM_COLUMNS = (_ITEM, ("title", "name"), ("genres", "genre", "attributes", "tags"))
_RATING_COLUMNS = (("userid", "user"), _ITEM, ("rating", "score", "stars"))
_ITEM_FILES = {"::": "movies.dat", "\t": "u.item"}
_WHOLE = re.compile(r"^(-?\d+)\.0$")
_FEWEST_RATINGS = 3


class CatalogueItem(NamedTuple):
    """Something that can be rated and recommended, such as a film with its genres."""

    title: str
    attributes: tuple[str, ...]


def items_file_beside(ratings: Path) -> Path:
    """The path where the items file should be, in the folder of `ratings`. It need not exist.

    It is `movies.dat` beside MovieLens 1M's ratings, `u.item` beside 100K's, and `movies.csv` beside any other file.
    """
    return ratings.with_name(_ITEM_FILES.get(movielens_separator(ratings.expanduser()) or "", "movies.csv"))


def read_items(path: Path) -> dict[str, CatalogueItem]:
    """The items in a MovieLens file or a table, by id, with their attributes in lower case.

    "Matrix, The (1999)" becomes "The Matrix (1999)", and alternative titles in brackets are dropped.
    """
    items, separator = {}, movielens_separator(path)
    for _, (id_, title, listed) in (
        item_rows(path, separator) if separator else _select_columns(path, "items", *_ITEM_COLUMNS)
    ):
        name, year = re.sub(r"(?<=\S)\s*\(.*\)$", "", title), re.search(r" \(\d{4}\)$", title)
        name = re.sub(r"^(.*), (The|An?)$", r"\2 \1", name)
        listed = "" if listed in NO_VALUE else listed
        attributes = (each.strip(" .").lower() for each in re.split(r"[|;,]", listed) if not each.startswith("("))
        if id_ and name:
            items[id_] = CatalogueItem(name + (year[0] if year else ""), tuple(filter(None, attributes)))
    return items


def read_ratings(path: Path, items: dict[str, CatalogueItem]) -> dict[str, dict[CatalogueItem, float]]:
    """Each person's ratings as `{person: {item: rating}}`. Ratings of ids that are not in `items` are skipped.

    A person with fewer than three left is left out. Raises `InputError` for a malformed row, or if nobody is left.
    """
    people: dict[str, dict[CatalogueItem, float]] = defaultdict(dict)
    rows = rating_rows(path, separator) if (separator := movielens_separator(path)) else _table_rating_rows(path)
    for number, (person, id_, rating) in rows:
        if not re.fullmatch(r"-?\d+(?:\.\d+)?", rating) or not math.isfinite(float(rating)) or not person:
            raise InputError(f"{path}, row {number}: it needs a user, and a rating that is a number.")
        if id_ in items:
            people[person][items[id_]] = float(rating)
    if not (kept := {person: rated for person, rated in people.items() if len(rated) >= _FEWEST_RATINGS}):
        raise InputError(f"{path}: nobody has rated {_FEWEST_RATINGS} of the items. Do the two files' ids match?")
    return kept


def _table_rating_rows(path: Path) -> NumberedRows:
    """The row number and `[user, item, rating]` of each row of a table, except those rated `n/a` or the like."""
    rows = {number: row for number, row in _select_columns(path, "ratings", *_RATING_COLUMNS) if row[2] not in NO_VALUE}
    ratings = normalise_numbers([row[2] for row in rows.values()])
    return ((number, [*row[:2], rating]) for (number, row), rating in zip(rows.items(), ratings, strict=True))


def _select_columns(path: Path, sheet: str, *wanted: tuple[str, ...]) -> NumberedRows:
    """The row number and the cells of the `wanted` columns, each given as its possible headings, for each row.

    A whole number loses a final ".0". Raises `InputError` if a column is missing.
    """
    rows = read_table(path, sheet)
    headings = {alphanumeric_only(name.lower()): name for name in {name for row in rows.values() for name in row}}
    names = [next((headings[name] for name in spellings if name in headings), "") for spellings in wanted]
    if "" in names:
        raise InputError(f"{path} needs a column named one of: {', '.join(wanted[names.index('')])}.")
    return ((number, [_WHOLE.sub(r"\1", row.get(name, "")) for name in names]) for number, row in rows.items())
