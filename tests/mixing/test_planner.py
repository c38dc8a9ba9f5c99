from collections import Counter
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tunehelm.mixing.listener import Listener
from tunehelm.mixing.planner import (
    best_paths,
    distinct_draws,
    looking_ahead,
    ranks,
    ranks_within,
    sampled_paths,
)

SONGS = np.array([[0], [1], [2]])


def trapped():
    """Song 0 is the best now, but only song 1 leads anywhere: to song 2."""
    listener = Listener.of(SONGS[:0], bins=3)
    transitions = np.zeros_like(listener.transitions)
    transitions[0, 1, 2] = 1
    return replace(listener, songs=np.float32([[0.5, 0.3, 0.2, 1 / 3]]), transitions=transitions)


@pytest.mark.parametrize(
    ("length", "values"), [(1, [0.5, 0.3, 0.2]), (2, [0.8, 1.5, 0.7]), (3, [2.0, 2.0, 1.7])]
)
def test_best_paths_by_hand(length, values):
    assert_allclose(best_paths(trapped(), SONGS, length), values, rtol=1e-6)


def test_a_lone_type_may_follow_itself():
    assert best_paths(trapped(), SONGS[:1], 3) == pytest.approx(1.5)


def test_looking_ahead_gives_up_the_best_song_for_the_best_path():
    listener = trapped()
    values = looking_ahead(listener, SONGS, SONGS, best_paths(listener, SONGS, 1))
    assert_allclose(values, [1.0, 1.5, 0.7], rtol=1e-6)


def test_enough_random_paths_find_the_best_one_from_each_song():
    rng = np.random.default_rng(0)
    listener = Listener.of(rng.integers(3, size=(9, 4)), bins=3, transition_weight=2)
    songs = rng.integers(3, size=(5, 4))
    best = np.zeros(5)
    for path in permutations(range(5), 3):
        walker, total = listener, 0
        for song in songs[list(path)]:
            total += walker.rewards(song[None])[0]
            walker = walker.after(song)
        best[path[0]] = max(best[path[0]], total)
    assert_allclose(sampled_paths(listener, songs, 3, 2000, rng), best, rtol=1e-5)


def test_a_song_that_starts_no_path_has_no_value():
    values = sampled_paths(trapped(), SONGS, 10, 1, np.random.default_rng(0))
    assert np.isneginf(values).sum() == 2


def test_draws_are_distinct_and_uniform():
    counts = Counter(map(tuple, distinct_draws(4, 3, 24_000, np.random.default_rng(0)).T.tolist()))
    assert set(counts) == set(permutations(range(4), 3))
    assert_allclose(list(counts.values()), 1000, rtol=0.12)


def test_equal_values_share_their_places():
    assert ranks(np.array([1, 5, 5, -np.inf, 9])).tolist() == [4, 2.5, 2.5, 5, 1]


def test_a_better_group_comes_first_whatever_its_members_values():
    places = ranks_within(np.array([1.0, 2, 1, 2]), np.array([8.0, 0, 9, 1]))
    assert places.tolist() == [4, 2, 3, 1]
