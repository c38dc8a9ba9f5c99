"""The statements that differ between SQLite and PostgreSQL."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, Table, select, update


def insert_rows(connection: Connection, table: Table, rows: Sequence[tuple[Any, ...]]) -> None:
    """Insert values that the driver takes as they are, in the order of the table's columns."""
    if not rows:
        return
    if _is_sqlite(connection):
        connection.exec_driver_sql(str(table.insert().compile(connection)), list(rows))
        return
    names = ", ".join(f'"{column.name}"' for column in table.c)
    cursor: Any = connection.connection.cursor()
    with closing(cursor), cursor.copy(f'COPY "{table.name}" ({names}) FROM STDIN') as copy:
        for row in rows:
            copy.write_row(row)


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
