"""Where a home's store is: in its own SQLite file, or in PostgreSQL."""

import logging
import os
from pathlib import Path

from tunehelm.errors import InputError
from tunehelm.store.store import FILE_NAME, Store

log = logging.getLogger(__name__)

# Never an option, since the URL may hold a password and arguments are public.
URL_VARIABLE = "TUNEHELM_STORE_URL"
# Without it, a command that lacked the variable would start a second store.
MARK_NAME = "store.postgres"


def url_for(home: Path) -> str | None:
    """The URL of the home's store, unless that is its own file."""
    url = os.environ.get(URL_VARIABLE) or None
    if url and (home / FILE_NAME).exists():
        log.warning(
            "%s is ignored, since %s has a store of its own. To move it to PostgreSQL, "
            "back it up, and restore the backup into a new home.",
            URL_VARIABLE,
            home,
        )
        return None
    if not url and (home / MARK_NAME).exists():
        raise InputError(f"The store of {home} is in PostgreSQL. Set {URL_VARIABLE} to its URL.")
    return url


def open_store(home: Path, url: str | None) -> Store:
    if url is None:
        return Store.open(home)
    from tunehelm.store.postgres import PostgresStore

    store = PostgresStore(home, url)
    store.prepare()
    return store
