"""The user's own database: opening it read-only, and naming it without its password."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, NullPool, create_engine, make_url
from sqlalchemy.exc import ArgumentError, NoSuchModuleError, SQLAlchemyError

from tunehelm.errors import InputError
from tunehelm.extras import needs_extra
from tunehelm.paths import typed_path

PASSWORD_VARIABLE = "TUNEHELM_DATABASE_PASSWORD"
CONNECT_SECONDS = 15
# Other databases are left to the user's grants. Nothing is ever committed.
_READ_ONLY = {"postgresql": "SET TRANSACTION READ ONLY"} | dict.fromkeys(
    ("mysql", "mariadb"), "START TRANSACTION READ ONLY"
)


@dataclass(frozen=True)
class Database:
    url: URL  # it prints without its password

    @classmethod
    def at(cls, address: str) -> "Database":
        try:
            url = make_url(address)
        except (ArgumentError, ValueError):
            # The address is not repeated, since it may hold a password.
            raise InputError(
                "The database is not a URL. Write one such as sqlite:///station.db or "
                "postgresql://user@host/station."
            ) from None
        if "@" in f"{url.host}{url.database}" and url.password:
            raise InputError(f"The URL has a second @. Put the password in {PASSWORD_VARIABLE}.")
        if url.drivername in ("postgres", "postgresql"):
            url = url.set(drivername="postgresql+psycopg")
        if url.get_backend_name() == "sqlite":
            file = typed_path(url.database or "").resolve()
            if not file.is_file():
                raise InputError(
                    f"There is no database file {file}. An absolute path makes four slashes: "
                    "sqlite:////srv/station.db."
                )
            return cls(URL.create("sqlite", database=str(file)))
        return cls(url.set(password=url.password or os.environ.get(PASSWORD_VARIABLE) or None))

    @property
    def name(self) -> str:
        """With no password, and none of the options, which may hold one."""
        url = self.url
        if self._is_file:
            return f"sqlite:///{url.database}"
        plain = URL.create(url.get_backend_name(), url.username, None, url.host, url.port)
        return str(plain.set(database=url.database))

    @property
    def folder(self) -> Path:
        """What a relative path in a row is relative to."""
        return Path(self.url.database or "").parent if self._is_file else Path.cwd()

    def key_of(self, *reading: str | Mapping[str, str] | None) -> str:
        """The same for the same reading of the same database, whatever the password."""
        place = [self.url.query.get(option) for option in ("host", "port", "options")]
        return sha256(json.dumps([self.name, place, reading], sort_keys=True).encode()).hexdigest()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A connection that cannot write."""
        backend = self.url.get_backend_name()
        with self.explaining():
            connection = create_engine(self._to_open(), poolclass=NullPool).connect()
        with connection:
            if backend in _READ_ONLY:
                with self.explaining():
                    connection.exec_driver_sql(_READ_ONLY[backend])
            yield connection

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Say what the database objected to. The cause is cut off, as it may hold the password."""
        try:
            yield
        except (ImportError, NoSuchModuleError) as error:
            is_postgres = self.url.drivername == "postgresql+psycopg"
            advice = needs_extra("PostgreSQL", "postgres") if is_postgres else "Install its driver."
            raise InputError(f"{self.name} needs a driver ({error}). {advice}") from None
        except SQLAlchemyError as error:
            cause = str(getattr(error, "orig", None) or error).strip().partition("\n")[0]
            for secret in filter(None, self._secrets()):
                cause = cause.replace(secret, "***")
            advice = "Check the URL and the query"
            if "password" in cause.lower():
                advice = f"Put the right password in {PASSWORD_VARIABLE}"
            raise InputError(f"{self.name}: {cause.rstrip('.')}. {advice}.") from None

    @property
    def _is_file(self) -> bool:
        return self.url.drivername == "sqlite"

    def _secrets(self) -> Sequence[Any]:
        return [self.url.password, *self.url.normalized_query.get("password", ())]

    def _to_open(self) -> URL:
        url = self.url
        if self._is_file:
            uri = Path(url.database or "").as_uri()
            return url.set(database=uri, query={"mode": "ro", "uri": "true"})
        if url.drivername.startswith("postgresql+psycopg"):
            return url.set(query={"connect_timeout": str(CONNECT_SECONDS), **url.query})
        return url
