"""Bringing a store's schema up to date."""

from contextlib import closing

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from filelock import FileLock

from tunehelm.errors import InputError
from tunehelm.store.store import Store


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", "tunehelm.store:migrations")
    return config


def migrate(store: Store, version: str | None) -> None:
    config = alembic_config()
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    if version is not None and version not in known:
        raise InputError(
            f"{store.path} was written by a newer tunehelm (schema {version}), and is untouched. "
            "Upgrade tunehelm, or name another folder with --home."
        )
    # SQLite may refuse a change of journal mode at once, whatever the busy timeout.
    with FileLock(store.path.with_suffix(".lock")):
        with closing(store.connect()) as driver:
            driver.execute("PRAGMA journal_mode = WAL")
        with store.transaction(write=True) as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
