"""What Prometheus reads. Every label comes from a fixed set, and none names a listener."""

from http import HTTPMethod

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector

_SECONDS = (0.0025, 0.005, 0.01, 0.03, 0.1, 0.25, 1, 5, 30)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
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
        self.jobs = Counter(
            "tunehelm_jobs", "Background jobs that ended.", ["kind", "state"], registry=registry
        )

    def answered(self, method: str, route: str, status: int, seconds: float) -> None:
        """`route` is a template such as /v1/radio/{id}, never the path that was asked for."""
        self._requests.labels(
            method if method in HTTPMethod.__members__ else "other", route, status
        ).inc()
        self._seconds.labels(route).observe(seconds)
