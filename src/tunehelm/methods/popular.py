"""The same chart for everyone."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.errors import MissingDataError
from tunehelm.methods.voting import popularity_prior
from tunehelm.mixing.method import Context, Fitting, Method


@dataclass(frozen=True)
class Popular(Method):
    """The tracks that were listed or played most, whatever the history."""

    log_shares: Floats

    @classmethod
    def fit(cls, data: Dataset, fitting: Fitting) -> Self:
        if not data.occurrences.any() and np.isnan(data.catalog.number("popularity")).all():
            raise MissingDataError(
                "There is nothing to tell what is popular. Import playlists, listens, play counts "
                "or tracks with a popularity column."
            )
        return cls(data, np.log(popularity_prior(data)))

    def scores(self, state: Context, allowed: Ints) -> Floats:
        return self.log_shares[allowed]

    def reason(self, state: Context, track: int) -> str | None:
        count = round(float(self.data.occurrences[track]))
        if not count:
            return None
        return "listed or played once" if count == 1 else f"listed or played {count:,} times"
