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
from usergraph.support.memo import cache_by_identity
from usergraph.values.comparing import (
    AMOUNT,
    FIGURE,
    bare_words,
    canonical_value,
    first_number,
    same_value,
    satisfies,
    states_value,
)
from usergraph.values.shapes import Date, as_date, number_readings
from usergraph.values.text import words

_TEXT = Slot()
_ANY = "any"


@dataclass(frozen=True)
class RowSet:
    """A set of rows of a table, held as one bit for each row."""

    table: "IndexedTable"
    bits: int = 0

    def __and__(self, other: Self) -> "RowSet":
        return RowSet(self.table, self.bits & other.bits)

    def __or__(self, other: Self) -> "RowSet":
        return RowSet(self.table, self.bits | other.bits)

    def __bool__(self) -> bool:
        return bool(self.bits)

    def __len__(self) -> int:
        """The number of rows in the set."""
        return self.bits.bit_count()

    def __iter__(self) -> Iterator[Row]:
        """The rows in the table's order, each found when it is asked for."""
        left = self.bits
        while left:
            yield self.table[(left & -left).bit_length() - 1]
            left &= left - 1

    def first(self) -> "RowSet":
        """The set of only its first row in the table's order. Empty if this one is."""
        return RowSet(self.table, self.bits & -self.bits)

    def in_most(self, others: Iterable[Self]) -> "RowSet":
        """Those of its rows that are in the greatest number of `others`. All of them, if none is in any."""
        at_least = [self.bits]
        for other in others:
            at_least[1:] = [more | (fewer & other.bits) for fewer, more in pairwise([*at_least, 0])]
        return RowSet(self.table, next(filter(None, reversed(at_least)), 0))


class IndexedTable(list[Row]):
    """A domain's rows, with indexes that are built on first use. The rows must not change after that."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the rows without the indexes, whose hashes are valid only in this process and its forks."""
        return IndexedTable, (list(self),)

    def all_rows(self) -> RowSet:
        """The set of all rows."""
        return RowSet(self, (1 << len(self)) - 1)

    def matching(self, wishes: Mapping[str, str], slots: Mapping[str, Slot]) -> RowSet:
        """The rows that satisfy all `wishes`, which are wanted values by slot. A missing cell satisfies any wish."""
        found = self.all_rows()
        for name, wanted in wishes.items():
            if wanted != DONT_CARE and (column := self.columns.get(name)):
                found &= RowSet(self, column.unknown | column.rows_satisfying(slots.get(name, _TEXT), wanted))
        return found

    def lacking(self, name: str) -> RowSet:
        """The rows with no value for the slot."""
        return RowSet(self, self.columns[name].unknown) if name in self.columns else self.all_rows()

    def with_value(self, name: str, slot: Slot, value: str) -> RowSet:
        """The rows whose cell is `value`, however it is spelt."""
        return self._rows_where(name, slot, value, lambda cell: same_value(slot, cell, value))

    def with_cell(self, name: str, slot: Slot, value: str) -> RowSet:
        """The rows whose cell is `value`, letter for letter."""
        return self._rows_where(name, slot, value, lambda cell: cell == value)

    def stated_by(self, name: str, slot: Slot, told: str) -> RowSet:
        """The rows whose cell in the column `name` is stated by the words `told`, perhaps among other words."""
        return self._rows_where(name, slot, told, lambda cell: states_value(slot, told, cell))

    def with_code(self, code: str, slots: Mapping[str, Slot]) -> RowSet:
        """The rows in which some cell, in any column, is `code` and nothing more, when both are read as `words`."""
        found = RowSet(self)
        for name in self.columns:
            found |= self._rows_where(name, slots.get(name, _TEXT), code, lambda cell: words(cell) == words(code))
        return found

    def build_indexes(self, slots: Mapping[str, Slot]) -> None:
        """Build each column's indexes now, instead of at its first look-up."""
        for name, column in self.columns.items():
            column.rows_satisfying(slots.get(name, _TEXT), column.cells[0])

    @cached_property
    def columns(self) -> dict[str, "_Column"]:
        """A column for each name that any row has, by name."""
        names = dict.fromkeys(name for row in self for name in row)
        return {name: _Column([row.get(name) for row in self]) for name in names}

    def _rows_where(self, name: str, slot: Slot, value: str, test: Callable[[str], bool]) -> RowSet:
        """The rows whose cell in the column `name` passes `test`, among those that the index finds for `value`."""
        column = self.columns.get(name)
        return RowSet(self, column.places(column.cells_passing(column.candidates(slot, value), test)) if column else 0)


