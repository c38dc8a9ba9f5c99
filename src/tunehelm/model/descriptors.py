"""Tracks as Wang 2020 codes them: a quantile bin for each descriptor, and a song type."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.model.medoids import delta_medoids, distances, nearest

BINS = 10
TRACKS_PER_BIN = 10
UNKNOWN = -1  # the bin of a missing value
# Delta is this quantile of the distances between songs, as in DJ-MC.
DELTA_QUANTILE = 0.1
# Clustering is quadratic, so it sees a sample. Every other track joins its nearest medoid.
CLUSTERED = 1500


def quantile_bins(values: Floats, reference: Ints, count: int = BINS) -> Ints:
    """Cut each column at the quantiles of its `reference` rows. A value on an edge goes up.

    values: (tracks, descriptors), with NaN where unknown.
    """
    bins = np.full(values.shape, UNKNOWN, np.int8)
    for binned, column in zip(bins.T, values.T, strict=True):
        known, sample = np.isfinite(column), column[reference]
        if len(sample := sample[np.isfinite(sample)]):
            edges = np.quantile(sample, np.arange(1, count) / count)
            binned[known] = np.searchsorted(edges, column[known], "right")
    return bins


def bins_of(values: Floats, reference: Ints) -> Ints:
    """Ten bins, or fewer where they would be nearly empty.

    With a track or two in each, hardly any track shares a bin with the history. All the others
    would then rank below the tracks with no descriptors, which are neutral.
    """
    described = int(np.isfinite(values[reference]).any(1).sum())
    return quantile_bins(values, reference, min(max(described // TRACKS_PER_BIN, 2), BINS))


@dataclass(frozen=True)
class SongTypes:
    medoids: Ints  # (types, descriptors) bins
    of_track: Ints

    @classmethod
    def of(cls, bins: Ints, reference: Ints, rng: np.random.Generator) -> Self:
        """Cluster the `reference` rows by the distance between their bin numbers.

        Latent factors have long tails, so on their own scale most types would be single outliers.
        """
        points = np.where(bins == UNKNOWN, np.float32((BINS - 1) / 2), bins.astype(np.float32))
        described = reference[(bins[reference] != UNKNOWN).any(1)]
        sample = rng.permutation(described if len(described) else len(bins))[:CLUSTERED]
        apart = distances(points[sample], points[sample])
        delta = np.quantile(apart[apart > 0], DELTA_QUANTILE) if apart.any() else 0
        medoids = sample[delta_medoids(apart, float(delta))]
        return cls(bins[medoids], nearest(points, points[medoids]).astype(np.int32))
