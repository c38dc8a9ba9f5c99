"""Fit the first stage's shares and the ranker, on entries that the counts have not seen.

On entries that they had seen, the ranker would learn to trust leaked counts.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tunehelm.catalog.arrays import Bools, Floats, Ints
from tunehelm.catalog.dataset import Sequences
from tunehelm.model.taste import PRIOR_SHARES, Taste
from tunehelm.progress import Progress
from tunehelm.training.cases import Case, fit_shares, hold_contests, walk
from tunehelm.training.ranker import fit_ranker

SHARE_CASES = 1000


class Fold(NamedTuple):
    taste: Taste
    entries: Ints  # to predict, in rising order; `taste` has not seen them


def fit_judges(
    folds: Sequence[Fold], sequences: Sequences, rng: np.random.Generator, progress: Progress
) -> tuple[dict[str, float], dict[str, Floats]]:
    """The shares, and the ranker's weights."""
    everything = np.arange(len(folds[0].taste.data.catalog))
    count = sum(len(fold.entries) for fold in folds)

    def cases(step: int, shares: dict[str, float]) -> Iterator[Case]:
        for taste, entries in folds:
            yield from walk(replace(taste, shares=shares), sequences, entries[::step])

    shares = fit_shares(cases(-(-count // SHARE_CASES), PRIOR_SHARES), everything)
    contests = hold_contests(cases(1, shares), count, everything, rng, progress)
    return shares, fit_ranker(contests, _checked(count), rng, progress)


def _checked(cases: int) -> Bools:
    """A tenth of the cases, in five runs, so that few sequences lie on both sides."""
    return np.arange(cases) * 50 // cases % 10 == 9
