"""The older MovieLens releases, whose files have no header: 1M's `.dat` files, and 100K's `u.data` and `u.item`."""

import re
from collections.abc import Iterator
from pathlib import Path

from usergraph.files.documents import read_text
from usergraph.schema.errors import InputError

Rows = Iterator[tuple[int, list[str]]]

# The order of the flags that end a line of `u.item`, after one for "unknown".
_GENRES = (
    *("Action", "Adventure", "Animation", "Children's", "Comedy", "Crime", "Documentary", "Drama", "Fantasy"),
    *("Film-Noir", "Horror", "Musical", "Mystery", "Romance", "Sci-Fi", "Thriller", "War", "Western"),
)
_FIRST_GENRE = 6
_FIRST_LINES = {"::": r"\d+::", "\t": r"\d+\t\d+\t[\d.]+\t\d+\s*$", "|": r"\d+\|.*(?:\|[01]){19}\s*$"}


def separator_of(path: Path) -> str | None:
    """What parts the fields, if the file starts as one of these does."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            first = file.readline(1000)
    except OSError:
        return None
    return next((separator for separator, line in _FIRST_LINES.items() if re.match(line, first)), None)


def item_rows(path: Path, separator: str) -> Rows:
    """Each line's number, with its id, its title and its genres."""
    if separator != "|":
        return _rows(path, separator, 3, "an id, a title and genres")
    rows = _rows(path, separator, _FIRST_GENRE + len(_GENRES), "an id, a title, two dates, an address and 19 genres")
    # One line of `u.item` stands for no film.
    return ((number, [*fields[:2], _genres(fields)]) for number, fields in rows if fields[1] != "unknown")


def rating_rows(path: Path, separator: str) -> Rows:
    """Each line's number, with its user, its item and its rating."""
    return (
        (number, fields[:3]) for number, fields in _rows(path, separator, 4, "a user, an item, a rating and a time")
    )


def _genres(fields: list[str]) -> str:
    return "|".join(genre for genre, flag in zip(_GENRES, fields[_FIRST_GENRE:], strict=True) if flag == "1")


def _rows(path: Path, separator: str, width: int, described: str) -> Rows:
    for number, line in enumerate(read_text(path, fallback="latin-1").split("\n"), start=1):
        fields = [field.strip() for field in line.split(separator)]
        if len(fields) == width:
            yield number, fields
        elif any(fields):
            raise InputError(f"{path}, row {number}: it should have {width} fields ({described}), not {len(fields)}.")
