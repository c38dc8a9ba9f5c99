"""Audio from a server, where there is no shared disk."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from tunehelm.audio.jobs import Job
from tunehelm.catalog.sounds import Analysis, Fault
from tunehelm.drafts import draft_folder
from tunehelm.players import STREAMERS
from tunehelm.players.protocol import RefusedError, ServerError, Streamer
from tunehelm.services.logins import listener_name, matching_logins, opened
from tunehelm.store import Store
from tunehelm.store.analyses import Subject
from tunehelm.store.logins import Login, item_of
from tunehelm.store.served_audio import read_served

# After this many failures in a row, a server is not asked again in the run.
MOST_FAILURES = 3

Outcomes = Generator[tuple[Job, Analysis], None, None]


class ServerAudio:
    """Workers get a temporary file, and so never a secret."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._origins: dict[str, tuple[Login, str]] = {}  # by a subject's label
        self._servers: dict[int, Streamer] = {}
        self._failures: dict[int, list[str]] = {}

    def subjects(self) -> list[Subject]:
        with self._store.transaction() as connection:
            served = read_served(connection, _streaming(self._store, None))
        self._origins = {subject.location.path: (login, item) for subject, login, item in served}
        return [subject for subject, _, _ in served]

    def run_jobs(
        self, jobs: Sequence[Job], run_files: Callable[[Iterable[Job]], Outcomes]
    ) -> Outcomes:
        """As `run_files`, for files and for these subjects."""
        failed = deque[tuple[Job, Analysis]]()
        asked: dict[Job, Job] = {}

        def with_files(stack: ExitStack) -> Iterator[Job]:
            yield from (job for job in jobs if job.path not in self._origins)
            if not (served := [job for job in jobs if job.path in self._origins]):
                return
            folder = stack.enter_context(draft_folder())
            for number, job in enumerate(served):
                file = folder / str(number)
                if cause := self._fetch(stack, *self._origins[job.path], file):
                    file.unlink(missing_ok=True)
                    failed.append((job, Analysis(fault=Fault.UNREADABLE, detail=cause)))
                else:
                    asked[Job(str(file))] = job
                    yield Job(str(file))

        with (
            ExitStack() as stack,
            closing(run_files(with_files(stack))) as done,
        ):
            for job, analysis in done:
                if job in asked:
                    Path(job.path).unlink()
                yield asked.pop(job, job), analysis
            yield from failed

    def _fetch(self, stack: ExitStack, login: Login, item: str, path: Path) -> str:
        """Why it failed, if it did."""
        failures = self._failures.setdefault(login.id, [])
        if len(failures) >= MOST_FAILURES:
            return failures[-1]
        try:
            if login.id not in self._servers:
                self._servers[login.id] = _streamer(stack, self._store, login)
            with path.open("wb") as file:
                self._servers[login.id].download(item, file)
        except ServerError as error:
            if not isinstance(error, RefusedError):
                failures.append(str(error).rstrip("."))
            return str(error).rstrip(".")
        failures.clear()
        return ""


def download(store: Store, track_id: str, listener: str | None, path: Path) -> bool:
    """Write a track's file through one of the listener's logins. False if none offers it."""
    for login in _streaming(store, listener_name(listener)):
        if item := item_of(store.fetch, login, track_id):
            with ExitStack() as stack, path.open("wb") as file:
                _streamer(stack, store, login).download(item, file)
            return True
    return False


def _streaming(store: Store, listener: str | None) -> list[Login]:
    return [it for it in matching_logins(store, None, listener) if it.kind in STREAMERS]


def _streamer(stack: ExitStack, store: Store, login: Login) -> Streamer:
    server = stack.enter_context(opened(store, login))
    assert isinstance(server, Streamer)
    return server
