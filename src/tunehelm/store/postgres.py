"""The store in PostgreSQL, made to behave as it does in SQLite. The home holds all else.

As with SQLite, opening it and `fetch` use the driver alone.
"""

from __future__ import annotations

import math
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import urlsplit

from tunehelm.errors import InputError
from tunehelm.extras import needs_extra
from tunehelm.locks import PATIENCE_SECONDS, say_waiting
from tunehelm.store.place import MARK_NAME, URL_VARIABLE
from tunehelm.store.store import (
    BUSY_TIMEOUT_SECONDS,
    FILE_NAME,
    IDLE_CONNECTIONS,
    Store,
    StoreError,
)

try:
    import psycopg
except ImportError:
    raise InputError(needs_extra("PostgreSQL", "postgres")) from None

from psycopg.abc import Buffer
from psycopg.adapt import Dumper, Loader
from psycopg.conninfo import conninfo_to_dict
from psycopg.types.numeric import IntLoader

if TYPE_CHECKING:
    from sqlalchemy import Connection, Engine

    Driver = psycopg.Connection[Any]

SCHEMA = "tunehelm"  # so that the database may hold other programs' tables
MOST_CONNECTIONS = 8  # for each process. A server allows 100 by default.
_DEFAULTS: dict[str, Any] = {"connect_timeout": 10, "application_name": "tunehelm"}
# Compiling a query takes longer than any of ours gains by it.
_SESSION = f"SET search_path = {SCHEMA}; SET client_encoding = UTF8; SET jit = off"
_SCHEME = re.compile(r"postgres(?:ql)?(?:\+\w+)?://")
_ESCAPED = re.compile("\x01([\x01\x02])")


class PostgresStore(Store):
    """A writer's turn is the lock on the one row of `state`."""

    is_file = False

    def __init__(self, home: Path, url: str, *, patience: float = math.inf) -> None:
        super().__init__(home.absolute() / FILE_NAME, patience=patience)
        self._url, self._settings = url, _DEFAULTS | _parsed(url)

    @property
    def name(self) -> str:
        return f"the PostgreSQL database in {URL_VARIABLE}"

    def impatient(self, seconds: float) -> Store:
        return PostgresStore(self.path.parent, self._url, patience=seconds)

    def prepare(self) -> None:
        super().prepare()
        if not (mark := self.path.with_name(MARK_NAME)).exists():
            mark.write_text(f"This home's store is in {self.name}.\n", encoding="utf-8")

    def schema_version(self) -> str | None:
        if not self.fetch("SELECT to_regclass('alembic_version')")[0][0]:
            return None
        return self.fetch("SELECT max(version_num) FROM alembic_version")[0][0]

    def fetch(self, sql: str, parameters: tuple[Any, ...] = ()) -> list[Any]:
        query = sql.replace("?", "%s")
        with self._lock, _explained():
            if reader := self._reader:
                with suppress(psycopg.OperationalError):  # the server may have been restarted
                    return reader.execute(query, parameters).fetchall()
                reader.close()
            self._reader = self._connected(autocommit=True)
            return self._reader.execute(query, parameters).fetchall()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Connection]:
        with self._turn if write else nullcontext(), self.unguarded() as connection:
            driver = cast("Driver", connection.connection.driver_connection)
            if write:
                _take_turn(driver, self._patience)
            else:
                driver.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield connection

    @contextmanager
    def unguarded(self) -> Iterator[Connection]:
        """A transaction that takes no turn, as a migration must before there is a `state`."""
        with _explained(), self._pooled().begin() as connection:
            yield connection

    def erase_free_space(self) -> None:
        """Only a rewrite drops the bytes of deleted rows. The statistics quote some of them."""
        tables = self.fetch("SELECT tablename FROM pg_tables WHERE schemaname = ?", (SCHEMA,))
        with _explained(), self._connected(autocommit=True) as driver:
            driver.execute(f"VACUUM (FULL, ANALYZE) {', '.join(name for (name,) in tables)}")

    def _connected(self, *, autocommit: bool = False) -> Driver:
        driver = psycopg.connect(**self._settings, autocommit=True)
        driver.execute(_SESSION)
        driver.autocommit = autocommit
        driver.adapters.register_dumper(str, _TextDumper)
        driver.adapters.register_loader("text", _TextLoader)
        driver.adapters.register_loader("numeric", IntLoader)  # only a sum of integers is one
        return driver

    def _new_engine(self) -> Engine:
        from sqlalchemy import create_engine

        return create_engine(
            "postgresql+psycopg://",
            creator=self._connected,
            use_native_hstore=False,
            pool_pre_ping=True,
            pool_size=IDLE_CONNECTIONS,
            max_overflow=MOST_CONNECTIONS - IDLE_CONNECTIONS,
            pool_timeout=BUSY_TIMEOUT_SECONDS,
        )


def _parsed(url: str) -> dict[str, Any]:
    """libpq's complaints quote the URL, and it takes part of a stray password for the host."""
    if scheme := _SCHEME.match(url := url.strip()):
        url = f"postgresql://{url[scheme.end() :]}"
        with suppress(ValueError, psycopg.Error):
            settings = conninfo_to_dict(url)
            is_plain = url.count("@") == min(urlsplit(url).netloc.count("@"), 1)
            if is_plain and re.fullmatch(r"[\d,]*", str(settings.get("port", ""))):
                return dict(settings)
    raise InputError(
        f"{URL_VARIABLE} must look like postgresql://USER:PASSWORD@HOST:PORT/DATABASE. "
        "In a password, write @ as %40, / as %2F, ? as %3F, # as %23 and % as %25."
    )


def _take_turn(driver: Driver, patience: float) -> None:
    """Later statements see all that the last writer did, and nothing else can change."""
    deadline = time.monotonic() + patience
    wait = f"SET LOCAL lock_timeout = {min(PATIENCE_SECONDS, patience) * 1000:.0f}"
    for attempt in count():
        try:
            # The row is written, and not only locked, so that an older snapshot can tell.
            results = driver.execute(
                f"{wait}; UPDATE state SET revision = revision; SET LOCAL lock_timeout = DEFAULT"
            )
            results.nextset()
            if results.rowcount:  # or else a restore has just replaced the row
                return
        except psycopg.errors.LockNotAvailable:
            if time.monotonic() >= deadline:
                raise
            if attempt == 0:
                say_waiting("writing to the library")
        driver.rollback()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        cause = getattr(error, "orig", error)  # SQLAlchemy wraps the driver's error
        if not isinstance(cause, psycopg.Error):
            raise
        if isinstance(cause, psycopg.errors.ProgramLimitExceeded):
            raise InputError(
                "An id, path or name is too long for PostgreSQL to index. Nothing was changed. "
                "Keep each under 2,700 bytes."
            ) from None
        said = (cause.diag.message_primary or str(cause)).partition("\n")[0]
        raise StoreError(
            f"Cannot use PostgreSQL: {said}. Nothing was changed. Check {URL_VARIABLE}, and that "
            "the server is running and has room."
        ) from error


class _TextDumper(Dumper):
    """PostgreSQL refuses NUL in text, which tags do hold. The escapes keep the order."""

    def dump(self, obj: str) -> bytes:
        return obj.replace("\x01", "\x01\x02").replace("\0", "\x01\x01").encode()


class _TextLoader(Loader):
    def load(self, data: Buffer) -> str:
        text = str(data, "utf-8")
        return _ESCAPED.sub(lambda it: chr(ord(it[1]) - 1), text) if "\x01" in text else text
