"""Waiting for the store's one writer."""

import sqlite3
from itertools import count

from tunehelm.locks import PATIENCE_SECONDS, say_waiting


def begin_writing(driver: sqlite3.Connection) -> None:
    """Begin a transaction once no other writes. SQLite's own wait is mute, and deaf to Ctrl-C."""
    (usual_ms,) = driver.execute("PRAGMA busy_timeout").fetchone()
    driver.execute(f"PRAGMA busy_timeout = {PATIENCE_SECONDS * 1000:.0f}")
    try:
        for attempt in count():
            try:
                driver.execute("BEGIN IMMEDIATE")
                return
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                    raise
            if attempt == 0:
                say_waiting("writing to the library")
    finally:
        driver.execute(f"PRAGMA busy_timeout = {usual_ms}")
