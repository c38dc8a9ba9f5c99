"""What a server has one of, however many processes answer its requests."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol

from prometheus_client import Metric

from tunehelm.library import Library
from tunehelm.mixing.remote import Remote, asked_by
from tunehelm.services.scrobbles import Receiver
from tunehelm.web.metrics import JobMetrics, by_worker
from tunehelm.web.timetable import Timetable
from tunehelm.web.worker import Worker


class Shared(Protocol):
    """A `Hub`, or a stand-in for the one in the parent process."""

    @property
    def worker(self) -> Worker: ...

    @property
    def receiver(self) -> Receiver: ...

    def exchange(self, number: int, own: list[Metric]) -> list[Metric]: ...


class Hub:
    """The jobs, the schedule, what scrobblers are playing, and every process's metrics."""

    def __init__(self, library: Library, method: str, refresh_minutes: float) -> None:
        self._metrics = JobMetrics()
        self.worker = Worker(library, method, self._metrics.ended)
        self.receiver = library.scrobble_receiver()
        self._timetable = Timetable(library, self.worker, refresh_minutes)
        self._remote = Remote(True, library.tokens.ever_given)
        self._reports: dict[int, list[Metric]] = {}
        self._reporting = threading.Lock()

    @contextmanager
    def running(self) -> Iterator[None]:
        self.worker.start()
        self._timetable.start()
        try:
            yield
        finally:
            self.worker.stop()
            self._timetable.stop()
            self.receiver.close()

    def report(self, number: int, own: list[Metric]) -> None:
        """Take the metrics of the server process with this number."""
        with self._reporting:
            self._reports[number] = own

    def exchange(self, number: int, own: list[Metric]) -> list[Metric]:
        """`report`, and give the whole server's."""
        self.report(number, own)
        with self._reporting:
            return [*by_worker(self._reports), *self._metrics.registry.collect()]

    def call(self, part: str, name: str, arguments: tuple[Any, ...]) -> Any:
        """A method of `worker` or `receiver`, for a request that another process has admitted."""
        with asked_by(self._remote):
            return getattr(getattr(self, part), name)(*arguments)
