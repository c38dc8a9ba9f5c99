"""Bootstrap intervals that draw whole playlists, since one playlist's cases are alike."""

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints

DRAWS = 1000
CONFIDENCE = 0.95


class Bootstrap:
    """One set of draws, which serves every measure over the same cases."""

    def __init__(self, groups: Ints, rng: np.random.Generator) -> None:
        distinct, self._group_of = np.unique(groups, return_inverse=True)
        count = len(distinct)
        self._copies = np.empty((DRAWS, count), np.float32)
        for copies in self._copies:
            copies[:] = np.bincount(rng.choice(count, count), minlength=count)

    def interval(self, values: Floats) -> tuple[float, float] | None:
        """Bounds on the mean of the values that are not NaN. One group alone gives none."""
        known = ~np.isnan(values)
        sizes = np.bincount(self._group_of, known)
        if np.count_nonzero(sizes) < 2:
            return None
        centre = values[known].mean()  # so that 32 bits are enough for values such as years
        sums = np.bincount(self._group_of, np.where(known, values - centre, 0))
        totals, counts = (self._copies @ np.stack([sums, sizes], axis=1, dtype=np.float32)).T
        means = totals[counts > 0] / counts[counts > 0]
        low, high = np.quantile(means, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
        return centre + float(low), centre + float(high)
