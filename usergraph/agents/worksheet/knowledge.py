"""A knowledge base: one table, queried read-only in SQLite. Values are bound, so none is ever part of a statement."""

import sqlite3
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from usergraph.agents.worksheet.declaration import Base
from usergraph.agents.worksheet.loading import load_once
from usergraph.agents.worksheet.scales import Scale, declared_scale, find_scale
from usergraph.inputs.ontology_files import read_rows
from usergraph.language.conventions import holds_titles
from usergraph.schema.database import Row
from usergraph.schema.errors import InputError
from usergraph.schema.ontology import Domain
from usergraph.support.validation import suggest_name
from usergraph.values.index import IndexedTable
from usergraph.values.shapes import as_boolean

MOST_ROWS = 100_000
_FEW_KINDS = 10
_SQLITE = (".db", ".sqlite", ".sqlite3")
_OPERATORS = {"under": "<", "at most": "<=", "over": ">", "at least": ">="}


class Limit(NamedTuple):
    """A bound on a column, such as `Limit("price", "under", "20 euros")`."""

    column: str
    test: str
    value: str


class Ranking(NamedTuple):
    """An order of rows. `first` is "lowest" or "highest"."""

    column: str
    first: str


def open_knowledge(base: Base, folder: Path) -> "Knowledge":
    """The declared knowledge base, whose file is relative to `folder`. It is cached by the file's bytes.

    A SQLite file is opened each time, since its bytes do not show all changes to it.
    """
    path = folder / Path(base.file).expanduser()
    if path.suffix.lower() in _SQLITE:
        return Knowledge(path, base)
    return load_once(_from_json, path, base.model_dump_json())


def _from_json(path: Path, base: str) -> "Knowledge":
    """The knowledge base at `path`, given its declaration as JSON, which can be a cache key."""
    return Knowledge(path, Base.model_validate_json(base))


