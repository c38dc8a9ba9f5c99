"""Migrating a store in PostgreSQL, and what its tables need there beyond their declarations."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from tunehelm.store.postgres import SCHEMA, PostgresStore

_OTHERWISE_SORTED = """
    SELECT format('ALTER TABLE %%I ALTER %%I TYPE text COLLATE "C"', table_name, column_name)
    FROM information_schema.columns
    WHERE table_schema = current_schema AND data_type = 'text' AND collation_name IS NULL
"""
_UNINDEXED = """
    SELECT format('CREATE INDEX ON %%s (%%I)', conrelid::regclass, attname)
    FROM pg_constraint JOIN pg_attribute ON (attrelid, attnum) = (conrelid, conkey[1])
    WHERE confrelid = 'mentions'::regclass
        AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = conrelid AND indkey[0] = attnum)
"""


@contextmanager
def altering(store: PostgresStore) -> Iterator[Connection]:
    """Afterwards text sorts by its bytes, as in SQLite, and a mention's rows can be found.

    Foreign keys cannot be turned off here, so deleting a mention would search all the listens.
    """
    with store.unguarded() as connection:
        run = connection.exec_driver_sql
        run(f"SELECT pg_advisory_xact_lock(hashtext('{SCHEMA}'))")
        if run(f"SELECT FROM pg_namespace WHERE nspname = '{SCHEMA}'").rowcount == 0:
            run(f"CREATE SCHEMA {SCHEMA}")
        yield connection
        for query in _OTHERWISE_SORTED, _UNINDEXED:
            for statement in run(query).scalars().all():
                run(statement)
