"""A knowledge base: one table, queried read-only in SQLite. Values are bound, so none is ever part of a statement."""

import sqlite3
from collections.abc import Mapping
from pathlib import Path

from usergraph.agents.worksheet.declaration import Base
from usergraph.corpora.ontology_files import read_rows
from usergraph.schema.database import Row
from usergraph.schema.errors import InputError
from usergraph.schema.ontology import Domain
from usergraph.support.validation import suggest

MOST_ROWS = 100_000
_SQLITE = (".db", ".sqlite", ".sqlite3")


class Knowledge:
    """The column `name`, or else the first, says which thing a row is. It goes by `name` either way."""

    def __init__(self, base: Base, folder: Path) -> None:
        self.path = folder / Path(base.file).expanduser()
        try:
            is_sqlite = self.path.suffix.lower() in _SQLITE
            self._connection, self._table = self._opened(base.table) if is_sqlite else self._loaded()
            self._connection.execute("PRAGMA query_only = ON")
            own = [column[0] for column in self._connection.execute(f"SELECT * FROM {self._table} LIMIT 0").description]
            slots = [" ".join(column.lower().replace("_", " ").split()) for column in own]
            slots[0] = slots[0] if "name" in slots else "name"
            self._columns = dict(zip(slots, map(_quoted, own), strict=True))
            self._columns.pop("id", None)
            self.rows = self.find({}, MOST_ROWS + 1)
        except sqlite3.Error as error:
            raise InputError(f"Cannot read {self.path} as SQLite: {error}.") from error
        if not 0 < len(self.rows) <= MOST_ROWS:
            raise InputError(f"{self.path} should have from 1 to {MOST_ROWS:,} rows with a name.")
        search = [name.replace("_", " ") for name in base.search or []]
        if wrong := next((name for name in search if name not in self._columns), None):
            raise InputError(f"{self.path} has no column `{wrong}`. {suggest(wrong, self._columns)}")
        self.columns = list(self._columns)
        self.search = search if base.search is not None else list(filter(self._is_repetitive, self._columns))

    def find(self, wishes: Mapping[str, str], most: int) -> list[Row]:
        tests = [f"CAST({self._columns[slot]} AS TEXT) = ? COLLATE NOCASE" for slot in wishes]
        where = " AND ".join([f"{self._columns['name']} != ''", *tests])
        statement = f"SELECT {', '.join(self._columns.values())} FROM {self._table} WHERE {where} LIMIT ?"
        return [
            {slot: str(cell) for slot, cell in zip(self._columns, row, strict=True) if cell not in (None, "")}
            for row in self._connection.execute(statement, [*wishes.values(), most])
        ]

    def _is_repetitive(self, column: str) -> bool:
        values = [row[column] for row in self.rows if column in row]
        return 0 < len(set(values)) <= len(values) / 2

    def _opened(self, table: str | None) -> tuple[sqlite3.Connection, str]:
        connection = sqlite3.connect(f"{self.path.absolute().as_uri()}?mode=ro", uri=True, check_same_thread=False)
        listing = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite%'"
        names = [name for (name,) in connection.execute(listing)]
        if len(meant := [name for name in names if not table or name.lower() == table.lower()]) != 1:
            raise InputError(f"{self.path}: say which `table`. {suggest(table or '', names)}")
        return connection, _quoted(meant[0])

    def _loaded(self) -> tuple[sqlite3.Connection, str]:
        rows, connection = read_rows(self.path, Domain()), sqlite3.connect(":memory:", check_same_thread=False)
        columns = list(dict.fromkeys(column for row in (max(rows, key=len), *rows) for column in row))
        connection.execute(f"CREATE TABLE things ({', '.join(map(_quoted, columns))})")
        marks = ", ".join("?" * len(columns))
        connection.executemany(f"INSERT INTO things VALUES ({marks})", ([*map(row.get, columns)] for row in rows))
        connection.commit()
        return connection, "things"


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
