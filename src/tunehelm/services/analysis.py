"""Analysing the audio of a library's tracks."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from threading import Event

from pydantic import BaseModel

from tunehelm.audio.jobs import Job
from tunehelm.audio.pool import cores, run_jobs
from tunehelm.catalog.mentions import Location
from tunehelm.catalog.sounds import OUT_OF_REACH, Analysis, Fault
from tunehelm.cluster import connected
from tunehelm.errors import InputError
from tunehelm.locks import turn_at
from tunehelm.progress import Progress
from tunehelm.services.cluster_audio import hear_on
from tunehelm.services.player_audio import Outcomes, ServerAudio
from tunehelm.store import Store
from tunehelm.store.analyses import Subject, publish, read_subjects, write_analyses
from tunehelm.store.served_audio import read_heard_on_servers

TIME_LIMIT_SECONDS = 30.0
SAVE_SECONDS = 1.0  # the most work that a kill can lose
# A new revision costs the next query seconds, so it waits for this growth, and this long.
PUBLISH_GROWTH, PUBLISH_SECONDS = 1.5, 15.0


class Problem(BaseModel):
    path: str
    start_ms: int
    fault: Fault
    detail: str


class AnalysisSummary(BaseModel):
    """Each file counts once, or once for each of its tracks if it has a CUE sheet."""

    analyzed: int = 0  # in this run, with the damaged ones
    known: int = 0  # from earlier runs
    failed: int = 0  # in any run: they have no descriptors
    left: int = 0  # not reached, because the run was stopped
    faults: dict[Fault, int] = {}
    problems: list[Problem] = []
    seconds: float = 0


class AnalysisProgress(BaseModel):
    done: int
    total: int  # of this run
    seconds_left: float | None


def analyze(
    store: Store,
    *,
    workers: int | None = None,
    time_limit: float | None = None,
    retry: bool = False,
    watch: Callable[[AnalysisProgress], object] = lambda progress: None,
    stop: Event | None = None,
    ray: str | None = None,
) -> AnalysisSummary:
    """Analyse what has not been. It may be called from any thread.

    retry: also try the files that had a fault in an earlier run.
    watch: called at the start and after each track.
    stop: once it is set, the run ends after the next track, with its results kept.
    """
    if ray is not None and workers is not None:
        raise InputError("A cluster has its own workers. Give --ray or --workers, not both.")
    workers = cores() if workers is None else workers
    time_limit = TIME_LIMIT_SECONDS if time_limit is None else time_limit
    if not (1 <= workers <= 1024 and 0 < time_limit <= 86_400):
        raise InputError("Analysis takes 1 to 1,024 workers, and a time limit of up to a day.")
    servers, lock = ServerAudio(store), store.path.with_name("analysis.lock")
    with (
        _analysers(workers, time_limit, ray) as run_files,
        turn_at(lock, "analysing"),
        closing(Run(store, retry, servers.subjects())) as run,
    ):
        started, total = time.monotonic(), len(run.jobs)
        watch(AnalysisProgress(done=0, total=total, seconds_left=None))
        with closing(servers.run_jobs(list(run.jobs), run_files)) as results:
            for done, (job, analysis) in enumerate(results, 1):
                run.take(job, analysis)
                left = (time.monotonic() - started) / done * (total - done)
                watch(AnalysisProgress(done=done, total=total, seconds_left=left))
                if stop and stop.is_set():
                    break
    return run.summary()


@contextmanager
def _analysers(
    workers: int, time_limit: float, ray: str | None
) -> Iterator[Callable[[Iterable[Job]], Outcomes]]:
    if ray is None:
        yield partial(run_jobs, workers=workers, time_limit=time_limit)
    else:
        with connected(ray) as cluster:
            yield partial(hear_on, cluster, time_limit=time_limit)


def as_share(progress: Progress) -> Callable[[AnalysisProgress], None]:
    """A `watch` that reports to a plain `Progress`."""
    return lambda now: progress("Analysing audio", now.done / now.total if now.total else 1)


class Run:
    """What is to be done, and the saving of what has been."""

    def __init__(self, store: Store, retry: bool, served: list[Subject]) -> None:
        self._store = store
        self._started = self._saved_at = self._published_at = time.monotonic()
        # Mentions that name one file share its job. Each comes with the file's stamp.
        self.jobs: dict[Job, list[tuple[Subject, str]]] = defaultdict(list)
        self._outcomes: dict[Location, Analysis] = {}
        self._unsaved: dict[int, tuple[str, Analysis]] = {}
        self._analyzed: set[Location] = set()
        with store.transaction() as connection:
            subjects, on_servers = read_subjects(connection), read_heard_on_servers(connection)
        for subject in subjects + served:
            if not subject.earlier and subject.mention_id in on_servers:
                self._outcomes[subject.location] = on_servers[subject.mention_id]
            else:
                self._plan(subject, retry)
        self._known = self._published = sum(bool(it.digest) for it in self._outcomes.values())

    def take(self, job: Job, analysis: Analysis) -> None:
        for subject, stamp in self.jobs.pop(job):
            self._note(subject, stamp, analysis)
        now, heard = time.monotonic(), self._known + len(self._analyzed)
        due = (
            heard > PUBLISH_GROWTH * self._published and now > self._published_at + PUBLISH_SECONDS
        )
        if due:
            self._published, self._published_at = heard, now
        if due or now > self._saved_at + SAVE_SECONDS:
            self._save(published=due)

    def close(self) -> None:
        self._save(published=True)

    def summary(self) -> AnalysisSummary:
        problems = [
            Problem(path=place.path, start_ms=place.start_ms, fault=it.fault, detail=it.detail)
            for place, it in sorted(self._outcomes.items(), key=lambda item: item[0][:2])
            if it.fault
        ]
        heard = sum(bool(outcome.digest) for outcome in self._outcomes.values())
        return AnalysisSummary(
            analyzed=len(self._analyzed),
            known=heard - len(self._analyzed),
            failed=len(self._outcomes) - heard,
            left=len(self.jobs),
            faults=Counter(problem.fault for problem in problems),
            problems=problems,
            seconds=time.monotonic() - self._started,
        )

    def _plan(self, subject: Subject, retry: bool) -> None:
        earlier, stamp = subject.earlier, subject.fingerprint or _stamp(subject.location)
        if not earlier or earlier.fault in OUT_OF_REACH:
            job = Job(*subject.location)
        elif not stamp or (stamp == subject.stamp and not (retry and earlier.fault)):
            self._outcomes.setdefault(subject.location, earlier)
            return
        elif subject.fingerprint or earlier.fault:
            job = Job(*subject.location)
        else:
            # New tags change this stamp, so a worker looks whether the audio is still the same.
            job = Job(*subject.location, known=earlier.digest)
        self.jobs[job].append((subject, stamp))

    def _note(self, subject: Subject, stamp: str, analysis: Analysis) -> None:
        if analysis.fault in OUT_OF_REACH and subject.earlier and subject.earlier.digest:
            analysis = subject.earlier  # a file that is away keeps its descriptors
        elif analysis != subject.earlier or stamp != subject.stamp:
            self._unsaved[subject.mention_id] = stamp, analysis
        self._outcomes[subject.location] = analysis._replace(record=None)
        if analysis.record:
            self._analyzed.add(subject.location)

    def _save(self, *, published: bool) -> None:
        with self._store.transaction(write=True) as connection:
            write_analyses(connection, self._unsaved)
            if published:
                publish(connection)
        self._unsaved, self._saved_at = {}, time.monotonic()


def _stamp(location: Location) -> str:
    """For a file that no scan has seen; empty if it is out of reach. A move does not change it."""
    try:
        file = Path(location.path).stat()
    except (OSError, ValueError):
        return ""
    return f"{file.st_size} {file.st_mtime_ns} {location.start_ms} {location.end_ms}"
