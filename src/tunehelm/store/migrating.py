"""Bringing a store's schema up to date."""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from typing import cast

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, StaticPool, create_engine

from tunehelm.drafts import draft_folder
from tunehelm.errors import InputError
from tunehelm.locks import turn_at
from tunehelm.store.store import FILE_NAME, Store
from tunehelm.store.turns import begin_writing

log = logging.getLogger(__name__)


class NewerStoreError(InputError):
    """The store has a schema that this version does not know."""


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", "tunehelm.store:migrations")
    return config


def migrate(store: Store, version: str | None, *, back_up: bool = True, to: str = "head") -> None:
    """All the way or not at all. version: the store's, as it was read with no lock."""
    config = alembic_config()
    scripts = ScriptDirectory.from_config(config)
    if version is not None and version not in {it.revision for it in scripts.walk_revisions()}:
        raise NewerStoreError(
            f"{store.name} was written by a newer tunehelm (schema {version}), and is untouched. "
            "Upgrade tunehelm, or name another folder with --home."
        )
    with _altering(store) as connection:
        version = MigrationContext.configure(connection).get_current_revision()
        if back_up and version and version != scripts.get_current_head():
            _back_up(store, connection, version)
        config.attributes["connection"] = connection
        command.upgrade(config, to)


def _altering(store: Store) -> AbstractContextManager[Connection]:
    if store.is_file:
        return _altering_file(store)
    from tunehelm.store.postgres import PostgresStore
    from tunehelm.store.postgres_schema import altering

    return altering(cast(PostgresStore, store))


@contextmanager
def _altering_file(store: Store) -> Iterator[Connection]:
    # SQLite may refuse a change of journal mode at once, whatever the busy timeout.
    lock = turn_at(store.path.with_suffix(".lock"), "preparing the library")
    with lock, closing(store.connect()) as driver:
        driver.execute("PRAGMA journal_mode = WAL")
        # SQLite alters a table by dropping it, which would cascade to every listen.
        driver.execute("PRAGMA foreign_keys = OFF")
        engine = create_engine("sqlite://", creator=lambda: driver, poolclass=StaticPool)
        with engine.begin() as connection:
            begin_writing(driver)
            yield connection


def _back_up(store: Store, connection: Connection, version: str) -> None:
    from tunehelm.store.archives import pack
    from tunehelm.store.copying import copy_into, snapshot

    folder = store.path.with_name("backups")
    folder.mkdir(exist_ok=True, mode=0o700)
    path = folder / f"before-migration-from-{version}.zip"
    log.warning("Upgrading the library for this version. The old one is kept in %s.", path)
    with draft_folder(folder) as draft:
        if store.is_file:
            snapshot(store, draft)
        else:
            # This takes the writers' turn, so that the tables agree with one another.
            connection.exec_driver_sql("UPDATE state SET revision = revision")
            migrate(Store(draft / FILE_NAME), None, to=version)
            copy_into(draft, connection)
        pack(draft, path)
