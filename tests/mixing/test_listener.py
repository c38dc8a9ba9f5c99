"""The listener's rewards and update, against values worked out by hand."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tunehelm.mixing.listener import Listener
from tunehelm.model.descriptors import UNKNOWN

HISTORY = np.array([[0, 1], [0, 0], [1, 1]])
EVERY_SONG = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])


def three_songs(**settings):
    return Listener.of(HISTORY, bins=2, **settings)


def one_descriptor(**fields):
    """Song weights (0.4, 0.2, 0.2, 0.2), and uniform transitions of 1/16."""
    return replace(Listener.of(np.array([[0]]), bins=4), **fields)


def test_preferences_are_the_counts_of_the_history_on_top_of_one():
    listener = three_songs()
    assert_allclose(5 * listener.songs[:, :-1], [[3, 2], [2, 3]], rtol=1e-6)
    counts = [[[2, 2], [1, 1]], [[1, 2], [2, 1]]]
    assert_allclose(6 * listener.transitions[:, :-1, :-1], counts, rtol=1e-6)


def test_song_and_pair_rewards_add_one_cell_of_each_descriptor():
    listener = three_songs()
    assert_allclose(5 * listener.song_rewards(EVERY_SONG), [5, 6, 4, 5], rtol=1e-6)
    pairs = listener.pair_rewards(HISTORY, EVERY_SONG)
    assert_allclose(6 * pairs, [[4, 3, 4, 3], [3, 4, 3, 4], [3, 2, 3, 2]], rtol=1e-6)


@pytest.mark.parametrize("weight", [0, 1, 3])
def test_a_transition_fades_with_the_square_of_its_lag(weight):
    listener, song = three_songs(transition_weight=weight), np.array([[0, 1]])
    assert listener.rewards(song) == pytest.approx(6 / 5 + weight * (2 + 4 / 4 + 3 / 9) / 6)
    later = 6 / 5 + weight * (2 / 4 + 4 / 9 + 3 / 16) / 6
    assert listener.rewards(song, place=1) == pytest.approx(later)


def test_with_no_history_every_song_is_equal_and_feedback_goes_to_songs_alone():
    listener = Listener.of(HISTORY[:0], bins=2)
    assert_allclose(listener.rewards(EVERY_SONG), 1)
    after = listener.updated(np.array([0, 1]), np.e)
    assert_allclose(after.songs[:, :-1], [[0.75, 0.25], [0.25, 0.75]], rtol=1e-6)
    assert_allclose(after.transitions, 1 / 4)


def test_a_missing_value_is_neutral_and_teaches_nothing():
    listener, song = three_songs(), np.array([UNKNOWN, 1])
    assert listener.song_rewards(song[None]) == pytest.approx(1 / 2 + 3 / 5)
    after = listener.updated(song, 2.0)
    assert_allclose(after.songs[0], listener.songs[0], rtol=1e-6)
    assert_allclose(after.transitions[0], listener.transitions[0], rtol=1e-6)
    assert after.songs[1, 1] > listener.songs[1, 1]


# The second step, with a song's share of 0.2 / (0.2 + 1/15) = 0.75.
SECOND_STEP = {"transition_weight": 16 / 15}


@pytest.mark.parametrize("steps", [{"head_start": True}, {"head_start": False, "updates": 1}])
def test_twice_the_mean_feedback_raises_the_song_and_its_transition(steps):
    after = one_descriptor(**SECOND_STEP, **steps).updated(np.array([1]), 2.0)
    assert_allclose(after.songs[0, :-1], [0.317478, 0.365044, 0.158739, 0.158739], atol=1e-6)
    # (2/3 x 1/16 + 1/3 x 0.25 x ln 2) / (2/3 + 1/3 x 0.25 x ln 2)
    assert after.transitions[0, 0, 1] == pytest.approx(0.137251, abs=1e-6)
    assert after.transitions[0, 1, 0] == pytest.approx(0.057517, abs=1e-6)


def test_a_weight_that_would_turn_negative_stops_just_above_zero():
    after = one_descriptor(**SECOND_STEP).updated(np.array([1]), 0.5)
    assert_allclose(after.songs[0, :-1], [0.5, 0, 0.25, 0.25], atol=1e-5)
    assert after.songs.min() > 0
    assert after.transitions.min() > 0


def test_a_huge_surprise_counts_as_two():
    after = one_descriptor(transition_weight=0).updated(np.array([1]), 1e9)
    assert_allclose(after.songs[0, :-1], [0.2, 0.6, 0.1, 0.1], rtol=1e-6)


def test_feedback_is_measured_against_the_mean_of_the_earlier_values_and_a_neutral_one():
    song = np.array([1])
    listener = one_descriptor().updated(song, 2.0).updated(song, 3.0)
    assert listener.mean_feedback == pytest.approx(2)
    assert_allclose(listener.updated(song, 2.0).songs, listener.songs, rtol=1e-6)


def test_one_more_example_is_the_same_as_a_longer_history():
    grown = Listener.of(HISTORY[:1], bins=2).with_example(HISTORY[1]).with_example(HISTORY[2])
    assert_allclose(grown.transitions, three_songs().transitions, rtol=1e-6)
    assert_allclose(grown.rewards(EVERY_SONG), three_songs().rewards(EVERY_SONG), rtol=1e-6)


def test_feedback_from_a_simulated_listener_teaches_their_taste():
    rng = np.random.default_rng(0)
    hidden = Listener.of(np.tile([7, 2, 4], (20, 1)))
    listener = Listener.of(np.arange(10).repeat(3).reshape(10, 3))  # no bin is preferred
    for song in rng.integers(10, size=(200, 3)):
        listener = listener.updated(song, float(hidden.rewards(song[None])[0]) + 1).after(song)
    assert listener.songs.argmax(1).tolist() == [7, 2, 4]
