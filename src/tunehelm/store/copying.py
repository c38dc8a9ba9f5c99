"""Copying a whole store: out to an SQLite file, and back table by table."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import JSON, Connection, MetaData, Text, cast, delete, select

from tunehelm.errors import InputError
from tunehelm.progress import Progress, silent
from tunehelm.store import bulk
from tunehelm.store.dialects import insert_rows
from tunehelm.store.schema import all_tables
from tunehelm.store.store import FILE_NAME, Store

_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


def snapshot(store: Store, folder: Path) -> None:
    """Copy the store as it is at one moment. Writers go on meanwhile.

    The copy is built row by row, so nothing that was deleted lingers in it.
    """
    if not store.is_file:
        Store.open(folder).close()
        with store.transaction() as source:
            copy_into(folder, source)
        return
    try:
        with closing(store.connect()) as driver:
            driver.execute("VACUUM INTO ?", [str(folder / FILE_NAME)])
        with closing(Store(folder / FILE_NAME).connect()) as driver:
            driver.execute("PRAGMA journal_mode = WAL")  # so that it can be used as it is
        fault = find_damage(folder / FILE_NAME)
    except sqlite3.OperationalError as error:
        raise InputError(
            f"Cannot back up {store.path}: {error}. Nothing was changed. "
            "Check that the backup's disk has room."
        ) from error
    except sqlite3.DatabaseError as error:
        fault = str(error)
    if fault:
        raise InputError(
            f"{store.path} is damaged ({fault}), so no backup was made. "
            "Go back to an earlier one: tunehelm restore FILE"
        )


def copy_into(folder: Path, source: Connection) -> None:
    """Fill the folder's new store, which has the source's schema, be that today's or older."""
    with closing(Store(folder / FILE_NAME)) as copy:
        with copy.transaction(write=True) as target:
            found = MetaData()
            found.reflect(target, only=lambda name, _: name != "alembic_version")
            replace_tables(source, target, schema=found)
        copy.fetch("PRAGMA wal_checkpoint(TRUNCATE)")  # closing is silent if the disk is full
    (folder / FILE_NAME).with_suffix(".lock").unlink(missing_ok=True)


def find_damage(path: Path) -> str | None:
    """What is wrong with an SQLite file, if anything. Trouble with the disk is raised."""
    try:
        with closing(Store(path).connect()) as driver:
            (verdict,) = driver.execute("PRAGMA integrity_check(1)").fetchone()
    except sqlite3.DatabaseError as error:
        if not error.sqlite_errorname.startswith(_DAMAGE):
            raise
        return str(error)
    return None if verdict == "ok" else verdict.splitlines()[-1]


def replace_tables(
    source: Connection,
    target: Connection,
    progress: Progress = silent,
    schema: MetaData | None = None,
) -> None:
    """Give `target` the rows of `source`, in any kind of database. By default, today's schema."""
    tables = (schema or all_tables()).sorted_tables  # each comes after those that it refers to
    for table in reversed(tables):
        target.execute(delete(table))
    for done, table in enumerate(tables):
        progress("Restoring the library", done / len(tables))
        # Drivers take JSON as text.
        columns = [cast(it, Text) if isinstance(it.type, JSON) else it for it in table.columns]
        query = select(*columns).execution_options(yield_per=bulk.LOOKUP_ROWS)
        with source.execute(query) as result:
            for rows in result.partitions():
                insert_rows(target, table, list(map(tuple, rows)))
