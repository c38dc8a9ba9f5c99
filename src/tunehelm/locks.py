"""Taking turns with other commands. The system frees a lock when its holder dies."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 1.0  # a shorter wait is not worth a message


def say_waiting(job: str) -> None:
    log.warning("Waiting for another command, or the server, to finish %s.", job)


@contextmanager
def turn_at(path: Path, job: str) -> Iterator[None]:
    """Hold the lock file `path`. job: what its holder does, such as "syncing"."""
    from filelock import FileLock, Timeout  # slow to import, and most queries take no lock

    lock = FileLock(path)
    try:
        held = lock.acquire(timeout=PATIENCE_SECONDS)
    except Timeout:
        say_waiting(job)
        held = lock.acquire()
    with held:
        yield
