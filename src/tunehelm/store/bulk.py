"""Moving many rows between the store and arrays, a block at a time."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import Any, TypeVar

import numpy as np
from sqlalchemy import Connection, Executable, Select, Table, bindparam, func, select, update

from tunehelm.catalog.arrays import Floats
from tunehelm.store.dialects import insert_rows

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
    """A query's result as a (rows, columns) array, with NaN for NULL."""
    parts = [np.zeros((0, len(query.selected_columns)))]
    # The driver's tuples convert several times faster than SQLAlchemy's rows.
    with closing(connection.execute(query)) as result:
        while rows := result.cursor.fetchmany(BLOCK_ROWS):
            parts.append(np.array(rows, np.float64))
    return np.concatenate(parts)


def read_rows(connection: Connection, query: Query) -> Iterator[Any]:
    """A query's result as the driver gives it, with no conversion of types."""
    with closing(connection.execute(query)) as result:
        while rows := result.cursor.fetchmany(LOOKUP_ROWS):
            yield from rows


def insert_numbers(connection: Connection, table: Table, rows: Floats) -> None:
    """Insert a (rows, columns) array, with NULL for NaN."""
    insert_rows(connection, table, list(zip(*as_values(table, rows), strict=True)))


def as_values(table: Table, rows: Floats) -> list[list[Any]]:
    """Each column of the array as Python values of the table's type."""
    columns = []
    for column, numbers in zip(table.columns, rows.T, strict=True):
        missing = np.isnan(numbers)
        values = np.where(missing, 0, numbers).astype(column.type.python_type).astype(object)
        values[missing] = None
        columns.append(values.tolist())
    return columns
