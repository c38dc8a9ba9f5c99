"""Waiting for the store's one writer."""

import math
import sqlite3
import time
from itertools import count

from tunehelm.locks import PATIENCE_SECONDS, say_waiting


def begin_writing(driver: sqlite3.Connection, patience: float = math.inf) -> None:
    """Begin a transaction once no other writes. SQLite's own wait is mute, and deaf to Ctrl-C.

    patience: the seconds after which SQLite's refusal is raised.
    """
    deadline = time.monotonic() + patience
    (usual_ms,) = driver.execute("PRAGMA busy_timeout").fetchone()
    driver.execute(f"PRAGMA busy_timeout = {min(PATIENCE_SECONDS, patience) * 1000:.0f}")
    try:
        for attempt in count():
            try:
                driver.execute("BEGIN IMMEDIATE")
                return
            except sqlite3.OperationalError as error:
                is_busy = error.sqlite_errorname.startswith("SQLITE_BUSY")
                if not is_busy or time.monotonic() >= deadline:
                    raise
            if attempt == 0:
                say_waiting("writing to the library")
    finally:
        driver.execute(f"PRAGMA busy_timeout = {usual_ms}")
