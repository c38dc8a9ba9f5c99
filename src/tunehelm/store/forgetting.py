"""Removing a source or a listener, with all that hangs on it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Integer,
    MetaData,
    NullPool,
    Table,
    create_engine,
    delete,
    func,
    select,
)

from tunehelm.catalog.records import Standing
from tunehelm.store import bulk
from tunehelm.store.dialects import hand_over, insert_rows
from tunehelm.store.schema import all_tables
from tunehelm.store.schema import core as schema
from tunehelm.store.store import Store
from tunehelm.store.totals import forget_totals
from tunehelm.store.turns import begin_writing
from tunehelm.store.writing import Writer, writer_on

HISTORY = {
    "listens": schema.listens,
    "play counts": schema.play_counts,
    "skip counts": schema.skip_counts,
    "ratings": schema.ratings,
}

# The mentions that go, each with one of its track's that stays, if any does.
_leaving = Table(
    "leaving",
    MetaData(),
    Column("id", Integer, primary_key=True),
    Column("heir", Integer),
    prefixes=["TEMPORARY"],
)


def count_rows(connection: Connection) -> Iterator[tuple[str, int, int | None, int]]:
    """Each (kind, source, listener, rows) that the store holds."""
    said = schema.mentions.c.source_id
    for source, rows in connection.execute(select(said, func.count()).group_by(said)):
        yield "tracks", source, None, rows
    sources = connection.scalars(select(schema.sources.c.id)).all()
    for kind, table in {"playlists": schema.playlists, **HISTORY}.items():
        # Rows are stored by listener. To group them by source too would take a sort.
        counts = (func.count().filter(table.c.source_id == source) for source in sources)
        query = select(table.c.listener_id, *counts).group_by(table.c.listener_id)
        for listener, *rows in bulk.read_rows(connection, query):
            yield from ((kind, it, listener, n) for it, n in zip(sources, rows, strict=True) if n)


def read_names(connection: Connection) -> tuple[dict[int, str], dict[int, str]]:
    """Of the sources, and of the listeners."""
    sources, listeners = (
        {row.id: row.name for row in connection.execute(select(table).order_by(table.c.name))}
        for table in (schema.sources, schema.listeners)
    )
    return sources, listeners


@contextmanager
def forgetting(store: Store) -> Iterator[Writer]:
    with (
        _without_cascades(store) if store.is_file else store.transaction(write=True) as connection,
        writer_on(connection) as writer,
    ):
        writer.changes.add(1)
        yield writer
        forget_totals(connection)


@contextmanager
def _without_cascades(store: Store) -> Iterator[Connection]:
    """SQLite would search all the listens once for each mention that goes."""
    driver = store.connect()
    driver.executescript("PRAGMA foreign_keys = OFF; PRAGMA secure_delete = ON")
    with create_engine(
        "sqlite://", creator=lambda: driver, poolclass=NullPool
    ).begin() as connection:
        begin_writing(driver)
        yield connection


def forget_source(writer: Writer, source: int) -> None:
    connection = writer.connection
    for table in HISTORY.values():
        connection.execute(delete(table).where(table.c.source_id == source))
    said = select(schema.mentions.c.id).where(schema.mentions.c.source_id == source)
    _remove_mentions(writer, set(connection.scalars(said)))
    _cascade(connection, schema.sources, schema.sources.c.id == source)


def forget_listener(writer: Writer, listener: int, source: int | None) -> None:
    """With a source, only what that said of the listener. Tracks that only they named go too."""
    connection, heard = writer.connection, set[int]()
    for table in (*HISTORY.values(), schema.playlists):
        theirs = table.c.listener_id == listener
        if source is not None:
            theirs &= table.c.source_id == source
        if table is not schema.playlists:
            heard.update(connection.scalars(select(table.c.mention_id).where(theirs).distinct()))
        connection.execute(delete(table).where(theirs))
    if source is None:
        _cascade(connection, schema.listeners, schema.listeners.c.id == listener)
    said = schema.mentions.c
    passing = select(said.id).where(said.standing <= int(Standing.HEARD))
    if heard := heard.intersection(connection.scalars(passing)):
        _remove_mentions(writer, heard - _in_use(connection))


def _in_use(connection: Connection) -> set[int]:
    """The mentions that a playlist or some listener's row names."""
    used: set[int] = set()
    for column in _listeners_columns():
        used.update(connection.scalars(select(column).distinct()))
    for entries in connection.scalars(select(schema.playlists.c.entries)):
        used.update(np.frombuffer(entries, schema.ENTRY_TYPE).tolist())
    return used


def _remove_mentions(writer: Writer, ids: set[int]) -> None:
    """Bans, saved playlists and radio feedback pass to what is left of each track."""
    connection, track = writer.connection, schema.identities.c
    surest_last = select(track.mention_id, track.head_id).order_by(track.basis, track.mention_id)
    head_of = dict(bulk.read_rows(connection, surest_last))
    heirs = {head: id_ for id_, head in head_of.items() if id_ not in ids}
    heirs |= {head: head for head in heirs if head not in ids}
    writer.linker.unsettle(ids)
    _leaving.create(connection)
    insert_rows(connection, _leaving, [(id_, heirs.get(head_of[id_])) for id_ in ids])
    inherited = select(_leaving.c.id).where(_leaving.c.heir.is_not(None))
    for column in _listeners_columns():
        heir = select(_leaving.c.heir).where(_leaving.c.id == column).scalar_subquery()
        hand_over(connection, column, heir, column.in_(inherited))
    _cascade(connection, schema.mentions, schema.mentions.c.id.in_(select(_leaving.c.id)))
    _leaving.drop(connection)


def _cascade(connection: Connection, table: Table, where: ColumnElement[bool]) -> None:
    for column, target in _references(table):
        _cascade(connection, column.table, column.in_(select(target).where(where)))
    connection.execute(delete(table).where(where))


def _references(table: Table) -> list[tuple[Column[Any], Column[Any]]]:
    keys = (key for other in all_tables().sorted_tables for key in other.foreign_keys)
    return [(key.parent, key.column) for key in keys if key.column.table is table]


def _listeners_columns() -> list[Column[Any]]:
    """Where a row that belongs to a listener names a mention."""
    theirs = [schema.listeners]
    for table in theirs:
        theirs += [column.table for column, _ in _references(table) if column.table not in theirs]
    return [column for column, _ in _references(schema.mentions) if column.table in theirs]
