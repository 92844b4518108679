"""A database's rows, indexed by their cells.

An index only narrows the cells down, and the comparisons of `comparing` decide. So a look-up finds what a scan would.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise, product
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from usergraph.schema.database import Database, Row
from usergraph.schema.dialogue import DONT_CARE
from usergraph.schema.ontology import Slot
from usergraph.support.memo import once_each
from usergraph.values.comparing import AMOUNT, FIGURE, meets, plain, same, size_of, spaced_out, tells
from usergraph.values.shapes import Date, as_date, number_readings
from usergraph.values.text import words

_TEXT = Slot()
_ANY = "any"


@dataclass(frozen=True)
class Selection:
    """Some rows of a table, as one bit for each."""

    table: "Table"
    bits: int = 0

    def __and__(self, other: Self) -> "Selection":
        return Selection(self.table, self.bits & other.bits)

    def __or__(self, other: Self) -> "Selection":
        return Selection(self.table, self.bits | other.bits)

    def __bool__(self) -> bool:
        return bool(self.bits)

    def __len__(self) -> int:
        return self.bits.bit_count()

    def __iter__(self) -> Iterator[Row]:
        """The rows in the table's order, each found when it is asked for."""
        left = self.bits
        while left:
            yield self.table[(left & -left).bit_length() - 1]
            left &= left - 1

    def first(self) -> "Selection":
        return Selection(self.table, self.bits & -self.bits)

    def in_most(self, others: Iterable[Self]) -> "Selection":
        """Those of its rows that are in the most of `others`."""
        at_least = [self.bits]
        for other in others:
            at_least[1:] = [more | (fewer & other.bits) for fewer, more in pairwise([*at_least, 0])]
        return Selection(self.table, next(filter(None, reversed(at_least)), 0))


class Table(list[Row]):
    """A domain's rows, which must not change once they have been looked up."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Without the indexes, whose hashes hold only in this process and its forks."""
        return Table, (list(self),)

    def everything(self) -> Selection:
        return Selection(self, (1 << len(self)) - 1)

    def matching(self, wishes: Mapping[str, str], slots: Mapping[str, Slot]) -> Selection:
        """The rows that will do. What a row does not say counts against no wish."""
        found = self.everything()
        for name, wanted in wishes.items():
            if wanted != DONT_CARE and (column := self.columns.get(name)):
                found &= Selection(self, column.unknown | column.meeting(slots.get(name, _TEXT), wanted))
        return found

    def lacking(self, name: str) -> Selection:
        """The rows with no value for the slot."""
        return Selection(self, self.columns[name].unknown) if name in self.columns else self.everything()

    def with_value(self, name: str, slot: Slot, value: str) -> Selection:
        """The rows whose cell is `value`, however it is spelt."""
        return self._passing(name, slot, value, lambda cell: same(slot, cell, value))

    def with_cell(self, name: str, slot: Slot, value: str) -> Selection:
        """The rows whose cell is `value`, letter for letter."""
        return self._passing(name, slot, value, lambda cell: cell == value)

    def told_by(self, name: str, slot: Slot, told: str) -> Selection:
        """The rows whose cell is given by the words `told`."""
        return self._passing(name, slot, told, lambda cell: tells(slot, told, cell))

    def with_code(self, code: str, slots: Mapping[str, Slot]) -> Selection:
        """The rows in which any cell has just the words of `code`."""
        found = Selection(self)
        for name in self.columns:
            found |= self._passing(name, slots.get(name, _TEXT), code, lambda cell: words(cell) == words(code))
        return found

    def build_indexes(self, slots: Mapping[str, Slot]) -> None:
        """Build now what the first look-ups would."""
        for name, column in self.columns.items():
            column.meeting(slots.get(name, _TEXT), column.cells[0])

    @cached_property
    def columns(self) -> dict[str, "_Column"]:
        names = dict.fromkeys(name for row in self for name in row)
        return {name: _Column([row.get(name) for row in self]) for name in names}

    def _passing(self, name: str, slot: Slot, value: str, test: Callable[[str], bool]) -> Selection:
        column = self.columns.get(name)
        return Selection(self, column.places(column.passing(column.alike(slot, value), test)) if column else 0)


def as_table(rows: list[Row]) -> Table:
    """`rows` as a `Table`: the very same one, with its indexes, if they are one already."""
    return rows if isinstance(rows, Table) else Table(rows)


def indexed(database: Database) -> Database:
    """`database` with a `Table` for each domain, so that all who are handed it share the indexes."""
    return {domain: as_table(rows) for domain, rows in database.items()}


def as_listed(slot: Slot, value: str) -> str | None:
    """The first of the slot's values that is `value`, however it is spelt."""
    column = _column_of_values(slot)
    found = column.passing(column.alike(slot, value), lambda listed: same(slot, listed, value))
    return column.cells[min(found)] if found else None


@once_each
def _column_of_values(slot: Slot) -> "_Column":
    return _Column(slot.values)


class _Postings:
    """Numbers by key. Only a key's hash is kept, in an array, which is small and stays shared after a fork."""

    def __init__(self, pairs: Iterable[tuple[Hashable, int]]) -> None:
        both = np.fromiter(((hash(key), number) for key, number in pairs), np.dtype((np.int64, 2)))
        self._hashes, self._numbers = np.ascontiguousarray(both[both[:, 0].argsort()].T)

    def find(self, keys: Iterable[Hashable]) -> NDArray[np.int64]:
        hashes = np.fromiter(map(hash, keys), np.int64)
        starts, ends = self._hashes.searchsorted(hashes), self._hashes.searchsorted(hashes, "right")
        found = (self._numbers[starts[at] : ends[at]] for at in np.flatnonzero(starts < ends))
        return np.concatenate([self._numbers[:0], *found])


