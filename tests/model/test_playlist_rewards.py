import numpy as np
import pytest
from toys import dataset, track

from tunehelm.model.playlist_rewards import PlaylistRewards, combined
from tunehelm.model.rewards import empirical_cdf

# Standardised, the four sounds are the corners (1, 1), (1, -1), (-1, -1) and (-1, 1).
TRACKS = [
    track("a", energy=0.9, tempo=140.0, popularity=80.0, year=1980.0),
    track("b", energy=0.9, tempo=100.0, popularity=40.0, year=2020.0),
    track("c", energy=0.1, tempo=100.0, popularity=20.0, year=2010.0),
    track("d", energy=0.1, tempo=140.0, popularity=10.0),
]
FEATURES = np.array([[3.0, 0], [3, 8], [0, 4], [-3, 0]])
A, B, C, D = range(4)


@pytest.fixture
def raw():
    """The rewards of the playlists (a, b) and (c, d), after a."""
    rewards = PlaylistRewards.of(dataset(TRACKS), FEATURES)
    found = rewards.raw(np.array([[[A, B], [C, D]]]), np.array([A]), np.array([[C]]))
    return {name: values[0] for name, values in found.items()}


def test_prediction_is_the_cosine_of_the_mean_vectors():
    rewards = PlaylistRewards.of(dataset(TRACKS), FEATURES)
    playlists, truth = np.array([[[A, B], [C, D]]] * 2), np.array([[C, -1], [C, D]])
    found = rewards.raw(playlists, np.array([A, A]), truth)["taste"]
    # The playlists point along (3, 4) and (-3, 4), and the truths along (0, 1) and (-3, 4).
    np.testing.assert_allclose(found, [[4 / 5, 4 / 5], [7 / 25, 1]])


def test_acoustic_similarity_starts_from_the_last_track_heard(raw):
    np.testing.assert_allclose(raw["smooth"], [(1 + 0) / 2, (-1 + 0) / 2], atol=1e-6)


def test_popularity_is_over_the_highest(raw):
    np.testing.assert_allclose(raw["popular"], [60 / 80, 15 / 80])


def test_novelty_runs_from_the_oldest_to_the_newest_and_no_year_is_the_median(raw):
    np.testing.assert_allclose(raw["recent"], [(0 + 1) / 2, (30 / 40 + 30 / 40) / 2])


def test_the_empirical_cdf_counts_ties_as_half():
    found = empirical_cdf(np.array([1.0, 2, 2, 7]), np.array([0, 1, 2, 5, 7, 9, np.nan]))
    np.testing.assert_allclose(found, [0, 1 / 8, 1 / 2, 3 / 4, 7 / 8, 1, 1 / 2])


def test_rewards_are_weighed_by_rank_whatever_their_scale():
    raw = {
        "taste": np.array([[0.1, 0.2], [0.3, 0.4]]),
        "popular": np.array([[9000.0, 5], [5, 1]]),
        "recent": np.array([[0.0, 1], [0, 1]]),
    }
    taste, popular = np.array([[1, 3], [5, 7]]) / 8, np.array([[7, 4], [4, 1]]) / 8
    found = combined(raw, {"taste": 1, "popular": 3})
    np.testing.assert_allclose(found, 0.25 * taste + 0.75 * popular)


def test_a_reward_with_no_data_is_known_to_be_lacking():
    same_year = [track(id, year=1999.0) for id in "abcd"]
    assert PlaylistRewards.of(dataset(TRACKS), FEATURES).lacking() == []
    assert PlaylistRewards.of(dataset(same_year), FEATURES).lacking() == [
        "smooth",
        "popular",
        "recent",
    ]
    played = dataset(same_year, [["a", "b"]])
    assert PlaylistRewards.of(played, FEATURES).lacking() == ["smooth", "recent"]
