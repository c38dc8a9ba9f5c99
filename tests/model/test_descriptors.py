"""Quantile bins, delta-medoids and song types."""

import numpy as np
import pytest

from tunehelm.model.descriptors import UNKNOWN, SongTypes, quantile_bins
from tunehelm.model.medoids import delta_medoids, distances


def medoids_on_a_line(values, delta):
    points = np.array(values, float)[:, None]
    return [values[row] for row in delta_medoids(distances(points, points), delta)]


def test_bins_are_cut_at_the_quantiles_of_the_reference_and_an_edge_goes_up():
    column = np.array([1, 2, 3, 4, 5, np.nan, 2.9, -50, 50])  # the quartiles are 2, 3 and 4
    bins = quantile_bins(np.stack([column, column * np.nan], 1), np.arange(6), count=4)
    assert bins[:, 0].tolist() == [0, 1, 2, 3, 3, UNKNOWN, 1, 0, 3]
    assert (bins[:, 1] == UNKNOWN).all()


@pytest.mark.parametrize(
    ("values", "delta", "medoids"),
    [
        # The first pass picks 0 and 10. The first moves to its centre, and the second wins a tie.
        ([0, 1, 2, 10, 11], 2, [1, 10]),
        # 0 has the least total distance, but 4 is too far from it.
        ([2, 0, 0, 0, 4], 2, [2]),
        ([0, 1, 2, 10, 11], 100, [2]),
        ([3, 3, 7, 5, 7], 0, [3, 7, 5]),
    ],
)
def test_delta_medoids_by_hand(values, delta, medoids):
    assert medoids_on_a_line(values, delta) == medoids


@pytest.mark.parametrize("delta", [2, 4, 8])
def test_every_point_is_within_delta_of_one_of_few_medoids(delta):
    points = np.random.default_rng(delta).integers(10, size=(300, 3)).astype(float)
    medoids = delta_medoids(distances(points, points), delta)
    assert np.linalg.norm(points[:, None] - points[medoids], axis=2).min(1).max() <= delta
    assert len(medoids) < 200 / delta


def test_no_song_type_spans_two_distant_groups():
    rng = np.random.default_rng(0)
    high = np.arange(4000) % 2
    bins = (rng.integers(3, size=(4000, 6)) + 7 * high[:, None]).astype(np.int8)
    types = SongTypes.of(bins, np.arange(4000), rng)
    assert ((types.medoids[types.of_track, 0] > 5) == high).all()
