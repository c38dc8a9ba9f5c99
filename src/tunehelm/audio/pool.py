"""Running jobs in processes that can hang or crash without harm.

They are fresh interpreters. `multiprocessing` would run the caller's script again in each, or
fork a server's threads, and cannot end one job.
"""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Generator, Iterable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread

from tunehelm.audio.jobs import READY, Job, from_line
from tunehelm.catalog.sounds import Analysis, Fault
from tunehelm.errors import InputError

PATIENCE_SECONDS = 0.2  # how often time limits are looked at
ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    # glibc would give each large array back to the system, and pay page faults for the next.
    "MALLOC_MMAP_THRESHOLD_": str(32 * 2**20),
    "MALLOC_TRIM_THRESHOLD_": str(64 * 2**20),
}

Lines = SimpleQueue[tuple["Worker", str]]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Worker:
    """Each line that it prints goes into `lines`, and then an empty one when it has ended."""

    def __init__(self, job: Job, time_limit: float, lines: Lines) -> None:
        self.job, self.deadline = job, float("inf")  # the time it takes to start does not count
        self._time_limit = time_limit
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "tunehelm.audio.worker", str(time_limit)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            env=os.environ | ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            # Out of reach of Ctrl-C, which would look like a crash.
            process_group=0 if os.name == "posix" else None,
            creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0)
            | getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        Thread(target=self._listen, args=[lines], daemon=True).start()

    def begin(self, job: Job) -> None:
        self.job, self.deadline = job, time.monotonic() + self._time_limit
        assert self._process.stdin
        with suppress(OSError):  # if it has died, the end of its output says so
            print(json.dumps(job), file=self._process.stdin, flush=True)

    def end(self) -> None:
        self._process.kill()
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
        # A process that waits on a dead disk cannot be killed.
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)

    def death(self) -> Analysis:
        """What it means for the job that the worker has ended of itself."""
        status = self._process.wait()
        if self.deadline == float("inf"):
            raise InputError(
                f"An analysis worker could not start (status {status}). To see why, run: "
                f"{sys.executable} -c 'import tunehelm.audio.hearing'"
            )
        if status < 0 and -status in (signal.SIGTERM, signal.SIGKILL, signal.SIGHUP):
            # A shutdown, or a want of memory, is not the file's fault.
            return Analysis(fault=Fault.UNREADABLE, detail="its worker was stopped from outside")
        detail = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        return Analysis(fault=Fault.CRASHED, detail=detail or "")

    def _listen(self, lines: Lines) -> None:
        assert self._process.stdout
        with self._process.stdout as output:
            for line in output:
                lines.put((self, line))
        lines.put((self, ""))


def run_jobs(
    jobs: Iterable[Job], workers: int, time_limit: float
) -> Generator[tuple[Job, Analysis], None, None]:
    """Each job with its outcome, as they finish. Closing the generator ends the workers."""
    waiting, lines = iter(jobs), Lines()
    busy: set[Worker] = set()
    try:
        while True:
            while len(busy) < workers and (job := next(waiting, None)):
                busy.add(Worker(job, time_limit, lines))
            if not busy:
                return
            worker, line = _next_event(busy, lines)
            if line == READY:
                worker.begin(worker.job)
                continue
            finished = worker.job, _outcome(worker, line, time_limit)
            if line and (job := next(waiting, None)):
                worker.begin(job)
            else:
                busy.remove(worker)
                worker.end()
            yield finished
    finally:
        for worker in busy:
            worker.end()


def _next_event(busy: set[Worker], lines: Lines) -> tuple[Worker, str | None]:
    """A busy worker and its line, or None if it has run out of time."""
    while True:
        overdue = [worker for worker in busy if worker.deadline < time.monotonic()]
        if overdue and lines.empty():
            return overdue[0], None
        with suppress(Empty):
            worker, line = lines.get(timeout=PATIENCE_SECONDS)
            if worker in busy:
                return worker, line


def _outcome(worker: Worker, line: str | None, time_limit: float) -> Analysis:
    if line is None:
        return Analysis(fault=Fault.TIMED_OUT, detail=f"no result in {time_limit:g} s")
    return from_line(line) if line else worker.death()
