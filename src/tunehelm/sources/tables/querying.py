"""The rows of a query as batches, a block at a time, and only from a mark on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from operator import itemgetter
from typing import Any

from sqlalchemy import ColumnClause, Connection, Result, column, literal_column, or_, select, text
from sqlalchemy.sql import Select, bindparam
from sqlalchemy.types import NullType

from tunehelm.catalog.batch import Batch
from tunehelm.errors import InputError
from tunehelm.sources.database import Database
from tunehelm.sources.tables.layout import Layout, find_layout
from tunehelm.sources.tables.loading import load_rows
from tunehelm.sources.tables.reading import read_batch
from tunehelm.sources.tables.roles import Roles
from tunehelm.sources.tables.table import Table, empty_table

BLOCK_CELLS = 500_000
# The roles of the columns are told from the query's first rows, wherever the mark stands.
SAMPLE_ROWS = 200
_FETCHED_ROWS = 2000

Mark = str | int | float


class Query:
    """One reading of a query. Rows that equal the mark are read again, as more may have come."""

    def __init__(
        self, database: Database, connection: Connection, sql: str, roles: Roles, mark: str | None
    ) -> None:
        self._database, self._connection = database, connection
        # A colon would name a parameter, and a last line may be a comment.
        inner = sql.strip().rstrip(";").replace(":", r"\:")
        self._rows: Select[Any] = select(literal_column("*")).select_from(text(f"({inner}\n) q"))
        with database.explaining():
            sample: Result[Any] = connection.execute(self._rows.limit(SAMPLE_ROWS))
            self._headers, rows = list(sample.keys()), sample.all()
        with self._table(rows) as table:
            layout = find_layout(table, roles)
        roles.check_all_seen()
        self.names_listeners = layout.has("listener")
        self._columns, self.notes = layout.columns, table.report.notes
        self._mark = None if mark is None else self._find_mark(mark, layout)
        self._whole = None if mark else _kept_whole(layout)
        self.reached: Mark | None = None  # the mark of the last row that was read

    def batches(self, since: Mark | None) -> Iterator[Batch]:
        for rows in self._blocks(self._selected(since)):
            with self._table(rows) as table:
                if self._mark is not None:
                    self._note_mark(rows, self._mark)
                    if self._mark not in self._columns.values():
                        table.headers[self._mark] = ""  # it says nothing of a track
                yield read_batch(Layout(table, self._columns), self._database.folder / "query")

    @contextmanager
    def _table(self, rows: Sequence[Sequence[Any]]) -> Iterator[Table]:
        with empty_table() as table:
            table.is_part = True
            load_rows(table, self._headers, rows)
            yield table

    def _find_mark(self, mark: str, layout: Layout) -> int:
        if layout.has_playlists:
            raise InputError("A playlist is replaced whole, so its query takes no --mark.")
        found = [at for at, name in enumerate(self._headers) if name.lower() == mark.lower()]
        if len(found) != 1:
            raise InputError(
                f"--mark must name one of the query's columns: {', '.join(self._headers)}."
            )
        return found[0]

    def _selected(self, since: Mark | None) -> Select[Any]:
        if self._whole is not None:
            row_order = text("row_number() OVER ()")
            return self._rows.order_by(column(self._headers[self._whole]), row_order)
        if self._mark is None:
            return self._rows
        mark: ColumnClause[Any] = column(self._headers[self._mark])
        if since is None:
            return self._rows.order_by(mark)
        # With no type of ours, the database reads the value as the column's own.
        is_due = or_(mark >= bindparam("mark", since, NullType()), mark.is_(None))
        return self._rows.where(is_due).order_by(mark)

    def _blocks(self, statement: Select[Any]) -> Iterator[list[Any]]:
        block: list[Any] = []
        size = BLOCK_CELLS // len(self._headers)
        with self._database.explaining():
            rows = self._connection.execute(statement.execution_options(yield_per=_FETCHED_ROWS))
            if self._whole is None:
                yield from map(list, rows.partitions(size))
                return
            for _, together in groupby(rows, itemgetter(self._whole)):
                if len(block) >= size:
                    yield block
                    block = []
                block += together
        if block:
            yield block

    def _note_mark(self, rows: Sequence[Sequence[Any]], at: int) -> None:
        last = next((row[at] for row in reversed(rows) if row[at] is not None), self.reached)
        if isinstance(last, bytes | memoryview | list | dict):
            raise InputError(f"The mark {self._headers[at]!r} must hold numbers, times or text.")
        self.reached = last if last is None or isinstance(last, Mark) else str(last)


def _kept_whole(layout: Layout) -> int | None:
    """The column whose equal values must share a block: they make one playlist, or one sum."""
    roles = ["playlist_id", "playlist_name"] + ["track_id", "title"] * layout.has("plays")
    return next((layout.columns[role] for role in roles if layout.has(role)), None)
