"""What the server does by the clock. It only queues jobs, which the worker runs."""

import logging
import sqlite3
import threading
import time

from tunehelm.errors import InputError
from tunehelm.library import Library
from tunehelm.services.upkeep import seconds_since_round
from tunehelm.web.worker import Job, Kind, Worker

log = logging.getLogger(__name__)

POLL_SECONDS = 1.0
# After a job that failed as a whole.
REST_SECONDS = 60


class Timetable:
    def __init__(self, library: Library, worker: Worker, round_minutes: float) -> None:
        """round_minutes: between one rescan and sync and the next; 0 for none."""
        self._library, self._worker, self._round_seconds = library, worker, 60 * round_minutes
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._keep, daemon=True)
        self._last_round = -float("inf")

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """The worker must have been stopped, or this waits for its job."""
        self._stopping.set()
        self._thread.join()

    def _keep(self) -> None:
        pause = 0.0
        while not self._stopping.wait(pause):
            try:
                pause = POLL_SECONDS if self._do_what_is_due() else REST_SECONDS
            except (InputError, OSError, sqlite3.Error) as error:
                log.warning("The schedule was not kept: %s", error)
                pause = REST_SECONDS

    def _do_what_is_due(self) -> bool:
        if self._round_is_due():
            self._last_round = time.monotonic()
            self._run("sync")
            if self._has_sources():
                self._worker.submit(Job(kind="analyze"))
        return not self._library.any_mix_is_due() or self._run("saved")

    def _round_is_due(self) -> bool:
        """A round by `tunehelm refresh`, or before a restart, counts too."""
        since = min(seconds_since_round(self._library.home), time.monotonic() - self._last_round)
        return 0 < self._round_seconds <= since and self._has_work()

    def _has_work(self) -> bool:
        return self._has_sources() or self._library.any_mix_is_due(or_failed=True)

    def _has_sources(self) -> bool:
        return bool(self._library.music_folders() or self._library.connections())

    def _run(self, kind: Kind) -> bool:
        job = self._worker.run(Job(kind=kind))
        for step in (job.summary or {}).get("steps", ()):
            if step["error"]:
                log.warning("The refresh of %r failed. %s", step["name"], step["error"])
        return job.state == "done"
