"""Analysing audio on a cluster, whose workers may or may not see the files."""

import logging
import os
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from tunehelm.audio.jobs import Job
from tunehelm.audio.pool import run_jobs
from tunehelm.catalog.sounds import Analysis
from tunehelm.cluster import Cluster
from tunehelm.drafts import draft_folder

log = logging.getLogger(__name__)

# A parcel pays once for the start of its process, and is held in memory if it has to be sent.
PARCEL_JOBS, PARCEL_BYTES = 32, 64 * 2**20

Heard = list[tuple[Job, Analysis]]


class Stamp(NamedTuple):
    """Tells that a worker's file of the same path is the same file."""

    size: int
    modified: int  # whole seconds, which every network file system keeps


class Parcel(NamedTuple):
    jobs: list[Job]
    stamps: dict[str, Stamp | None]  # by path; None if the file is out of reach


def hear_on(
    cluster: Cluster, jobs: Iterable[Job], time_limit: float
) -> Generator[tuple[Job, Analysis], None, None]:
    """As `run_jobs`. A parcel whose files a worker cannot see is sent again, with their bytes."""
    fresh, unseen, warn_once = _parcels(jobs), deque[Parcel](), cache(log.warning)
    unreadable: list[Job] = []

    def calls() -> Iterator[tuple[object, ...]]:
        while parcel := (unseen[0] if unseen else next(fresh, None)):
            contents = _contents(unseen.popleft()) if unseen else None
            if contents is not None:
                unreadable.extend(job for job in parcel.jobs if job.path not in contents)
            yield parcel, time_limit, contents

    for _ in range(2):  # the last parcels may come back after the calls have run out
        with closing(cluster.starmap(_hear, calls())) as results:
            for result in results:
                if isinstance(result, Parcel):
                    warn_once("A worker cannot see some files, so they are sent. That is slower.")
                    unseen.append(result)
                else:
                    yield from result
    yield from run_jobs(unreadable, 1, time_limit)  # which names each one's fault


def _parcels(jobs: Iterable[Job]) -> Iterator[Parcel]:
    """The tracks of one file stay together."""
    parcel = Parcel([], {})
    for path, its_jobs in groupby(jobs, lambda job: job.path):
        parcel.jobs.extend(its_jobs)
        parcel.stamps[path] = _stamp(path)
        size = sum(stamp.size for stamp in parcel.stamps.values() if stamp)
        if len(parcel.jobs) >= PARCEL_JOBS or size >= PARCEL_BYTES:
            yield parcel
            parcel = Parcel([], {})
    if parcel.jobs:
        yield parcel


def _stamp(path: str) -> Stamp | None:
    with suppress(OSError, ValueError):
        status = Path(path).stat()
        if os.access(path, os.R_OK):
            return Stamp(status.st_size, int(status.st_mtime))
    return None


def _contents(parcel: Parcel) -> dict[str, bytes]:
    contents = {}
    for path in parcel.stamps:
        with suppress(OSError, ValueError):
            if Path(path).is_file():  # reading a pipe or a device might never end
                contents[path] = Path(path).read_bytes()
    return contents


def _hear(parcel: Parcel, time_limit: float, contents: dict[str, bytes] | None) -> Heard | Parcel:
    """On a worker. The pool is there too, so that a file that hangs or crashes costs no task."""
    if contents is not None:
        return _hear_copies(parcel.jobs, time_limit, contents)
    if any(_stamp(path) != stamp for path, stamp in parcel.stamps.items()):
        return parcel
    return list(run_jobs(parcel.jobs, 1, time_limit))


def _hear_copies(jobs: list[Job], time_limit: float, contents: dict[str, bytes]) -> Heard:
    with draft_folder() as folder:
        copies = {path: folder / str(number) for number, path in enumerate(contents)}
        for path, copy in copies.items():
            copy.write_bytes(contents[path])
        asked = {it._replace(path=str(copies[it.path])): it for it in jobs if it.path in copies}
        return [(asked[job], analysis) for job, analysis in run_jobs(asked, 1, time_limit)]
