"""Ratings on whatever scale a table uses."""

import numpy as np

from tunehelm.catalog.arrays import Floats
from tunehelm.catalog.batch import Report

# The worst and best of each: stars, marks out of ten, iTunes' scale, and ID3's.
_SCALES = [(1, 5), (1, 10), (20, 100), (1, 255)]


def scaled_ratings(ratings: Floats, header: str, report: Report) -> Floats:
    """From -1 to 1, on the smallest usual scale that holds them all. NaN is no rating."""
    if header.lower() == "liking":  # tunehelm's own scale, which the values could not show
        return np.clip(ratings, -1, 1)
    given = ratings[~np.isnan(ratings)]
    if not given.any():
        return np.full(len(ratings), np.nan)
    highest = float(np.abs(given).max())
    if given.min() < 0:
        worst, best = -max(highest, 1), max(highest, 1)
    elif highest <= 1 and "star" not in header.lower():
        worst, best = 0, 1
    else:
        worst, best = next((scale for scale in _SCALES if highest <= scale[1]), (1, highest))
        ratings = np.where(ratings == 0, np.nan, ratings)  # players write 0 for "not rated"
    report.notes.append(f"{header!r} was read as running from {worst:g} (worst) to {best:g}.")
    return np.clip(2 * (ratings - worst) / (best - worst) - 1, -1, 1)
