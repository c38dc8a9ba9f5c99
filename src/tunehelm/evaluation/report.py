"""The results of an evaluation, as they are written to JSON."""

# Pydantic copies each default, so lists are safe as defaults.
# ruff: noqa: RUF012

from typing import Any

from tunehelm.evaluation.plan import Holdout, Plan
from tunehelm.mixing.schema import Schema


class Estimate(Schema):
    """A mean over cases and seeds, with its 95% bootstrap interval over playlists."""

    mean: float
    low: float | None = None
    high: float | None = None
    by_seed: list[float] = []

    @property
    def sign(self) -> int:
        """1 if the whole interval is above zero, -1 if it is below, and otherwise 0."""
        if self.low is None or self.high is None:
            return 0
        return (self.low > 0) - (self.high < 0)


# By section and measure. A measure that the data cannot give is left out.
Figures = dict[str, dict[str, Estimate]]


class Result(Schema):
    summary: str
    settings: dict[str, Any] = {}
    trials: int = 0  # spent on tuning
    train_seconds: float | None = None  # of one fit
    query_ms: float | None = None  # the median time to score the whole catalogue
    figures: Figures
    differences: dict[str, Figures] = {}  # this method minus the one named, case by case


class Sizes(Schema):
    tracks: int  # in each ranking
    trained_entries: int
    held_entries: int
    cases: int
    playlists: int  # that the cases come from, sessions included
    repeat_cases: int  # whose true track is in their history
    cold_cases: int  # whose true track is nowhere in the training part
    continuations: int


class Report(Schema):
    holdout: Holdout
    plan: Plan
    sizes: Sizes
    results: dict[str, Result]
    failures: dict[str, str] = {}  # why a method has no result
    notes: list[str] = []
