"""Putting a backup in the place of a home's content, which is kept."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel
from sqlalchemy import Connection, select
from sqlalchemy.exc import DBAPIError

from tunehelm.locks import turn_at
from tunehelm.methods import METHODS
from tunehelm.paths import typed_path
from tunehelm.progress import Progress
from tunehelm.services.backup import back_up, copy_models, dated_name
from tunehelm.services.home import Home
from tunehelm.services.models_shelf import Shelf
from tunehelm.services.tokens import Tokens
from tunehelm.store import Store, archives, tokens
from tunehelm.store.copying import find_damage, replace_tables
from tunehelm.store.logins import read_logins
from tunehelm.store.migrating import NewerStoreError, migrate
from tunehelm.store.schema import all_tables
from tunehelm.store.secrets import read_secrets
from tunehelm.store.store import FILE_NAME


class Reconnection(BaseModel):
    """A connection whose password or token this home does not have."""

    name: str
    kind: str
    address: str
    user: str
    listener: str


class Restored(BaseModel):
    made_at: datetime
    models: list[str]  # by method
    kept: Path | None  # what the home held before
    reconnect: list[Reconnection]
    tokens: int  # that open the server now


def restore(home: Home, file: Path, progress: Progress) -> Restored:
    """Other processes see the old content or the new, and go on running."""
    path = typed_path(file)
    with home.draft() as draft, closing(Store(draft / FILE_NAME)) as source:
        progress("Unpacking and checking the backup", 0)
        manifest = archives.unpack(path, draft)
        _make_current(source, path)
        kept = _set_aside_if_damaged(home)
        if home.has_store:
            home.store()  # a newer one is refused before any lock is made beside it
        home.path.mkdir(parents=True, exist_ok=True, mode=0o700)
        with _jobs_held_off(home, draft):
            source.close()
            if not home.has_store:
                _clear_models(home)
            # A new home takes the unpacked file as it is, which is several times faster.
            if home.has_store or not source.move_to(home.path):
                kept = _replace_content(home, source, progress)
            models = copy_models(draft / home.models.name, home.models)
    return Restored(
        made_at=manifest.made_at,
        models=models,
        kept=kept,
        reconnect=_without_secrets(home),
        tokens=len(Tokens(home).list()),
    )


def _replace_content(home: Home, source: Store, progress: Progress) -> Path:
    """Returns the backup of what was there. No write can fall between the two steps."""
    with home.store().transaction(write=True) as target, source.transaction() as rows:
        home.backups.mkdir(exist_ok=True, mode=0o700)
        kept = back_up(home, dated_name(home.backups, "before-restore", ".zip"), progress)
        revoked = tokens.revoked_ids(target)
        replace_tables(rows, target, progress)
        tokens.revoke(target, revoked)
        _clear_models(home)
    return kept.path


def _clear_models(home: Home) -> None:
    for folder in home.models.glob("*/"):
        Shelf(folder).clear()


def _make_current(source: Store, backup: Path) -> None:
    """Check the unpacked store, and migrate it."""
    try:
        if fault := find_damage(source.path):
            raise archives.damaged(backup, fault)
        if (version := source.schema_version()) is None:
            raise archives.damaged(backup, "it holds no library")
        migrate(source, version, back_up=False)
        with source.transaction() as connection:
            _check_rows(connection, backup)
    except NewerStoreError:
        raise archives.newer(backup) from None


def _check_rows(connection: Connection, backup: Path) -> None:
    try:
        for table in all_tables().sorted_tables:
            connection.execute(select(table).limit(0))
        if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise archives.damaged(backup, "some rows refer to rows that it lacks")
    except DBAPIError as error:
        raise archives.damaged(backup, error.orig) from error


def _set_aside_if_damaged(home: Home) -> Path | None:
    """A store that cannot be backed up is moved as it is, for whoever may salvage it."""
    path = home.path / FILE_NAME
    if not path.exists() or not find_damage(path):
        return None
    home.close()
    folder = dated_name(home.backups, "damaged")
    folder.mkdir(parents=True, mode=0o700)
    # The journal goes first, since SQLite would apply it to the next store of that name.
    for part in sorted(home.path.glob(f"{FILE_NAME}*"), reverse=True):
        part.rename(folder / part.name)
    return folder


@contextmanager
def _jobs_held_off(home: Home, draft: Path) -> Iterator[None]:
    """A job that began on the old content must not save its results into the new."""
    with ExitStack() as held:
        held.enter_context(turn_at(home.path / "sync.lock", "syncing"))
        held.enter_context(turn_at(home.path / "analysis.lock", "analysing"))
        for method in METHODS:
            if (home.models / method).exists() or (draft / home.models.name / method).exists():
                held.enter_context(Shelf(home.models / method).training())
                held.enter_context(Shelf(home.models / method).changing())
        yield


def _without_secrets(home: Home) -> list[Reconnection]:
    secrets = read_secrets(home.path)
    return [
        Reconnection.model_validate(login, from_attributes=True)
        for login in read_logins(home.store().fetch)
        if not login.secret_variable and login.secret_key not in secrets
    ]
