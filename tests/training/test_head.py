from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from scenes import scene_library
from toys import ring

from tunehelm import Engine, InputError, Steer
from tunehelm.catalog.arrays import softmax
from tunehelm.errors import MissingDataError
from tunehelm.methods.default import Default
from tunehelm.mixing.method import Context, Fitting
from tunehelm.model.head import CANDIDATES, Choice, Head, Verdict, initial_head, smoothness
from tunehelm.model.playlist_rewards import PlaylistRewards
from tunehelm.progress import silent
from tunehelm.training import head as training
from tunehelm.training import head_fit
from tunehelm.training.head_openings import Opening, deliver, draw_openings
from tunehelm.training.head_trial import judge

STEERS = Steer(smooth=0.5), Steer(popular=-0.7), Steer(smooth=1, popular=0.3, recent=0.6)
CONTEXTS = [Context(np.array([track])) for track in range(0, 600, 25)]
UNTRAINED = Head(initial_head(np.random.default_rng(0)))
_rng = np.random.default_rng(1)
WILD = Head({name: _rng.normal(size=array.shape) for name, array in UNTRAINED.weights.items()})


@pytest.fixture(scope="module")
def headed(scene_engine):
    return partial(Default, scene_engine.method.data, scene_engine.method.taste)


def mixes(method, steer, contexts=CONTEXTS[::6]):
    return np.array([deliver(method, c, steer, seed) for seed, c in enumerate(contexts)])


def choice_of(ratios, tracks=200):
    taste = np.random.default_rng(0).normal(size=tracks) - 6
    return Choice(np.array(ratios), 0, np.arange(tracks), taste, taste / 2, taste, 0 * taste)


@pytest.mark.parametrize("steer", STEERS)
def test_an_untrained_head_is_the_closed_form(headed, steer):
    np.testing.assert_array_equal(mixes(headed(UNTRAINED), steer), mixes(headed(), steer))


@pytest.mark.parametrize("steer", [Steer(), Steer(long=0.5)])
def test_with_its_sliders_at_zero_a_head_changes_nothing(headed, steer):
    np.testing.assert_array_equal(mixes(headed(WILD), steer), mixes(headed(), steer))


@pytest.mark.parametrize("steer", STEERS)
def test_a_head_acts_after_the_first_pick_so_that_stays_monotone(headed, steer):
    same = mixes(headed(WILD), steer) == mixes(headed(), steer)
    assert same[:, 0].all()
    assert same[:, 1:].mean() < 0.5


@pytest.mark.parametrize("tracks", [1, 5, 200])
def test_the_candidates_keep_their_total_probability(scene_engine, tracks):
    choice = choice_of([0.5, -1, 0], tracks)
    shifts = WILD.shifts(choice, scene_engine.method.scales)
    assert softmax(choice.lasting) @ np.exp(shifts) == pytest.approx(1)
    assert not shifts[np.argsort(-choice.lasting)[CANDIDATES:]].any()


def test_the_head_sees_the_smoothness_that_the_slider_does(scene_engine):
    sound, tracks = scene_engine.method.scales.sound, np.arange(600)
    expected = [sound.scale.rewards[sound.levels(previous, tracks)] for previous in (7, 300)]
    np.testing.assert_allclose(smoothness(sound, np.array([7, 300]), tracks), expected, atol=0.01)


def test_earnings_are_weighted_quantiles():
    # Track 1 is like the truth, and track 2 is the popular one. Sound and year are ties.
    features = np.array([[1.0, 0], [1, 0], [0, 1]])
    rewards = PlaylistRewards(features, np.zeros((3, 8)), np.array([0, 0, 1.0]), np.zeros(3))
    cases = [training.Case(choice_of([0, ratio, 0]), 0, np.array([0])) for ratio in (1 / 3, -1)]
    earned = training.earnings(rewards, cases, np.array([[[1], [2]]] * 2))
    expected = [[0.75 * 0.75 + 0.25 * 0.25, 0.75 * 0.25 + 0.25 * 0.75], [0.25, -0.25]]
    np.testing.assert_allclose(earned, expected)


