"""A first-order Markov chain."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.mixing.method import Context, Fitting, Method
from tunehelm.model.pairs import Pairs, count_followers


@dataclass(frozen=True)
class Markov(Method):
    """What followed the last track, smoothed with popularity."""

    transitions: Pairs

    @classmethod
    def fit(cls, data: Dataset, fitting: Fitting) -> Self:
        sequences = data.sequences
        counts = count_followers(sequences, sequences.tracks.values, len(data.catalog), [1])
        return cls(data, Pairs.of(counts))

    def scores(self, state: Context, allowed: Ints) -> Floats:
        last = state.history[-1:]
        counts = self.transitions.total(last, np.ones(len(last)), len(self.data.catalog))
        popularity = self.data.occurrences + 1
        return np.log(counts[allowed] + popularity[allowed] / popularity.sum())
