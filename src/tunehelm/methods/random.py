"""Chance, as the floor under every comparison."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.mixing.method import Context, Fitting, Method


@dataclass(frozen=True)
class Random(Method):
    """Every track is as likely as any other."""

    seed: int

    @classmethod
    def fit(cls, data: Dataset, fitting: Fitting) -> Self:
        return cls(data, fitting.seed)

    def scores(self, state: Context, allowed: Ints) -> Floats:
        # With equal scores, a plain ranking would always list the same tracks.
        rng = np.random.default_rng([self.seed, len(state.history), int(state.history.sum())])
        return 1e-6 * rng.random(len(self.data.catalog))[allowed]

    def reason(self, state: Context, track: int) -> str:
        return "picked at random"
