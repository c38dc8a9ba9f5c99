"""A user's own database: a SQLite file, or a real PostgreSQL server on loopback."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from sqlalchemy import NullPool, create_engine, make_url

PASSWORD = "p@ss:w/rd%1"


class OwnDatabase:
    def __init__(self, url, password=None):
        self.url = url
        self._engine = create_engine(make_url(url).set(password=password), poolclass=NullPool)

    def run(self, *statements):
        """The rows of the last statement, if it has any."""
        with self._engine.begin() as connection:
            for statement in statements:
                result = connection.exec_driver_sql(statement)
            return result.all() if result.returns_rows else None


@contextmanager
def postgres_server():
    """Gives its URL, with no password."""
    initdb = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=""
    )
    if not initdb:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed.")
    user = (
        "nobody" if os.name == "posix" and os.geteuid() == 0 else None
    )  # it refuses to run as root
    with TemporaryDirectory() as folder, socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)

        def call(program, *arguments):
            line = [Path(initdb).with_name(program), "-D", "data", *arguments]
            subprocess.run(line, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        call(
            "initdb",
            "-N",
            "-Ustation",
            "-Ascram-sha-256",
            "--pwfile=password",
            "-EUTF8",
            "--no-locale",
        )
        settings = f"-h 127.0.0.1 -p {port} -k '' -F"
        call("pg_ctl", "-l", "log", "-o", settings, "start")
        try:
            yield f"postgresql+psycopg://station@127.0.0.1:{port}/postgres"
        finally:
            call("pg_ctl", "-m", "immediate", "stop")