def test_training_finds_a_planted_reward_and_the_mixer_shows_it(headed, monkeypatch):
    """What really follows is always a new track, though only the smooth slider is raised."""
    monkeypatch.setattr(training, "STEPS", 60)
    monkeypatch.setattr(training, "draw_steer", lambda rng: Steer(smooth=0.5))
    closed, rng = headed(), np.random.default_rng(0)
    years = closed.data.catalog.number("year")
    features = np.column_stack([years - years.min(), years.max() - years])
    openings = [Opening(context, years.argmax()[None]) for context in CONTEXTS]
    cases = training.record_cases(headed, openings, rng)
    head = training.fit_head(closed, cases, PlaylistRewards.of(closed.data, features), rng, silent)
    before, after = (years[mixes(m, Steer(smooth=0.5), CONTEXTS)] for m in (closed, headed(head)))
    assert after.mean() > before.mean() + 5


def test_an_opening_is_followed_by_its_truth():
    for context, truth in draw_openings(ring(100, length=30), np.arange(9), 20, _rng):
        assert len(context.history) == 10 <= len(truth)
        assert (np.diff(np.append(context.history, truth)) % 100 == 1).all()


# The level, then recall, recall of played tracks, coverage and artist variety.
CLOSED = np.array([[0, 0.4, 0.4, 0.4, 0.8], [10, 0.2, 0.2, 0.2, 0.8]])


def test_a_head_is_compared_at_its_own_level():
    verdict = judge([CLOSED], [np.array([CLOSED[0], [5, 0.33, 0.36, 0.39, 0.8]])], 1)
    assert list(verdict.gains.values()) == pytest.approx([0.1, 0.2, 0.3, 0])
    assert verdict.passed


@pytest.mark.parametrize(
    "points",
    [
        [[5, 0.29, 0.9, 0.9, 0.9]],  # above the closed form at full travel, but only pulls less
        [[5, 0.9, 0.29, 0.9, 0.9]],
        [[5, 0.9, 0.9, 0.29, 0.9]],
        [[5, 0.9, 0.9, 0.9, 0.79]],
        [[6, 0.9, 0.9, 0.9, 0.9], [5, 0.9, 0.9, 0.9, 0.9]],
    ],
)
def test_any_one_loss_fails_the_test(points):
    assert not judge([CLOSED], [np.array([CLOSED[0], *points])], 1).passed


@pytest.mark.parametrize(
    ("use", "gain", "kept"), [("tested", 0.1, True), ("tested", -0.1, False), ("on", -0.1, True)]
)
def test_the_verdict_decides_unless_the_head_is_forced(scene_engine, monkeypatch, use, gain, kept):
    def fit_taste(data, seed, progress, rehearse, sound):
        rehearse(scene_engine.method.taste, np.ones(len(data.sequences.times), bool))
        return scene_engine.method.taste

    verdict = Verdict({"recall": gain}, True, 10)
    monkeypatch.setattr("tunehelm.training.taste.fit_taste", fit_taste)
    monkeypatch.setattr(head_fit, "tested_head", lambda *arguments: (WILD, verdict))
    method = Default.fit(scene_engine.method.data, Fitting(settings={"head": use}))
    assert (method.head is WILD, method.verdict) == (kept, verdict)


def test_a_fit_trains_and_tests_on_separate_unseen_lists(scene_engine, monkeypatch, tmp_path):
    drawn, learned = [], []

    def spy_openings(data, rows, count, rng):
        drawn.append(set(rows))
        return draw_openings(data, rows, 3, rng)

    def spy_fit(method, *arguments):
        learned.extend(np.flatnonzero(method.taste.data.sequences.tracks.lengths))
        return training.fit_head(method, *arguments)

    monkeypatch.setattr(training, "STEPS", 3)
    monkeypatch.setattr(head_fit, "draw_openings", spy_openings)
    monkeypatch.setattr(head_fit, "fit_head", spy_fit)
    method = Default.fit(scene_library(), Fitting(settings={"head": "on"}))
    assert len(drawn[0] | drawn[1] | set(learned)) == sum(map(len, [*drawn, learned])) == 200
    np.testing.assert_array_equal(mixes(method, Steer()), mixes(scene_engine.method, Steer()))

    replace(scene_engine, method=method).save(tmp_path)
    loaded = Engine.load(tmp_path).method
    assert loaded.verdict == method.verdict
    np.testing.assert_equal(loaded.head.weights, method.head.weights)


def test_a_small_library_gets_no_head():
    assert Default.fit(ring(), Fitting(settings={"head": "tested"})).head is None
    with pytest.raises(MissingDataError, match="The head needs about 100 playlists"):
        Default.fit(ring(), Fitting(settings={"head": "on"}))
    with pytest.raises(InputError, match="off, tested, on"):
        Default.fit(ring(), Fitting(settings={"head": True}))
