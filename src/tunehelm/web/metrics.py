"""What Prometheus reads. Every label comes from a fixed set, and none names a listener."""

from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPMethod

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Histogram,
    Metric,
    ProcessCollector,
    generate_latest,
)

from tunehelm.web.worker import Job

ALONE = -1  # the number of a process that is the whole server
_SECONDS = (0.0025, 0.005, 0.01, 0.03, 0.1, 0.25, 1, 5, 30)


class Metrics:
    """Of one server process."""

    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._requests = Counter(
            "tunehelm_requests",
            "Requests that were answered.",
            ["method", "route", "status"],
            registry=registry,
        )
        self._seconds = Histogram(
            "tunehelm_request_seconds",
            "Time until a reply starts.",
            ["route"],
            buckets=_SECONDS,
            registry=registry,
        )
        self.feedback = Counter(
            "tunehelm_feedback", "Feedback calls, retries included.", ["outcome"], registry=registry
        )

    def collect(self) -> list[Metric]:
        return list(self._registry.collect())

    def answered(self, method: str, route: str, status: int, seconds: float) -> None:
        """`route` is a template such as /v1/radio/{id}, never the path that was asked for."""
        self._requests.labels(
            method if method in HTTPMethod.__members__ else "other", route, status
        ).inc()
        self._seconds.labels(route).observe(seconds)


class JobMetrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        self._jobs = Counter(
            "tunehelm_jobs",
            "Background jobs that ended.",
            ["kind", "state"],
            registry=self.registry,
        )

    def ended(self, job: Job) -> None:
        self._jobs.labels(job.kind, job.state).inc()


def by_worker(reports: Mapping[int, list[Metric]]) -> list[Metric]:
    """Several processes' samples are labelled, not summed: a sum would fall when one restarts."""
    if set(reports) == {ALONE}:
        return reports[ALONE]
    joined: dict[str, Metric] = {}
    for number, metrics in sorted(reports.items()):
        for it in metrics:
            family = joined.setdefault(it.name, Metric(it.name, it.documentation, it.type))
            for sample in it.samples:
                family.add_sample(
                    sample.name, sample.labels | {"worker": str(number)}, sample.value
                )
    return list(joined.values())


def as_text(metrics: list[Metric]) -> bytes:
    return generate_latest(_Collected(metrics))


@dataclass
class _Collected:
    metrics: list[Metric]

    def collect(self) -> list[Metric]:
        return self.metrics
