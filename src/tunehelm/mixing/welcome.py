"""How welcome each track would be, from 0 to 1, judged from a session's latest tracks.

Two Gaussian processes read the same evidence. One goes by style, artist and lists. The other is
Wang's song model, a weight for each bin of each measure such as tempo, fitted by Bayes' rule.
The second counts for more the better it explains the evidence.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, best
from tunehelm.mixing.listener import summed_cells
from tunehelm.model.atlas import MEASURES, VARIANCE, Atlas
from tunehelm.model.descriptors import BINS

# The prior mean, and its rise with a track's fame.
USUAL_WELCOME, FAME_WELCOME = 0.37, 0.085
SHARED_VARIANCE, STYLE_NOISE = 0.07, 0.29
# The bins' weights are learned slowly, and a skip takes away less than a finish adds: most of a
# skipped track's bins are not to blame.
BINS_NOISE, SKIP_BLAME, LEAST_WEIGHT = 2.0, 0.3, 0.5
# To compare the two, each is scaled to the variance of real outcomes: its own part, a shared one.
STYLE_SCALES, BINS_SCALES, OUTCOME_NOISE = (0.25, 0.03), (0.5, 0.1), 0.15
# The log-odds that measures are what matters: at first, and for each unit of log-likelihood.
BINS_ODDS, ODDS_RATE = 1.0, 0.7
SEARCH_SHARE = 0.3


def _bin_covariance() -> Floats:
    """Near bins are liked alike, and the weights sum to zero. The last cell is for no value."""
    bins, centring = np.arange(BINS), np.eye(BINS) - 1 / BINS
    return np.pad(centring @ np.exp(-abs(bins[:, None] - bins)) @ centring, (0, 1)) / MEASURES


_BETWEEN_BINS = _bin_covariance()


class Impression(NamedTuple):
    track: int
    liking: float
    weight: float
    clock: float  # evidence fades by e in one unit


class Welcome:
    def __init__(self, atlas: Atlas, impressions: Sequence[Impression], clock: float) -> None:
        seen, likings, weights, clocks = map(np.array, zip(*impressions, strict=True))
        self._atlas, self._seen = atlas, seen
        apart, fading = np.exp(-abs(clocks[:, None] - clocks)), np.exp(clocks - clock)

        def factor(covariance: Floats, shared: float, noise: Floats) -> Floats:
            return np.linalg.cholesky((covariance + shared) * apart + np.diag(noise))

        by_style, bins = atlas.covariance(seen, seen), atlas.bins[seen, :MEASURES]
        surprises = likings - USUAL_WELCOME - FAME_WELCOME * atlas.fame[seen]
        whitening = np.linalg.inv(factor(by_style, SHARED_VARIANCE, STYLE_NOISE / weights))
        self._surprises = (whitening @ surprises).astype(np.float32)
        self._whitening = (whitening * fading).astype(np.float32)

        by_bins = _BETWEEN_BINS[bins[:, None], bins].sum(2)
        noise = np.diag(BINS_NOISE / np.maximum(weights, LEAST_WEIGHT))
        votes = np.linalg.solve(by_bins * apart + noise, likings - SKIP_BLAME * (1 - likings))
        # (MEASURES, BINS + 1)
        self.bin_weights = np.tensordot(votes * fading, _BETWEEN_BINS[bins], 1).astype(np.float32)

        def likelihood(covariance: Floats, scales: tuple[float, float], values: Floats) -> float:
            lower = factor(scales[0] * covariance, scales[1], OUTCOME_NOISE / weights)
            white = np.linalg.solve(lower, values)
            return float(-white @ white / 2 - np.log(lower.diagonal()).sum())

        lead = likelihood(by_bins, BINS_SCALES, likings - USUAL_WELCOME)
        lead -= likelihood(by_style, STYLE_SCALES, surprises)
        self.bins_share = float(1 + np.tanh((BINS_ODDS + ODDS_RATE * lead) / 2)) / 2

    def by_style(self, tracks: Ints) -> tuple[Floats, Floats]:
        """How far the evidence moves each track's welcome, and the deviation that is left."""
        covariance = self._atlas.covariance(self._seen, tracks)
        covariance += SHARED_VARIANCE
        shares = self._whitening @ covariance
        left = VARIANCE + SHARED_VARIANCE - np.einsum("ij,ij->j", shares, shares)
        return self._surprises @ shares, np.sqrt(np.maximum(left, 0))

    def by_measures(self, tracks: Ints) -> Floats:
        bins = self._atlas.bins.take(tracks, axis=0)[:, :MEASURES]
        return self.bins_share * summed_cells(self.bin_weights, bins)

    def best_by_measures(self, count: int) -> Ints:
        """From all over the catalogue, if measures matter enough to be worth the search."""
        atlas = self._atlas
        if self.bins_share < SEARCH_SHARE or not self.bin_weights.any():
            return atlas.landmarks[:0]
        return atlas.landmarks[best(summed_cells(self.bin_weights, atlas.probes.T), count)]