def as_table(rows: list[Row]) -> IndexedTable:
    """`rows` as an `IndexedTable`: the very same one, with its indexes, if they are one already."""
    return rows if isinstance(rows, IndexedTable) else IndexedTable(rows)


def indexed(database: Database) -> Database:
    """`database` with an `IndexedTable` for each domain, so that all who are handed it share the indexes."""
    return {domain: as_table(rows) for domain, rows in database.items()}


def as_listed(slot: Slot, value: str) -> str | None:
    """The first of the slot's listed values that is `value`, however it is spelt. None if none is."""
    column = _column_of_values(slot)
    found = column.cells_passing(column.candidates(slot, value), lambda listed: same_value(slot, listed, value))
    return column.cells[min(found)] if found else None


@cache_by_identity
def _column_of_values(slot: Slot) -> "_Column":
    """The slot's listed values as a searchable column, which is built once for each slot object."""
    return _Column(slot.values)


class _Postings:
    """An inverted index from keys to numbers.

    Only a key's hash is kept, in an array, which is small and stays shared after a fork.
    """

    def __init__(self, pairs: Iterable[tuple[Hashable, int]]) -> None:
        """Store the (key, number) pairs as arrays that are sorted by the key's hash."""
        both = np.fromiter(((hash(key), number) for key, number in pairs), np.dtype((np.int64, 2)))
        self._hashes, self._numbers = np.ascontiguousarray(both[both[:, 0].argsort()].T)

    def find(self, keys: Iterable[Hashable]) -> NDArray[np.int64]:
        """The numbers under any of `keys`, by hash. There may be repeats."""
        hashes = np.fromiter(map(hash, keys), np.int64)
        starts, ends = self._hashes.searchsorted(hashes), self._hashes.searchsorted(hashes, "right")
        found = (self._numbers[starts[at] : ends[at]] for at in np.flatnonzero(starts < ends))
        return np.concatenate([self._numbers[:0], *found])


