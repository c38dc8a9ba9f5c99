"""Moving many rows between the store and arrays, a block at a time."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from itertools import chain
from typing import Any, TypeVar

import numpy as np
from sqlalchemy import (
    Boolean,
    ColumnElement,
    Connection,
    Executable,
    Float,
    Integer,
    Select,
    Table,
    Text,
    bindparam,
    cast,
    func,
    select,
    update,
)

from tunehelm.catalog.arrays import Floats

T = TypeVar("T")
Query = Select[*tuple[Any, ...]]

BLOCK_ROWS = 100_000
# Well under the 32,766 parameters that SQLite allows in a statement.
LOOKUP_ROWS = 5_000


def blocks(items: Sequence[T], size: int = LOOKUP_ROWS) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


@contextmanager
def rare_collections() -> Iterator[None]:
    """Python's collector would search a growing heap of mentions over and over, in vain."""
    thresholds = gc.get_threshold()
    gc.set_threshold(BLOCK_ROWS)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def next_id(connection: Connection, table: Table) -> int:
    """Safe because writers take turns."""
    return (connection.scalar(select(func.max(table.c.id))) or 0) + 1


def execute_each(connection: Connection, statement: Executable, rows: Sequence[Any]) -> None:
    if rows:
        connection.execute(statement, rows)


def update_by_id(connection: Connection, table: Table, rows: Mapping[int, dict[str, Any]]) -> None:
    statement = update(table).where(table.c.id == bindparam("row_id"))
    execute_each(connection, statement, [{"row_id": id_, **row} for id_, row in rows.items()])


def read_numbers(connection: Connection, query: Query) -> Floats:
    """A query's result as a (rows, columns) array, with NaN for NULL. No integer may be -1.

    Integers arrive as one text for each column, three times faster than as rows.
    """
    columns = query.subquery().c
    if any(isinstance(column.type, Float) for column in columns):
        return np.array(list(read_rows(connection, query)), np.float64).reshape(-1, len(columns))
    texts = connection.execute(select(*map(_joined, columns))).one()
    numbers = np.array([np.fromstring(text or "", np.int64, sep=",") for text in texts], np.float64)
    numbers[numbers == -1] = np.nan
    return numbers.T


def _joined(column: ColumnElement[Any]) -> ColumnElement[str]:
    number = cast(column, Integer) if isinstance(column.type, Boolean) else column
    return func.aggregate_strings(cast(func.coalesce(number, -1), Text), ",")


def read_rows(connection: Connection, query: Query) -> Iterator[Any]:
    """A query's result as the driver gives it, with no conversion of types."""
    return chain.from_iterable(read_blocks(connection, query))


def read_blocks(connection: Connection, query: Query) -> Iterator[Sequence[Any]]:
    with closing(connection.execute(query)) as result:
        while rows := result.cursor.fetchmany(LOOKUP_ROWS):
            yield rows
