import jax
import numpy as np
import pytest

from tunehelm.catalog.arrays import Ragged, softmax
from tunehelm.model.graph_policy import Traits
from tunehelm.training import playlists
from tunehelm.training.kgrl import induction_loss


def test_the_truth_is_what_follows_in_the_same_list():
    lists = Ragged.of([range(3), range(10, 24)])
    batch, truth = next(
        playlists.prefixes(lists, np.ones(2, bool), 1, 17, np.random.default_rng(0))
    )
    following = {
        int(track): later[later >= 0].tolist()
        for track, later in zip(batch.tracks[:-1, 0], truth[:, 0], strict=True)
    }
    assert [following[track] for track in (0, 1, 2, 22, 23)] == [[1, 2], [2], [], [23], []]
    assert following[10] == list(range(11, 21))


def test_a_corrected_shortlist_gives_each_track_its_probability():
    logits = np.tile(np.linspace(0, 8, 500, dtype=np.float32), (400, 1))
    places, log_chances = playlists.draw_shortlists(logits, np.random.default_rng(0))
    within = softmax(np.take_along_axis(logits, places, 1) - log_chances)
    by_hundreds = np.bincount(places.ravel() // 100, within.ravel()) / len(logits)
    np.testing.assert_allclose(by_hundreds, softmax(logits[0]).reshape(5, -1).sum(1), atol=0.003)


def test_playlists_are_drawn_as_often_as_their_probability_says(monkeypatch):
    monkeypatch.setattr(playlists, "LENGTH", 2)
    monkeypatch.setattr(playlists, "SHORTLIST", 4)
    monkeypatch.setattr(playlists, "SAMPLES", 40_000)
    # Track 7 is shortlisted twice. It sounds like the last track, and track 9 is popular.
    tracks, log2 = np.array([[7, 7, 8, 9]]), np.log(2)
    sounds = np.array([[[1.0, 0], [1, 0], [0, 1], [0, 1]]])
    traits = Traits(sounds, np.array([[0, 0, 0, 1.0]]), np.zeros((1, 4)))
    shortlists = playlists.Shortlists(tracks, np.zeros((1, 4)), tracks, traits)
    policy = np.zeros((1, 4)), shortlists, np.array([log2, log2, 0]), sounds[:, 0]
    # The first pick has odds of 2 : 2 : 1 : 2. After track 8 they are 1 : 1 : 0 : 4.
    expected = {(0, 1): 0, (0, 3): 2 / 7 * 2 / 3, (2, 0): 1 / 7 / 6, (2, 3): 1 / 7 * 4 / 6}

    drawn = playlists.sample_playlists(*policy, np.random.default_rng(0))[0]
    stated = np.exp(jax.jit(playlists.log_probabilities)(*policy, np.array([list(expected)])))[0]

    np.testing.assert_allclose(stated, list(expected.values()), atol=1e-6)
    for picks, chance in expected.items():
        assert (drawn == picks).all(1).mean() == pytest.approx(chance, abs=0.005)


def test_the_induction_loss_averages_over_strictly_ordered_pairs():
    induced = np.array([[3.0, 0]] * 3)
    features = np.array([[[1.0, 0], [0, 1], [-1, 0]]] * 3)  # cosines of 1, 0 and -1
    predictions = np.array([[0.9, 0.2, 0.2], [0.2, 0.2, 0.9], [0.5, 0.5, 0.5]])
    agreeing, opposed = np.log1p(np.exp([[-1, -2], [2, 1]])).mean(1)
    found = jax.jit(induction_loss)(induced, features, predictions)
    np.testing.assert_allclose(found, [agreeing, opposed, 0], atol=1e-6)
