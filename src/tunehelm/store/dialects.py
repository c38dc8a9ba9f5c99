"""The statements that differ between SQLite and PostgreSQL."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain
from typing import Any

import numpy as np
from sqlalchemy import Column, ColumnElement, Connection, Table, select, update

from tunehelm.catalog.arrays import Floats

# SQLite takes rows twice as fast when each statement has many.
_ROWS_A_STATEMENT = 500
_LARGEST = 2**53  # of the whole numbers that a float holds exactly


def fetch_on(connection: Connection, sql: str, parameters: tuple[Any, ...]) -> list[Any]:
    """As `Store.fetch`, but within a transaction."""
    sql = sql if _is_sqlite(connection) else sql.replace("?", "%s")
    return list(connection.exec_driver_sql(sql, parameters))


def insert_rows(connection: Connection, table: Table, rows: Sequence[tuple[Any, ...]]) -> None:
    """Insert values that the driver takes as they are, in the order of the table's columns."""
    if not rows:
        return
    if _is_sqlite(connection):
        _insert_cells(connection, table, list(chain.from_iterable(rows)))
        return
    cursor: Any = connection.connection.cursor()
    with closing(cursor), cursor.copy(f'COPY "{table.name}" ({_names(table)}) FROM STDIN') as copy:
        for row in rows:
            copy.write_row(row)


def insert_numbers(connection: Connection, table: Table, rows: Floats) -> None:
    """Insert a (rows, columns) array, with NULL for NaN."""
    is_whole = [column.type.python_type is int for column in table.c]
    rows = np.where(is_whole, np.trunc(rows).clip(-_LARGEST, _LARGEST), rows)
    if _is_sqlite(connection):  # which stores NaN as NULL, and a whole float as an integer
        _insert_cells(connection, table, rows.ravel().tolist())
    else:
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


def _insert_cells(connection: Connection, table: Table, cells: list[Any]) -> None:
    """cells: the rows, end to end."""
    width = len(table.c)
    opening = f'INSERT INTO "{table.name}" ({_names(table)}) VALUES '
    for start in range(0, len(cells), width * _ROWS_A_STATEMENT):
        some = cells[start : start + width * _ROWS_A_STATEMENT]
        marks = ", ".join([f"({', '.join('?' * width)})"] * (len(some) // width))
        connection.exec_driver_sql(opening + marks, tuple(some))


def _names(table: Table) -> str:
    return ", ".join(f'"{column.name}"' for column in table.c)


@contextmanager
def turned_writer(connection: Connection) -> Iterator[None]:
    """Let a reader write. OperationalError, at once, if another is writing or has written."""
    if _is_sqlite(connection):
        yield
        return
    with connection.begin_nested():
        connection.exec_driver_sql("SELECT FROM state FOR UPDATE NOWAIT")
        connection.exec_driver_sql("UPDATE state SET revision = revision")
        yield


def hand_over(
    connection: Connection,
    column: Column[Any],
    value: ColumnElement[Any],
    where: ColumnElement[bool],
) -> None:
    """Give these rows a new value, unless that repeats a key. The caller deletes any left."""
    table = column.table
    if _is_sqlite(connection) or not column.primary_key:
        moved = update(table).where(where).values({column: value})
        connection.execute(moved.prefix_with("OR IGNORE", dialect="sqlite"))
        return
    from sqlalchemy.dialects.postgresql import insert

    rows = select(*(value if it is column else it for it in table.c)).where(where)
    rows = rows.order_by(*table.primary_key)
    connection.execute(insert(table).from_select(table.c.keys(), rows).on_conflict_do_nothing())


def _is_sqlite(connection: Connection) -> bool:
    return connection.dialect.name == "sqlite"