class Knowledge:
    """One table that the agent searches. Its column `name`, or else the first, names a row and is called `name`."""

    def __init__(self, path: Path, base: Base) -> None:
        """Open or load the table, and settle its searchable columns and declared orders.

        Raises `InputError` if it is unreadable, empty or too large, or does not fit the declared `search` or `order`.
        """
        self.path, self._scales = path, dict[str, Scale | None]()
        # SQLite calls back into Python, which can deadlock two threads on one connection.
        self._lock = threading.Lock()
        try:
            is_sqlite = self.path.suffix.lower() in _SQLITE
            self._connection, self._table = (
                self._open_sqlite(base.table) if is_sqlite else self._load_into_sqlite(base.table)
            )
            self._connection.execute("PRAGMA query_only = ON")
            self._connection.create_function("size", 2, self.size, deterministic=True)
            own = [column[0] for column in self._connection.execute(f"SELECT * FROM {self._table} LIMIT 0").description]
            slots = [" ".join(column.lower().replace("_", " ").split()) for column in own]
            slots[0] = slots[0] if "name" in slots else "name"
            self._columns = dict(zip(slots, map(_quote_identifier, own), strict=True))
            self._columns.pop("id", None)
            self.rows = IndexedTable(self.find({}, MOST_ROWS + 1))
        except sqlite3.Error as error:
            raise InputError(f"Cannot read {self.path} as SQLite: {error}.") from error
        if not 0 < len(self.rows) <= MOST_ROWS:
            raise InputError(f"{self.path} should have from 1 to {MOST_ROWS:,} rows with a name.")
        search = [name.replace("_", " ") for name in base.search or []]
        orders = {name.replace("_", " "): order for name, order in base.order.items()}
        if wrong := next((name for name in (*search, *orders) if name not in self._columns), None):
            raise InputError(f"{self.path} has no column `{wrong}`. {suggest_name(wrong, self._columns)}")
        self.columns = list(self._columns)
        self.search = search if base.search is not None else list(filter(self._is_repetitive, self._columns))
        self.orders = orders
        for column, order in orders.items():
            self._scales[column] = declared_scale(order)
            if wrong := next((cell for cell in self.cells(column) if self.size(column, cell) is None), None):
                raise InputError(f"{self.path}: the `order` of `{column}` lacks `{wrong}`. Add it, or empty the cell.")

    def cells(self, column: str) -> list[str]:
        """The column's distinct values."""
        return list(dict.fromkeys(row[column] for row in self.rows if column in row))

    def can_rank(self, column: str) -> bool:
        """Whether the column exists, is not `name`, and has values that can be ordered."""
        return column != "name" and column in self._columns and self._scale(column) is not None

    def size(self, column: str, value: object) -> float | None:
        """The number that `value` sorts by on the column's scale, or None if it is empty or not on the scale."""
        scale = self._scale(column)
        return scale(str(value)) if scale and value not in (None, "") else None

    def find(
        self, wishes: Mapping[str, str], most: int, limits: Sequence[Limit] = (), ranking: Ranking | None = None
    ) -> list[Row]:
        """Up to `most` rows that equal the wishes, ignoring case, and meet the limits, in the order of `ranking`.

        `wishes` is `{column: value}`. A cell that is not on its column's scale meets no limit, and is ranked last. A
        row has no key for an empty cell, and one without a name is never found.
        """
        tests = [f"CAST({self._columns[slot]} AS TEXT) = ? COLLATE NOCASE" for slot in wishes]
        tests += [f"size(?, {self._columns[limit.column]}) {_OPERATORS[limit.test]} ?" for limit in limits]
        values: list[object] = [*wishes.values()]
        values += [part for column, _, value in limits for part in (column, self.size(column, value))]
        order = ""
        if ranking:
            direction = "DESC" if ranking.first == "highest" else "ASC"
            order = f"ORDER BY size(?, {self._columns[ranking.column]}) {direction} NULLS LAST"
            values.append(ranking.column)
        where = " AND ".join([f"{self._columns['name']} != ''", *tests])
        statement = f"SELECT {', '.join(self._columns.values())} FROM {self._table} WHERE {where} {order} LIMIT ?"
        with self._lock:
            found = self._connection.execute(statement, [*values, most]).fetchall()
        return [
            {slot: str(cell) for slot, cell in zip(self._columns, row, strict=True) if cell not in (None, "")}
            for row in found
        ]

    def _scale(self, column: str) -> Scale | None:
        """The column's declared or inferred scale, or None if its values have no order. It is cached."""
        if column not in self._scales:
            self._scales[column] = find_scale(column, self.cells(column))
        return self._scales[column]

    def _is_repetitive(self, column: str) -> bool:
        """Whether the column's values repeat enough for it to be searched by default.

        They do if at most half are distinct, or if they are at most ten unordered values with some repeat.
        """
        values = [row[column] for row in self.rows if column in row]
        kinds = len(set(values))
        is_small_set = kinds < len(values) and kinds <= _FEW_KINDS and column != "name" and not self.can_rank(column)
        return 0 < kinds <= len(values) / 2 or is_small_set

    def _open_sqlite(self, table: str | None) -> tuple[sqlite3.Connection, str]:
        """A read-only connection to the SQLite file, and the quoted name of `table`, or of its only table.

        Raises `InputError` unless exactly one table or view fits.
        """
        connection = sqlite3.connect(f"{self.path.absolute().as_uri()}?mode=ro", uri=True, check_same_thread=False)
        listing = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite%'"
        names = [name for (name,) in connection.execute(listing)]
        if len(meant := [name for name in names if not table or name.lower() == table.lower()]) != 1:
            raise InputError(f"{self.path}: say which `table`. {suggest_name(table or '', names)}")
        return connection, _quote_identifier(meant[0])

    def _load_into_sqlite(self, sheet: str | None) -> tuple[sqlite3.Connection, str]:
        """An in-memory SQLite database of the file's rows, indexed on each column, and its table's name.

        A column of booleans is stored as yes and no.
        """
        rows, connection = read_rows(self.path, Domain(), sheet), sqlite3.connect(":memory:", check_same_thread=False)
        columns = list(dict.fromkeys(column for row in (max(rows, key=len), *rows) for column in row))
        # The customer's wish is a yes or a no, whatever the spreadsheet calls those.
        for column in (column for column in columns[1:] if not holds_titles(column)):
            if all(as_boolean(row[column]) for row in rows if column in row):
                rows = [row | {column: as_boolean(row[column]) or ""} if column in row else row for row in rows]
        connection.execute(f"CREATE TABLE things ({', '.join(map(_quote_identifier, columns))})")
        marks = ", ".join("?" * len(columns))
        connection.executemany(f"INSERT INTO things VALUES ({marks})", ([*map(row.get, columns)] for row in rows))
        for number, column in enumerate(map(_quote_identifier, columns)):
            connection.execute(f"CREATE INDEX by_{number} ON things (CAST({column} AS TEXT) COLLATE NOCASE)")
        connection.execute("ANALYZE")
        connection.commit()
        return connection, "things"


def _quote_identifier(name: str) -> str:
    """The name as a quoted SQL identifier."""
    return '"' + name.replace('"', '""') + '"'
