"""The older MovieLens releases, whose files have no header: 1M's `.dat` files, and 100K's `u.data` and `u.item`."""

import re
from collections.abc import Iterator
from pathlib import Path

from usergraph.files.documents import read_text
from usergraph.schema.errors import InputError

NumberedRows = Iterator[tuple[int, list[str]]]

# The order of the flags that end a line of `u.item`, after one for "unknown".
_GENRES = (
    *("Action", "Adventure", "Animation", "Children's", "Comedy", "Crime", "Documentary", "Drama", "Fantasy"),
    *("Film-Noir", "Horror", "Musical", "Mystery", "Romance", "Sci-Fi", "Thriller", "War", "Western"),
)
_FIRST_GENRE = 6
_FIRST_LINES = {"::": r"\d+::", "\t": r"\d+\t\d+\t[\d.]+\t\d+\s*$", "|": r"\d+\|.*(?:\|[01]){19}\s*$"}


def movielens_separator(path: Path) -> str | None:
    """The field separator of a headerless MovieLens file, by its first line. None for any other or unreadable file."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            first = file.readline(1000)
    except OSError:
        return None
    return next((separator for separator, line in _FIRST_LINES.items() if re.match(line, first)), None)


def item_rows(path: Path, separator: str) -> NumberedRows:
    """The line number and `[id, title, genres]` of each film in a MovieLens file. Genres are joined by `|`."""
    if separator != "|":
        return _split_lines(path, separator, 3, "an id, a title and genres")
    rows = _split_lines(
        path, separator, _FIRST_GENRE + len(_GENRES), "an id, a title, two dates, an address and 19 genres"
    )
    # One line of `u.item` stands for no film.
    return ((number, [*fields[:2], _genres(fields)]) for number, fields in rows if fields[1] != "unknown")


def rating_rows(path: Path, separator: str) -> NumberedRows:
    """The line number and `[user, item, rating]` of each rating in a MovieLens file."""
    return (
        (number, fields[:3])
        for number, fields in _split_lines(path, separator, 4, "a user, an item, a rating and a time")
    )


def _genres(fields: list[str]) -> str:
    """The genres that are flagged in a line of `u.item`, joined by `|`."""
    return "|".join(genre for genre, flag in zip(_GENRES, fields[_FIRST_GENRE:], strict=True) if flag == "1")


def _split_lines(path: Path, separator: str, width: int, described: str) -> NumberedRows:
    """The number and the fields of each non-empty line. Raises `InputError` if one has not exactly `width` fields."""
    for number, line in enumerate(read_text(path, fallback="latin-1").split("\n"), start=1):
        fields = [field.strip() for field in line.split(separator)]
        if len(fields) == width:
            yield number, fields
        elif any(fields):
            raise InputError(f"{path}, row {number}: it should have {width} fields ({described}), not {len(fields)}.")
