"""Fit the first stage's shares and the ranker, on entries that the counts have not seen.

On entries that they had seen, the ranker would learn to trust leaked counts.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tunehelm.catalog.arrays import Bools, Floats
from tunehelm.catalog.dataset import Dataset
from tunehelm.model.small_arrays import for_small_arrays
from tunehelm.model.taste import PRIOR_SHARES, Taste
from tunehelm.progress import Progress
from tunehelm.training.cases import Case, fit_shares, hold_contests, walk
from tunehelm.training.folds import Fold, cases_in
from tunehelm.training.jax_support import has_jax
from tunehelm.training.stand_ins import StandIns

SHARE_CASES = 1000


def fit_judges(
    data: Dataset,
    folds: Sequence[Fold],
    tastes: Sequence[Taste],
    rng: np.random.Generator,
    progress: Progress,
) -> tuple[dict[str, float], dict[str, Floats] | None]:
    """The shares, and the ranker's weights. tastes: for each fold, one that has not seen it."""
    count = cases_in(folds)
    stand_ins = StandIns.of(data, count, rng)

    def cases(step: int, shares: dict[str, float]) -> Iterator[Case]:
        for fold, taste in zip(folds, tastes, strict=True):
            yield from walk(replace(taste, shares=shares), data.sequences, fold.cases[::step])

    with for_small_arrays():
        shares = fit_shares(cases(-(-count // SHARE_CASES), PRIOR_SHARES), stand_ins)
        if not has_jax():
            return shares, None
        contests = hold_contests(cases(1, shares), count, stand_ins, rng, progress)
    from tunehelm.training.ranker import fit_ranker

    return shares, fit_ranker(contests, _checked(count), rng, progress)


def _checked(cases: int) -> Bools:
    """A tenth of the cases, in five runs, so that few sequences lie on both sides."""
    return np.arange(cases) * 50 // cases % 10 == 9
