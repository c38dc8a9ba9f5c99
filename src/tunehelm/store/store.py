"""Opening the store, and its transactions.

Every `mix` opens the store to read its revision, and importing SQLAlchemy would take longer than
the mix itself. So those two steps use the driver alone, and the rest is imported on first use.
"""

from __future__ import annotations

import math
import sqlite3
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast

from tunehelm.atomic import flush
from tunehelm.errors import InputError
from tunehelm.locks import turn_at
from tunehelm.store.turns import begin_writing

if TYPE_CHECKING:
    from sqlalchemy import Connection, Engine

    from tunehelm.catalog.dataset import Dataset
    from tunehelm.store.writing import Writer

    # A write that waits for its turn, and a list for its result once that is committed.
    _Write = tuple[Callable[[Connection], Any], list[Any]]

T = TypeVar("T")

FILE_NAME = "store.sqlite"
SCHEMA_VERSION = "0001"
# For whatever waits other than `begin_writing`.
BUSY_TIMEOUT_SECONDS = 600.0
IDLE_CONNECTIONS = 4


class StoreError(InputError):
    """The store cannot be used just now, whatever was asked of it."""


class Store:
    """In an SQLite file. `PostgresStore` differs in how it connects and takes turns."""

    is_file = True

    def __init__(self, path: Path, *, patience: float = math.inf, checks_keys: bool = True) -> None:
        """patience: the seconds that a writer waits for another process.

        checks_keys: whether foreign keys are checked, and deletions cascade.
        """
        self._checks_keys = checks_keys
        self.path = path
        self._patience = patience
        self._engine: Engine | None = None
        self._reader: Any = None  # the driver's connection, for `fetch`
        self._lock = threading.Lock()  # guards those two
        # SQLite's writers poll for their turn, with sleeps of up to 100 ms. Threads can queue.
        self._turn = threading.RLock()
        self._waiting: deque[_Write] = deque()

    @classmethod
    def open(cls, home: Path) -> Self:
        """Open the store in `home`, creating or migrating it where needed."""
        store = cls(Path(home).absolute() / FILE_NAME)
        store.prepare()
        return store

    def prepare(self) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            version = self.schema_version()
            if version != SCHEMA_VERSION:
                from tunehelm.store.migrating import migrate

                migrate(self, version)
        except (OSError, sqlite3.DatabaseError) as error:
            raise InputError(
                f"Cannot open {self.path}: {error}. Check that its disk has room, name a "
                "writable folder with --home, or go back to a backup: tunehelm restore FILE"
            ) from error

    @property
    def name(self) -> str:
        """For messages."""
        return str(self.path)

    def impatient(self, seconds: float) -> Store:
        """The same store, through connections of its own whose writers wait only so long."""
        return Store(self.path, patience=seconds)

    def schema_version(self) -> str | None:
        with closing(self.connect()) as connection:
            if not connection.execute("PRAGMA table_info(alembic_version)").fetchall():
                return None
            return connection.execute("SELECT max(version_num) FROM alembic_version").fetchone()[0]

    def revision(self) -> str:
        """Changes exactly when the content does, and differs between stores."""
        return self.fetch("SELECT revision FROM state")[0][0]

    def fetch(self, sql: str, parameters: tuple[Any, ...] = ()) -> list[Any]:
        """The rows of a small query, through the driver alone."""
        with self._lock:
            self._reader = self._reader or self.connect()
            return self._reader.execute(sql, parameters).fetchall()

    def dataset(self) -> tuple[Dataset, str]:
        """One consistent read of everything, and its revision."""
        from tunehelm.store.reading import read_dataset, read_revision

        with self.transaction() as connection:
            return read_dataset(connection), read_revision(connection)

    @contextmanager
    def writing(self) -> Iterator[Writer]:
        """All that is written in the block is kept, or none of it."""
        from tunehelm.store.writing import writer_on

        with self.transaction(write=True) as connection, writer_on(connection) as writer:
            yield writer

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Connection]:
        """Readers see one snapshot and never wait. Writers take turns."""
        from sqlalchemy.exc import OperationalError

        try:
            with self._turn if write else nullcontext(), self._pooled().begin() as connection:
                if write:
                    driver = cast(sqlite3.Connection, connection.connection.driver_connection)
                    begin_writing(driver, self._patience)
                else:
                    connection.exec_driver_sql("BEGIN")
                yield connection
        except (OperationalError, sqlite3.OperationalError) as error:
            raise StoreError(
                f"Cannot use {self.path}: {getattr(error, 'orig', error)}. Nothing was changed. "
                "Check that the disk is writable and has room, and try again."
            ) from error

    def write_with_others(self, write: Callable[[Connection], T]) -> T:
        """Call `write` in a transaction that other threads' writes may share, and commit it.

        A commit waits milliseconds for the disk, however little it holds. If one of the writes
        fails, each is called again alone, so `write` must change nothing but the store.
        """
        kept: list[T] = []
        self._waiting.append((write, kept))
        with self._turn:
            if not kept:
                batch = [self._waiting.popleft() for _ in range(len(self._waiting))]
                if len(batch) > 1:
                    with suppress(Exception):
                        self._commit(batch)
            if not kept:
                self._commit([(write, kept)])
        return kept[0]

    def _commit(self, batch: list[_Write]) -> None:
        with self.transaction(write=True) as connection:
            results = [write(connection) for write, _ in batch]
        for (_, kept), result in zip(batch, results, strict=True):
            kept.append(result)

    def erase_free_space(self) -> None:
        """Deleted rows linger in free pages and in the write-ahead log."""
        with closing(self.connect()) as driver:
            driver.execute("VACUUM")
            driver.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path, BUSY_TIMEOUT_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.execute(f"PRAGMA foreign_keys = {self._checks_keys:d}")
        connection.execute("PRAGMA cache_size = -262144")  # at most, in KiB
        return connection

    def close(self) -> None:
        with self._lock:
            if self._engine is not None:
                self._engine.dispose()
            if self._reader is not None:
                self._reader.close()
                self._reader = None

    def move_to(self, home: Path) -> bool:
        """Move this closed store into `home`, unless there is one already."""
        # Closing empties the journal into the store too, but says nothing if the disk is full.
        try:
            with closing(self.connect()) as driver:
                driver.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        except sqlite3.OperationalError as error:
            raise InputError(f"Cannot create {home}: {error}. Make room on its disk.") from error
        home.mkdir(parents=True, exist_ok=True, mode=0o700)
        path = home / FILE_NAME
        with turn_at(path.with_suffix(".lock"), "preparing the library"):
            if path.exists():
                return False
            # SQLite would apply a deleted store's journal to this one.
            path.with_name(f"{FILE_NAME}-wal").unlink(missing_ok=True)
            self.path = self.path.rename(path)
        flush(home)
        flush(home.parent)
        return True

    def _pooled(self) -> Engine:
        with self._lock:
            self._engine = self._engine or self._new_engine()
            return self._engine

    def _new_engine(self) -> Engine:
        from sqlalchemy import QueuePool, create_engine, event

        engine = create_engine(
            "sqlite://",
            creator=self.connect,
            poolclass=QueuePool,
            pool_size=IDLE_CONNECTIONS,
            max_overflow=-1,
            pool_use_lifo=True,  # the latest one used has the warmest cache
        )
        # After Ctrl-C, SQLAlchemy only closes the connection, and SQLite would keep its lock for
        # as long as a traceback holds one of its cursors.
        event.listen(engine, "invalidate", lambda driver, *_: driver.rollback())
        return engine
