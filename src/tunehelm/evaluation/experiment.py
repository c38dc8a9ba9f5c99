"""Run several entrants on one split, and say how far apart they are."""

from collections import Counter
from collections.abc import Iterable
from functools import partial

import numpy as np

from tunehelm.catalog.arrays import Floats
from tunehelm.errors import InputError, MissingDataError
from tunehelm.evaluation.continuations import draw_openings
from tunehelm.evaluation.entrants import Entrant
from tunehelm.evaluation.next_track import Measures
from tunehelm.evaluation.plan import Plan
from tunehelm.evaluation.predictions import Predictions
from tunehelm.evaluation.report import Estimate, Figures, Report, Result, Sizes
from tunehelm.evaluation.runs import Run
from tunehelm.evaluation.split import Split
from tunehelm.evaluation.sweep import sweep_here, sweep_on
from tunehelm.measures.intervals import Bootstrap
from tunehelm.measures.metrics import known_mean
from tunehelm.methods import METHODS
from tunehelm.mixing.method import Method
from tunehelm.progress import Progress, silent

Candidate = str | type[Method] | Method | Entrant | Predictions

FEW_PLAYLISTS = 20


def evaluate(
    split: Split,
    methods: Iterable[Candidate] | None = None,
    plan: Plan | None = None,
    progress: Progress = silent,
    *,
    ray: str | None = None,
) -> Report:
    """Measure `methods`, or every built-in one. One that cannot run is listed in `failures`.

    ray: the address of a cluster, which then runs the methods and their seeds side by side.
    """
    plan = plan or Plan()
    entrants = _entrants(METHODS if methods is None else methods, plan)
    # Outside predictions go first, so that a bad file is refused before any fit.
    runs = {
        name: _outside(entrant, split, plan)
        for name, entrant in entrants.items()
        if isinstance(entrant, Predictions)
    }
    own = {name: entrant for name, entrant in entrants.items() if isinstance(entrant, Entrant)}
    sweep = sweep_here if ray is None else partial(sweep_on, ray)
    outcomes = sweep(split, plan, own, progress)
    runs |= {name: it for name, it in outcomes.items() if isinstance(it, Run)}
    failures = {name: it for name, it in outcomes.items() if isinstance(it, str)}
    if not runs:
        causes = "".join(f"\n{name}: {cause}" for name, cause in failures.items())
        raise MissingDataError(f"No method could be evaluated.{causes}")
    runs = {name: runs[name] for name in entrants if name in runs}
    sizes = _sizes(split, plan, len(draw_openings(split, plan)))
    return Report(
        holdout=split.holdout,
        plan=plan,
        sizes=sizes,
        results=_results(runs, _Estimator(split, sizes.continuations), plan),
        failures=failures,
        notes=_notes(split, sizes) + [note for run in runs.values() for note in run.notes],
    )


def _entrants(methods: Iterable[Candidate], plan: Plan) -> dict[str, Entrant | Predictions]:
    entrants = [one if isinstance(one, Entrant | Predictions) else Entrant(one) for one in methods]
    for entrant in entrants:
        if isinstance(entrant, Entrant):
            entrant.check()
    names = Counter(entrant.name for entrant in entrants)
    for name, count in names.items():
        if count > 1:
            raise InputError(f"{name} is named {count} times. Name it once, or label each.")
    for name in plan.against:
        if name not in names:
            raise InputError(
                f"{name} is not in this evaluation. Compare against one of: {', '.join(names)}."
            )
    return {entrant.name: entrant for entrant in entrants}


def _outside(predictions: Predictions, split: Split, plan: Plan) -> Run:
    measures, notes = predictions.measure(split, plan)
    return Run([measures], {"summary": "Outside predictions."}, notes)


class _Estimator:
    def __init__(self, split: Split, continuations: int) -> None:
        rng = np.random.default_rng(split.holdout.seed)
        cases, lists = Bootstrap(split.groups, rng), Bootstrap(np.arange(continuations), rng)
        self._bootstraps = {"continuation": lists, "mix": lists}
        self._bootstraps |= dict.fromkeys(("repeats", "no_repeats", "sampled"), cases)

    def figures(self, measures: list[Measures], minus: list[Measures] | None = None) -> Figures:
        """Estimate each measure, or its paired difference from `minus`, over the seeds."""
        figures: Figures = {}
        for section, named in measures[0].items():
            if minus and section not in minus[0]:
                continue
            for name in named:
                values = np.array([seed[section][name] for seed in measures], float)
                if minus:
                    values = values - [seed[section][name] for seed in minus]
                if estimate := self._estimate(values, self._bootstraps[section]):
                    figures.setdefault(section, {})[name] = estimate
        return figures

    def _estimate(self, values: Floats, bootstrap: Bootstrap) -> Estimate | None:
        """values: (seeds, cases), or (seeds,) for a measure of all the cases together."""
        by_case = values.mean(axis=0)
        if np.isnan(by_case).all():
            return None
        interval = bootstrap.interval(by_case) if values.ndim == 2 else None
        low, high = interval or (None, None)
        by_seed = [known_mean(seed) for seed in values.reshape(len(values), -1)]
        return Estimate(mean=known_mean(by_case.reshape(-1)), low=low, high=high, by_seed=by_seed)


def _results(runs: dict[str, Run], estimator: _Estimator, plan: Plan) -> dict[str, Result]:
    against = [name for name in plan.against or list(runs)[:1] if name in runs]
    return {
        name: Result(
            **run.about,
            figures=estimator.figures(run.measures),
            differences={
                other: estimator.figures(run.measures, minus=runs[other].measures)
                for other in against
                if other != name
            },
        )
        for name, run in runs.items()
    }


def _sizes(split: Split, plan: Plan, continuations: int) -> Sizes:
    pairs = zip(split.targets, split.contexts(plan.history), strict=True)
    return Sizes(
        tracks=len(split.data.catalog.known),
        trained_entries=int((~split.held).sum()),
        held_entries=int(split.held.sum()),
        cases=len(split.cases),
        playlists=len(np.unique(split.groups)),
        repeat_cases=sum(target in context.history for target, context in pairs),
        cold_cases=int((split.train.occurrences[split.targets] == 0).sum()),
        continuations=continuations,
    )


def _notes(split: Split, sizes: Sizes) -> list[str]:
    sequences, notes = split.data.sequences, []
    if sizes.playlists < FEW_PLAYLISTS:
        notes.append(
            f"The cases come from only {sizes.playlists} of the playlists and sessions, "
            "so the intervals are rough."
        )
    if not sequences.ordered[split.groups].all():
        notes.append(
            "Some lists have no meaningful order. There, the next track is the next one stored, "
            "and the continuations say more."
        )
    if dropped := len(split.data.play_counts.plays) - len(split.train.play_counts.plays):
        notes.append(
            f"{dropped:,} play counts were left out of training, since they have no dates and may "
            "include held-out listens."
        )
    if split.holdout.by == "time" and np.isnan(sequences.times).any():
        notes.append("Playlists have no dates, so all of them are in the training part.")
    return notes
