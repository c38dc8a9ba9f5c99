"""Background jobs: what is asked for, and the refresh that keeps models in step with the store."""

import json
import logging
import secrets
import sqlite3
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any, Literal

from pydantic import BaseModel, Field

from tunehelm.errors import InputError
from tunehelm.library import Library
from tunehelm.methods import METHODS

log = logging.getLogger(__name__)

Kind = Literal["refresh", "train", "analyze", "sync", "saved"]

POLL_SECONDS = 1.0
# If the store changes during a refresh, the next one waits, so that they do not run back to back.
REST_PER_SECOND, LONGEST_REST_SECONDS = 4, 30
REST_AFTER_FAILURE_SECONDS = 300
MOST_WAITING, MOST_REMEMBERED = 50, 100
# What a listener is told in place of a job's error, which may name files.
FAILED = "A background job failed. The server's owner can see why."


class Job(BaseModel):
    id: str = Field(default_factory=lambda: secrets.token_hex(8))
    kind: Kind
    method: str = "default"
    seed: int = 0
    state: Literal["waiting", "running", "done", "failed"] = "waiting"
    stage: str = ""
    done: float = 0  # the share of the stage
    error: str | None = None
    summary: dict[str, Any] | None = None  # as `analyze --json` or `refresh --json` prints it

    @property
    def has_ended(self) -> bool:
        return self.state in ("done", "failed")


class Worker:
    """Runs one job at a time in each lane. Analysis has its own, since it can take hours."""

    def __init__(self, library: Library, method: str, ended: Callable[[Job], None]) -> None:
        self._library, self._method, self._ended = library, method, ended
        self._jobs: deque[Job] = deque()
        self._changed = threading.Condition()
        self._children: set[subprocess.Popen[str]] = set()
        self._rest_until: dict[str, float] = {}
        self._stopping = False
        self._lanes = [
            threading.Thread(target=self._work, args=[kinds], daemon=True)
            for kinds in (("refresh", "train"), ("analyze",), ("sync", "saved"))
        ]

    def start(self) -> None:
        for lane in self._lanes:
            lane.start()

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            for child in self._children:
                child.terminate()
            self._changed.notify_all()
        for lane in self._lanes:
            lane.join()

    def jobs(self) -> list[Job]:
        """The latest first."""
        with self._changed:
            return [job.model_copy() for job in reversed(self._jobs)]

    def submit(self, job: Job) -> Job:
        """Queue the job. If the same one is waiting already, return that."""
        with self._changed:
            return self._queued(job).model_copy()

    def run(self, job: Job) -> Job:
        """`submit`, and wait until it ends."""
        return self._awaited(job, lambda: False, threading.TIMEOUT_MAX)

    def refresh(self, method: str, seconds: float) -> Job:
        """Wait until the model holds all that was written, and not for any training after that."""
        job = Job(kind="refresh", method=method)
        return self._awaited(job, lambda: self._library.is_in_use(method), seconds)

    def _awaited(self, job: Job, is_enough: Callable[[], bool], seconds: float) -> Job:
        """`is_enough` is asked again whenever a job moves on a stage."""
        with self._changed:
            job = self._queued(job)
            self._changed.wait_for(lambda: self._stopping or job.has_ended or is_enough(), seconds)
            return job.model_copy()

    def _queued(self, job: Job) -> Job:
        with self._changed:
            waiting = [other for other in self._jobs if other.state == "waiting"]
            for other in waiting:
                if (other.kind, other.method, other.seed) == (job.kind, job.method, job.seed):
                    return other
            if len(waiting) >= MOST_WAITING:
                raise InputError(f"{MOST_WAITING} jobs are waiting already. Let some finish.")
            if len(self._jobs) >= MOST_REMEMBERED:
                self._jobs.remove(next(other for other in self._jobs if other.has_ended))
            self._jobs.append(job)
            self._changed.notify_all()
        return job

    def _work(self, kinds: tuple[Kind, ...]) -> None:
        while not self._stopping:
            if "refresh" in kinds and not self._next(kinds):
                self._submit_what_is_due()
            with self._changed:
                self._changed.wait_for(lambda: self._stopping or self._next(kinds), POLL_SECONDS)
                if self._stopping or (job := self._next(kinds)) is None:
                    continue
                job.state = "running"
            self._run(job)

    def _next(self, kinds: tuple[Kind, ...]) -> Job | None:
        with self._changed:
            waiting = (job for job in self._jobs if job.state == "waiting" and job.kind in kinds)
            return next(waiting, None)

    def _submit_what_is_due(self) -> None:
        for method in METHODS:
            if time.monotonic() >= self._rest_until.get(method, 0) and self._is_due(method):
                self.submit(Job(kind="refresh", method=method))

    def _is_due(self, method: str) -> bool:
        try:
            in_use = method == self._method or self._library.has_model(method)
            return in_use and self._library.is_due(method)
        except (InputError, OSError, sqlite3.Error) as error:
            log.warning("The %s model was not refreshed: %s", method, error)
            self._rest_until[method] = time.monotonic() + REST_AFTER_FAILURE_SECONDS
            return False

    def _run(self, job: Job) -> None:
        started = time.monotonic()
        try:
            status = self._follow_child(job)
        except OSError as error:
            status, job.error = 1, f"The job could not start: {error.strerror}."
        rest = min(REST_PER_SECOND * (time.monotonic() - started), LONGEST_REST_SECONDS)
        with self._changed:
            if status:
                job.error = job.error or f"The job's process ended with status {status}."
                job.state, rest = "failed", REST_AFTER_FAILURE_SECONDS
                if not self._stopping:
                    log.warning("The %s job failed. %s", job.kind, job.error)
            else:
                job.state, job.done = "done", 1
            if job.kind == "refresh" and self._is_due(job.method):
                self._rest_until[job.method] = time.monotonic() + rest
            self._ended(job)
            self._changed.notify_all()

    def _follow_child(self, job: Job) -> int:
        # -P keeps the working folder's files from being imported.
        program = [sys.executable, "-P", "-m", "tunehelm.web.child"]
        with subprocess.Popen(
            [*program, str(self._library.home), job.model_dump_json()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
        ) as child:
            with self._changed:
                self._children.add(child)
                if self._stopping:
                    child.terminate()
            for line in child.stdout or ():
                self._report(job, json.loads(line))
        with self._changed:
            self._children.remove(child)
        return child.returncode

    def _report(self, job: Job, fields: dict[str, object]) -> None:
        with self._changed:
            if fields.get("stage") != job.stage:
                self._changed.notify_all()
            for name, value in fields.items():
                setattr(job, name, value)