class _Column:
    """One column of a table, with its indexes.

    `cells` are the distinct values, and a cell's number is its index there. A set of rows is a bitmap: an integer with
    one bit for each row.
    """

    def __init__(self, cells: Sequence[str | None]) -> None:
        """Number the distinct cells, and index the rows by them. None is a row with no value."""
        numbers: dict[str, int] = {}
        self._codes = np.array([-1 if cell is None else numbers.setdefault(cell, len(numbers)) for cell in cells])
        self.cells, self.unknown = list(numbers), _as_bitmap(self._codes < 0)
        self._places = _Postings((code, place) for place, code in enumerate(self._codes.tolist()) if code >= 0)
        self._most_words = 1
        self._by_key: dict[Hashable, _Postings] = {}
        self._sizes: dict[str, NDArray[np.float64]] = {}
        self.places = lru_cache(maxsize=256)(self._bitmap_of)

    def cells_passing(self, numbers: Iterable[int], test: Callable[[str], bool]) -> frozenset[int]:
        """Those of the cell `numbers` whose text passes `test`."""
        return frozenset(number for number in numbers if test(self.cells[number]))

    def candidates(self, slot: Slot, value: str) -> set[int]:
        """The numbers of the cells that may equal `value` or be stated by it. The caller has to test each."""
        index = self._index(slot)
        spellings = [value, *([f"{value} am", f"{value} pm"] if slot.kind == "time" else [])]
        meant = {canonical_value(slot, each) for each in spellings}
        keys: list[Hashable] = [*meant, *_synonyms(slot, meant)]
        if slot.kind == "date" and (date := as_date(value, slot.date_order)):
            keys += _compatible_date_keys(date)
        said = bare_words(value).split(" ")
        for length in range(1, min(len(said), self._most_words) + 1):
            keys += (" ".join(said[at : at + length]) for at in range(len(said) - length + 1))
        return set(index.find([*keys, *_figures(bare_words(value))]).tolist())

    def rows_satisfying(self, slot: Slot, wanted: str) -> int:
        """The bitmap of the rows whose cell satisfies a wish for `wanted`. Rows with no value are not in it."""
        if slot.match == "equal" or slot.kind == "date":
            return self.places(
                self.cells_passing(self.candidates(slot, wanted), lambda cell: satisfies(slot, cell, wanted))
            )
        within = -1
        for sizes, reading in zip(self._numeric_values(slot), _both_readings(wanted), strict=True):
            bound = first_number(canonical_value(slot, reading))
            within &= 0 if bound is None else _as_bitmap(sizes >= bound if slot.match == "at_least" else sizes <= bound)
        # A synonym has the size of the value that it stands for.
        synonyms = _synonyms(slot, {canonical_value(_TEXT, value) for value in slot.synonyms})
        worded = frozenset(self._index(slot).find(synonyms).tolist())
        return within & ~self.places(worded) | self.places(
            self.cells_passing(worded, lambda c: satisfies(slot, c, wanted))
        )

    def _bitmap_of(self, numbers: frozenset[int]) -> int:
        """The bitmap of the rows that have one of the cells with these numbers."""
        is_among = np.zeros(len(self._codes), bool)
        is_among[self._places.find(numbers)] = True
        return _as_bitmap(is_among)

    def _index(self, slot: Slot) -> _Postings:
        """The index from keys to cell numbers for the slot's kind and date order, which is built on first use.

        Keys are made without the slot's values and synonyms, so one index serves whatever those are.
        """
        if (reading := (slot.kind, slot.date_order)) not in self._by_key:
            bare = Slot(kind=slot.kind, date_order=slot.date_order)
            pairs = ((key, number) for number, cell in enumerate(self.cells) for key in self._keys(bare, cell))
            self._by_key[reading] = _Postings(pairs)
        return self._by_key[reading]

    def _keys(self, slot: Slot, cell: str) -> Iterator[Hashable]:
        """The keys to index a cell under: its words, canonical form, amount and date parts. Updates `_most_words`."""
        self._most_words = max(self._most_words, (spaced := bare_words(cell)).count(" ") + 1)
        yield from {spaced, canonical_value(slot, cell)}
        if figure := AMOUNT.fullmatch(spaced):
            yield float(figure[1])
        if slot.kind == "date" and (date := as_date(cell, slot.date_order)):
            yield from product(*((part, _ANY) for part in date))

    def _numeric_values(self, slot: Slot) -> NDArray[np.float64]:
        """Each row's cell as a number, in one array for each of the two readings of 1.250. NaN where there is none."""
        if slot.kind not in self._sizes:
            bare = Slot(kind=slot.kind)
            sizes = [
                [first_number(canonical_value(bare, each)) for each in _both_readings(cell)] for cell in self.cells
            ]
            self._sizes[slot.kind] = np.ascontiguousarray(np.array([*sizes, [None, None]], float)[self._codes].T)
        return self._sizes[slot.kind]


def _both_readings(value: str) -> tuple[str, str]:
    """The decimal and the thousands reading of an ambiguous figure: "1.25" and "1250" for 1.250. Any other, twice."""
    return number_readings(value) or (value, value)


def _compatible_date_keys(date: Date) -> Iterator[Hashable]:
    """The index keys of the dates that contradict no part of `date`. If it has a month, its weekday is ignored."""
    said = date._replace(weekday=None) if date.month else date
    return product(*([_ANY] if part is None else [part, None] for part in said))


def _synonyms(slot: Slot, meant: set[str]) -> list[str]:
    """The canonical forms of the synonyms of those values whose canonical forms are in `meant`."""
    return [
        canonical_value(_TEXT, each)
        for value, others in slot.synonyms.items()
        if canonical_value(_TEXT, value) in meant
        for each in others
    ]


def _figures(text: str) -> list[float]:
    """The numbers that are written in figures in `text`."""
    return [float(figure) for figure in FIGURE.findall(text)]


def _as_bitmap(is_among: NDArray[np.bool_]) -> int:
    """An integer whose bit i is set where `is_among[i]` is true."""
    return int.from_bytes(np.packbits(is_among, bitorder="little").tobytes(), "little")
