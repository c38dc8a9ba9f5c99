"""Tune, fit and measure one entrant."""

import inspect
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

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


@dataclass(frozen=True)
class Run:
    """An entrant's measures under each seed."""

    measures: list[Measures]
    about: dict[str, Any]  # the fields of its `Result` besides the figures
    notes: list[str] = field(default_factory=list)


class Runner:
    """Puts every entrant through the same cases."""

    def __init__(self, split: Split, plan: Plan, progress: Progress) -> None:
        self._split, self._plan, self._progress = split, plan, progress
        self.continuations = Continuations(split, plan)

    def run(self, entrant: Entrant) -> Run:
        kind, fitted = entrant.kind(), isinstance(entrant.method, Method)
        settings, trials = (entrant.settings, 0) if fitted else self._tuned(entrant)
        measures, train_seconds, query_seconds = [], [], []
        for seed in self._plan.seeds:
            began = time.perf_counter()
            method = self._fit(entrant, settings, seed)
            train_seconds.append(time.perf_counter() - began)
            ranked, seconds = rank_cases(
                method, self._split, self._plan, self._stage(entrant, "ranking")
            )
            query_seconds.append(seconds)
            continued = self.continuations.measure(method, seed, self._stage(entrant, "mixing"))
            measures.append(ranked | continued)
        about = {
            "summary": inspect.cleandoc(kind.__doc__ or "").partition("\n")[0],
            "settings": {} if fitted else kind.chosen(Fitting(settings=settings)),
            "trials": trials,
            "train_seconds": None if fitted else np.mean(train_seconds),
            "query_ms": 1000 * np.mean(query_seconds),
        }
        return Run(measures, about, [f"{entrant.name}: {note}" for note in method.notes()])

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

    def _tuned(self, entrant: Entrant) -> tuple[Settings, int]:
        """Settings that were given stay as they are, and the search is over the rest."""
        given, plan = entrant.settings, self._plan
        kind = entrant.kind()
        fixed = {*given, *kind.untuned}
        grid = {name: values for name, values in kind.settings.items() if name not in fixed}
        if not plan.tune or all(len(values) < 2 for values in grid.values()):
            return given, 0
        found, trials = climb(
            grid, plan.tune, lambda settings: self._validation._score(entrant, given | settings)
        )
        return given | found, trials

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
        if not self.continuations.openings:
            raise MissingDataError("It cannot be tuned for mixes with no lists to continue.")
        return known_mean(self.continuations.measure(method, plan.seeds[0], done)["mix"]["recall"])
