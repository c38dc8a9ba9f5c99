"""Tune, fit and measure one entrant."""

import inspect
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from tunehelm.errors import InputError, MissingDataError
from tunehelm.evaluation.continuations import Continuations
from tunehelm.evaluation.entrants import Entrant
from tunehelm.evaluation.next_track import Measures, rank_cases
from tunehelm.evaluation.plan import Plan
from tunehelm.evaluation.split import Split
from tunehelm.evaluation.tuning import Settings, climb
from tunehelm.measures.metrics import known_mean
from tunehelm.mixing.method import Fitting, Method
from tunehelm.progress import Progress


class Tuned(NamedTuple):
    settings: Settings
    trials: int


class Measured(NamedTuple):
    """One fit."""

    measures: Measures
    train_seconds: float
    query_seconds: float
    notes: list[str]


@dataclass(frozen=True)
class Run:
    """An entrant's measures under each seed."""

    measures: list[Measures]
    about: dict[str, Any]  # the fields of its `Result` besides the figures
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, entrant: Entrant, tuned: Tuned, fits: list[Measured]) -> Self:
        kind, fitted = entrant.kind(), isinstance(entrant.method, Method)
        about = {
            "summary": inspect.cleandoc(kind.__doc__ or "").partition("\n")[0],
            "settings": {} if fitted else kind.chosen(Fitting(settings=tuned.settings)),
            "trials": tuned.trials,
            "train_seconds": None if fitted else np.mean([fit.train_seconds for fit in fits]),
            "query_ms": 1000 * np.mean([fit.query_seconds for fit in fits]),
        }
        notes = [f"{entrant.name}: {note}" for note in fits[-1].notes]
        return cls([fit.measures for fit in fits], about, notes)


class Runner:
    """Puts every entrant through the same cases."""

    def __init__(self, split: Split, plan: Plan, progress: Progress) -> None:
        self._split, self._plan, self._progress = split, plan, progress
        self._continuations = Continuations(split, plan)

    def tune(self, entrant: Entrant) -> Tuned:
        """Settings that were given stay as they are, and the search is over the rest."""
        given, kind, budget = entrant.settings, entrant.kind(), self._plan.tune
        fixed = {*given, *kind.untuned}
        grid = {name: values for name, values in kind.settings.items() if name not in fixed}
        has_choice = any(len(values) > 1 for values in grid.values())
        if isinstance(entrant.method, Method) or not (budget and has_choice):
            return Tuned(given, 0)
        found, trials = climb(
            grid, budget, lambda settings: self._validation._score(entrant, given | settings)
        )
        return Tuned(given | found, trials)

    def measure(self, entrant: Entrant, settings: Settings, seed: int) -> Measured:
        began = time.perf_counter()
        method = self._fit(entrant, settings, seed)
        train_seconds = time.perf_counter() - began
        ranked, query_seconds = rank_cases(
            method, self._split, self._plan, self._stage(entrant, "ranking")
        )
        continued = self._continuations.measure(method, seed, self._stage(entrant, "mixing"))
        return Measured(ranked | continued, train_seconds, query_seconds, method.notes())

    def _stage(self, entrant: Entrant, stage: str) -> Callable[[float], None]:
        return lambda done: self._progress(f"{entrant.name}: {stage}", done)

    def _fit(self, entrant: Entrant, settings: Settings, seed: int) -> Method:
        if isinstance(entrant.method, Method):
            if entrant.method.data is not self._split.train:
                raise InputError("It may have seen the test part. Fit it on `split.train`.")
            return entrant.method

        def progress(stage: str, done: float) -> None:
            self._stage(entrant, stage)(done)

        return entrant.kind().fit(self._split.train, Fitting(seed, progress, settings))

    @cached_property
    def _validation(self) -> "Runner":
        """A runner over the training part alone, split as the whole was."""
        try:
            split = Split.of(self._split.train, **self._split.holdout.model_dump())
        except MissingDataError as error:
            raise MissingDataError(f"It cannot be tuned on the training part. {error}") from error
        plan = self._plan.model_copy(update={"cutoffs": (10,), "sampled": False})
        return Runner(split, plan, self._progress)

    def _score(self, entrant: Entrant, settings: Settings) -> float:
        plan, done = self._plan, self._stage(entrant, "tuning")
        method = self._fit(entrant, settings, plan.seeds[0])
        if plan.tune_for != "mix":
            ranked, _ = rank_cases(method, self._split, plan, done)
            return known_mean(ranked[plan.tune_for]["ndcg@10"])
        if not self._continuations.openings:
            raise MissingDataError("It cannot be tuned for mixes with no lists to continue.")
        return known_mean(self._continuations.measure(method, plan.seeds[0], done)["mix"]["recall"])
