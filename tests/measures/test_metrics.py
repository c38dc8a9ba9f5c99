import numpy as np
import pytest

from tunehelm.measures import metrics
from tunehelm.measures.intervals import Bootstrap

RANKS = np.array([1, 3, 7, 8, np.inf])


def test_rank_metrics_at_seven():
    assert metrics.hit_rate(RANKS, 7).tolist() == [1, 1, 1, 0, 0]
    assert metrics.ndcg(RANKS, 7) == pytest.approx([1, 1 / 2, 1 / 3, 0, 0])
    assert metrics.reciprocal_rank(RANKS, 7) == pytest.approx([1, 1 / 3, 1 / 7, 0, 0])


def test_luck_spreads_a_track_evenly_among_its_equals():
    rivals = np.array([9, 5, 5, 5, 1])
    ranks = [metrics.rank_among(5, rivals, luck) for luck in (0, 0.24, 0.26, 0.6, 0.99)]
    assert ranks == [2, 2, 3, 4, 5]


def test_list_metrics():
    listed, truth = np.array([1, 9, 8, 2, 7]), np.array([1, 2, 3, 3])
    assert metrics.recall(listed, truth) == pytest.approx(2 / 3)
    assert metrics.r_precision(listed, truth) == pytest.approx(1 / 3)
    assert metrics.f1(listed, truth) == pytest.approx(0.5)  # precision 2/5 and recall 2/3
    assert metrics.variety(np.array([4, 4, 5, 6, -1])) == 0.75


def test_empty_lists():
    nothing = np.array([], int)
    assert metrics.f1(nothing, nothing) == 0
    assert np.isnan([metrics.recall(np.array([1]), nothing), metrics.variety(nothing)]).all()


def test_adjacent_cosine_passes_over_unknown_sounds():
    directions = np.array([[1, 0], [0.6, 0.8], [0, 1], [0, 0], [1, 0]])
    assert metrics.adjacent_cosine(directions) == pytest.approx((0.6 + 0.8) / 2)


def interval(groups, values):
    return Bootstrap(np.array(groups), np.random.default_rng(0)).interval(np.array(values, float))


def test_an_interval_matches_the_normal_one():
    # 400 fair coins have a standard error of 0.025.
    assert interval(range(400), [0, 1] * 200) == pytest.approx((0.451, 0.549), abs=0.006)


def test_copies_of_a_playlists_case_do_not_narrow_the_interval():
    groups, values = np.arange(50), np.arange(50) % 2
    copied = interval(groups.repeat(30), values.repeat(30))
    assert copied == pytest.approx(interval(groups, values), abs=1e-5)


def test_one_playlist_gives_no_interval():
    assert interval([0, 0, 1], [0, 1, np.nan]) is None