class _Column:
    """`cells` are the distinct ones, which go by their number. A set of places is an integer with a bit for each."""

    def __init__(self, cells: Sequence[str | None]) -> None:
        numbers: dict[str, int] = {}
        self._codes = np.array([-1 if cell is None else numbers.setdefault(cell, len(numbers)) for cell in cells])
        self.cells, self.unknown = list(numbers), _bits(self._codes < 0)
        self._places = _Postings((code, place) for place, code in enumerate(self._codes.tolist()) if code >= 0)
        self._most_words = 1
        self._by_key: dict[Hashable, _Postings] = {}
        self._sizes: dict[str, NDArray[np.float64]] = {}
        self.places = lru_cache(maxsize=256)(self._places_of)

    def passing(self, numbers: Iterable[int], test: Callable[[str], bool]) -> frozenset[int]:
        return frozenset(number for number in numbers if test(self.cells[number]))

    def alike(self, slot: Slot, value: str) -> set[int]:
        """The cells that may be the same as `value`, meet it as an equal, or be told by it."""
        index = self._index(slot)
        spellings = [value, *([f"{value} am", f"{value} pm"] if slot.kind == "time" else [])]
        meant = {plain(slot, each) for each in spellings}
        keys: list[Hashable] = [*meant, *_synonyms(slot, meant)]
        if slot.kind == "date" and (date := as_date(value, slot.date_order)):
            keys += _dates_agreeing(date)
        said = spaced_out(value).split(" ")
        for length in range(1, min(len(said), self._most_words) + 1):
            keys += (" ".join(said[at : at + length]) for at in range(len(said) - length + 1))
        return set(index.find([*keys, *_figures(spaced_out(value))]).tolist())

    def meeting(self, slot: Slot, wanted: str) -> int:
        """The places of the cells that will do for someone who asked for `wanted`."""
        if slot.match == "equal" or slot.kind == "date":
            return self.places(self.passing(self.alike(slot, wanted), lambda cell: meets(slot, cell, wanted)))
        within = -1
        for sizes, reading in zip(self._sized(slot), _both_readings(wanted), strict=True):
            bound = size_of(plain(slot, reading))
            within &= 0 if bound is None else _bits(sizes >= bound if slot.match == "at_least" else sizes <= bound)
        # A synonym has the size of the value that it stands for.
        synonyms = _synonyms(slot, {plain(_TEXT, value) for value in slot.synonyms})
        worded = frozenset(self._index(slot).find(synonyms).tolist())
        return within & ~self.places(worded) | self.places(self.passing(worded, lambda c: meets(slot, c, wanted)))

    def _places_of(self, numbers: frozenset[int]) -> int:
        is_among = np.zeros(len(self._codes), bool)
        is_among[self._places.find(numbers)] = True
        return _bits(is_among)

    def _index(self, slot: Slot) -> _Postings:
        """The cells by their keys. Those are taken without the slot's lists, so one index serves whatever they hold."""
        if (reading := (slot.kind, slot.date_order)) not in self._by_key:
            bare = Slot(kind=slot.kind, date_order=slot.date_order)
            pairs = ((key, number) for number, cell in enumerate(self.cells) for key in self._keys(bare, cell))
            self._by_key[reading] = _Postings(pairs)
        return self._by_key[reading]

    def _keys(self, slot: Slot, cell: str) -> Iterator[Hashable]:
        self._most_words = max(self._most_words, (spaced := spaced_out(cell)).count(" ") + 1)
        yield from {spaced, plain(slot, cell)}
        if figure := AMOUNT.fullmatch(spaced):
            yield float(figure[1])
        if slot.kind == "date" and (date := as_date(cell, slot.date_order)):
            yield from product(*((part, _ANY) for part in date))

    def _sized(self, slot: Slot) -> NDArray[np.float64]:
        """For each of the two readings of a figure, the size at each place. One that has none is NaN."""
        if slot.kind not in self._sizes:
            bare = Slot(kind=slot.kind)
            sizes = [[size_of(plain(bare, each)) for each in _both_readings(cell)] for cell in self.cells]
            self._sizes[slot.kind] = np.ascontiguousarray(np.array([*sizes, [None, None]], float)[self._codes].T)
        return self._sizes[slot.kind]


def _both_readings(value: str) -> tuple[str, str]:
    return number_readings(value) or (value, value)


def _dates_agreeing(date: Date) -> Iterator[Hashable]:
    """The keys of the dates that have no part other than it has. Beside a month, the weekday does not count."""
    said = date._replace(weekday=None) if date.month else date
    return product(*([_ANY] if part is None else [part, None] for part in said))


def _synonyms(slot: Slot, meant: set[str]) -> list[str]:
    """The plain forms of the other words for the values whose plain forms are `meant`."""
    return [
        plain(_TEXT, each) for value, others in slot.synonyms.items() if plain(_TEXT, value) in meant for each in others
    ]


def _figures(text: str) -> list[float]:
    return [float(figure) for figure in FIGURE.findall(text)]


def _bits(is_among: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(is_among, bitorder="little").tobytes(), "little")
