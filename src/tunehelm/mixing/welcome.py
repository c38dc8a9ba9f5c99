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
SHARED_VARIANCE = 0.07
# For each process: the scale of its covariance, the variance that all tracks share, and the noise.
_PROCESSES = np.array(
    [
        [1.0, SHARED_VARIANCE, 0.29],  # style
        [1.0, 0.0, 2.0],  # bins, whose weights are learned slowly
        [0.25, 0.03, 0.15],  # style and bins at the variance of real outcomes, to compare them
        [0.5, 0.1, 0.15],
    ]
)
# A skip takes away less than a finish adds, since most of the track's bins are not to blame.
SKIP_BLAME = 0.3
# The log-odds that measures are what matters: at first, and for each unit of log-likelihood.
BINS_ODDS, ODDS_RATE = 1.0, 0.7
SEARCH_SHARE = 0.3


def _bin_terms() -> Floats:
    """Rows whose dot products are the covariance of two bins, with a last one for no value.

    Near bins are liked alike, and a measure's weights sum to zero.
    """
    bins = np.arange(BINS)
    terms = np.linalg.cholesky(np.exp(-abs(bins[:, None] - bins)) / MEASURES)
    return np.vstack([terms - terms.mean(0), np.zeros(BINS)], dtype=np.float32)


_BIN_TERMS = _bin_terms()


class Impression(NamedTuple):
    track: int
    liking: float
    weight: float
    clock: float  # evidence fades by e in one unit


class Welcome:
    def __init__(self, atlas: Atlas, impressions: Sequence[Impression], clock: float) -> None:
        seen, likings, weights, clocks = map(np.array, zip(*impressions, strict=True))
        self._atlas, self._seen = atlas, seen
        terms = _BIN_TERMS[atlas.bins[seen, :MEASURES]].reshape(len(seen), -1)
        by_style, by_bins = atlas.covariance(seen, seen), terms @ terms.T
        surprises = likings - USUAL_WELCOME - FAME_WELCOME * atlas.fame[seen]
        votes = likings - SKIP_BLAME * (1 - likings)
        # Each process as it predicts, and then each as it is compared: all four in one solve.
        scales, shared, noises = _PROCESSES.T[:, :, None, None]
        covariances = scales * [by_style, by_bins, by_style, by_bins] + shared
        covariances *= np.exp(-abs(clocks[:, None] - clocks))
        whitening = np.linalg.inv(np.linalg.cholesky(covariances + noises * np.diag(1 / weights)))
        targets = np.array([surprises, votes, surprises, likings - USUAL_WELCOME])
        white = (whitening @ targets[:, :, None])[:, :, 0].astype(np.float32)
        faded = (whitening[:2] * np.exp(clocks - clock)).astype(np.float32)
        self._surprises, self._whitening = white[0], faded[0]
        self._bin_weights = (white[1] @ faded[1] @ terms).reshape(MEASURES, -1) @ _BIN_TERMS.T
        likelihoods = (np.log(whitening.diagonal(0, 1, 2)) - white**2 / 2).sum(1)
        odds = BINS_ODDS + ODDS_RATE * (likelihoods[3] - likelihoods[2])
        self._bins_share = float(1 + np.tanh(odds / 2)) / 2

    def by_style(self, tracks: Ints) -> tuple[Floats, Floats]:
        """How far the evidence moves each track's welcome, and the deviation that is left."""
        covariance = self._atlas.covariance(self._seen, tracks)
        covariance += SHARED_VARIANCE
        shares = self._whitening @ covariance
        left = VARIANCE + SHARED_VARIANCE - np.einsum("ij,ij->j", shares, shares)
        return self._surprises @ shares, np.sqrt(np.maximum(left, 0))

    def by_measures(self, tracks: Ints) -> Floats:
        bins = self._atlas.bins.take(tracks, axis=0)[:, :MEASURES]
        return self._bins_share * summed_cells(self._bin_weights, bins)

    def best_by_measures(self, count: int) -> Ints:
        """From all over the catalogue, if measures matter enough to be worth the search."""
        atlas = self._atlas
        if self._bins_share < SEARCH_SHARE or not self._bin_weights.any():
            return atlas.landmarks[:0]
        return atlas.landmarks[best(summed_cells(self._bin_weights, atlas.probes.T), count)]
