"""PHRR and the baselines that it is compared with."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose
from planted import with_sounds
from toys import dataset, ring, track

from tunehelm.catalog.records import Standing
from tunehelm.catalog.sounds import RECORD
from tunehelm.engine import Engine
from tunehelm.errors import InputError, MissingDataError
from tunehelm.evaluation import Entrant, Plan, Split, evaluate
from tunehelm.methods import method_class
from tunehelm.mixing.method import Context, Fitting
from tunehelm.mixing.request import MixRequest, NextRequest
from tunehelm.model.descriptors import UNKNOWN, SongTypes
from tunehelm.training.factors import confidence

NAMES = ["phrr", "phrr-s", "dj-mc", "prcm", "wmf"]
ALL = np.arange(100)


def fit(name, data, **settings):
    return method_class(name).fit(data, Fitting(settings=settings))


def start(method, history):
    return method.start(Context(np.array(history, int)))


def ranking(method, history):
    return method.scores(start(method, history), np.arange(len(method.data.catalog)))


@cache
def sounds():
    """A hundred tracks in order of energy, so that t70 to t79 are bin 7."""
    tracks = [track(f"t{n}", f"Artist {n}", energy=n / 100) for n in range(100)]
    return replace(dataset(tracks), sequences=ring(100, playlists=300).sequences)


def by_energy(name, **settings):
    """The method with energy as its one descriptor, and a song type for each bin."""
    bins = (ALL // 10).astype(np.int8)[:, None]
    types = SongTypes(bins[::10], ALL // 10)
    return replace(fit(name, sounds(), **settings), bins=bins, types=types)


def counted_elsewhere(counted, listeners=100):
    """Two camps of listeners, whose counts lie on other rows than the playlist's."""
    listed = [
        track("a", "Band 0", "Tune 0 (Live)"),
        track("b", "band 1", "tune 1"),
        track("c", "Band 2", "Another Tune"),
        track("d", "Nobody", "Tune 0"),
    ]
    plays = {f"fan {n}": {f"x{k}": 3 for k in range(n % 2, 40, 2)} for n in range(listeners)}
    return dataset(listed + [counted(n) for n in range(40)], [["a", "b", "d"]], plays=plays)


def song(n):
    return track(f"x{n}", f"Band {n}", f"Tune {n}", standing=Standing.HEARD)


def artist(n):
    return track(f"x{n}", f"Band {n}", "", standing=Standing.ARTIST)


def test_confidence_is_the_papers():
    assert_allclose(confidence(np.array([1.0, 100])), [28.631, 37.841], atol=1e-3)


@pytest.mark.parametrize(("counted", "by_song", "by_artist"), [(song, 2, 1), (artist, 0, 3)])
def test_factors_from_play_counts_reach_playlists_by_name(counted, by_song, by_artist):
    method = fit("phrr", counted_elsewhere(counted))
    vectors = method.factors.vectors(method.data)
    assert_allclose(vectors[:3], vectors[4:7])
    assert vectors[0, 0] * vectors[2, 0] > 0 > vectors[0, 0] * vectors[1, 0]
    assert (method.bins[3] == UNKNOWN).all()
    assert method.notes()[1] == (
        "Its factors come from the play counts of 100 listeners. They cover 3 of 4 tracks (75%): "
        f"{by_song} by song and {by_artist} by artist."
    )


def test_with_few_play_counts_or_none_the_playlists_serve_and_it_says_so():
    few = fit("phrr", counted_elsewhere(song, listeners=2)).notes()[1]
    assert "need 100 listeners and these have 2. They cover 4 of 4" in few
    assert "playlists and listens, since there are no play counts" in fit("phrr", ring()).notes()[1]


@pytest.mark.parametrize("name", ["phrr", "phrr-s", "dj-mc"])
def test_every_result_names_the_reward_mode(name):
    engine = Engine.fit(sounds(), name)
    for request in MixRequest(seeds=["t1"], length=2), NextRequest(seeds=["t1"]):
        assert any("reward mode is 'self'" in note for note in engine.answer(request).notes)
    entrant = Entrant(name, {"reward": "replay"})
    report = evaluate(Split.of(sounds(), cases=10), [entrant], Plan(continuations=0))
    assert report.results[name].settings["reward"] == "replay"
    assert any(note.startswith(f"{name}: The reward mode is 'replay'") for note in report.notes)


@pytest.mark.parametrize("name", ["phrr", "dj-mc"])
def test_transitions_tell_apart_songs_that_are_liked_equally(name):
    for history, following in ([10, 40, 70] * 3, 1), ([40, 10, 70] * 3, 4):
        assert ranking(by_energy(name, horizon=1), history).argmax() // 10 == following


@pytest.mark.parametrize("search", ["ranking", "sampled"])
@pytest.mark.parametrize("name", ["phrr", "dj-mc"])
@pytest.mark.parametrize(("horizon", "chosen"), [(1, 1), (2, 4)])
def test_a_search_gives_up_the_best_song_for_the_best_path(name, search, horizon, chosen):
    method = by_energy(name, search=search, horizon=horizon)
    state = start(method, [10, 10, 10, 40, 40, 70])
    only_four_to_seven = np.zeros_like(state.transitions)
    only_four_to_seven[0, 4, 7] = 1
    state = replace(state, recent=state.recent[:0], transitions=only_four_to_seven)
    assert method.scores(state, ALL).argmax() // 10 == chosen


def test_without_transitions_the_order_of_the_history_does_not_count():
    forwards, backwards = [3, 20, 50, 51], [51, 50, 20, 3]
    songs_only, whole = fit("phrr-s", sounds()), fit("phrr", sounds())
    assert (ranking(songs_only, forwards) == ranking(songs_only, backwards)).all()
    assert (ranking(whole, forwards) != ranking(whole, backwards)).any()


@pytest.mark.parametrize("search", ["ranking", "sampled"])
@pytest.mark.parametrize("name", ["phrr", "dj-mc"])
def test_a_search_is_repeatable_and_reorders_only_the_pool(name, search):
    method = replace(fit(name, sounds(), search=search, pool=30, draws=200), transition_weight=10)
    history = [30, 45, 31, 52, 33, 47]
    found, liked = ranking(method, history), start(method, history).song_rewards(method.bins)
    assert (found == ranking(method, history)).all()
    assert liked[np.argsort(-found)[:20]].min() >= np.sort(liked)[-30]


def test_the_sampled_search_plays_the_best_song_of_a_type_and_lists_that_type_first():
    method = fit("phrr", sounds(), search="sampled", horizon=1)
    state = start(method, [30, 31, 32])
    first, second = np.argsort(-method.scores(state, ALL), kind="stable")[:2]
    assert method.types.of_track[first] == method.types.of_track[second]
    rewards = state.rewards(method.bins)
    assert rewards[first] == rewards[method.types.of_track == method.types.of_track[first]].max()


@pytest.mark.parametrize("reward", ["self", "replay", "live"])
def test_outcomes_move_similar_songs_in_their_order(reward):
    method = fit("dj-mc", sounds(), reward=reward)
    state = start(method, [10, 11, 12, 13, 14, 15, 70, 71, 72])
    for finished in 16, 17, 18:
        state = method.advance(state, finished)
    dislike, skip, like = (
        method.advance(state, 73, outcome).song_rewards(method.bins)[75]
        for outcome in ("dislike", "skip", "like")
    )
    assert dislike < skip < state.song_rewards(method.bins)[75] < like


def test_only_the_self_mode_learns_from_its_own_picks():
    def change(reward):
        method = fit("dj-mc", sounds(), reward=reward)
        state = start(method, [70, 71, 72])
        return method.advance(state, 73).songs[0, 7] - state.songs[0, 7]

    assert change("self") > 0.01
    assert [change("live"), change("replay")] == pytest.approx([0, 0], abs=1e-6)


def test_replay_rewards_a_right_guess_and_punishes_a_wrong_one():
    method = by_energy("phrr-s", reward="replay")
    # Bin 7 is guessed at step 2 with weights of 2/11, and then the true song is counted.
    right = (2 / 11 + np.log(5.5) / 2) / (1 + np.log(5.5) / 2)
    assert start(method, [70, 71]).songs[0, 7] == pytest.approx((11 * right + 1) / 12)
    assert start(method, [70, 20]).songs[0, 7] == pytest.approx(0, abs=1e-5)


def test_dj_mc_uses_the_columns_that_there_are_and_names_what_it_lacks():
    method = fit("dj-mc", sounds())
    assert method.notes()[1] == "Its descriptors are energy. They cover 100 of 100 tracks."
    assert method.reason(start(method, [70]), 75) == "like earlier tracks in energy"
    assert method.reason(start(method, [70]), 5) is None
    with pytest.raises(MissingDataError, match=r"acoustic descriptors.*energy"):
        fit("dj-mc", ring())


def test_dj_mc_prefers_its_own_descriptors_and_keeps_a_table_for_the_other_tracks():
    records = np.zeros(100, RECORD)
    records["dj_mc"][:, 22] = ALL % 10  # the second timbre
    method = fit("dj-mc", with_sounds(sounds(), records))
    assert "are the paper's 34 from analysis. They cover 100 of" in method.notes()[1]
    assert method.bins.shape == (100, 34)
    assert set(np.argsort(-ranking(method, [3, 13, 23]))[:10] % 10) == {3}
    partly = fit("dj-mc", with_sounds(sounds(), records, ALL < 50))
    assert "34 from analysis, energy. They cover 100 of" in partly.notes()[1]
    assert partly.reason(start(partly, [70]), 75) == "like earlier tracks in energy"


def test_in_a_small_library_the_scene_ranks_above_tracks_of_which_nothing_is_known():
    rng = np.random.default_rng(0)
    lists = [[f"t{6 * (n % 2) + k}" for k in rng.permutation(6)[:4]] for n in range(30)]
    method = fit("phrr", dataset([track(f"t{n}", f"Artist {n}") for n in range(20)], lists))
    scores = ranking(method, [0, 1])
    assert scores[2:6].min() > scores[12:].max()


def test_prcm_by_hand():
    data = dataset([track(id) for id in "abcd"], [["a", "b"], ["c", "a"], ["c", "d"]])
    method = fit("prcm", data, chain_share=0.25)
    chain = (np.array([0, 1, 0, 0]) + 5 * np.array([2.5, 1.5, 2.5, 1.5]) / 8) / 6
    friends = np.array([2, 1, 1, 0]) / 4
    assert_allclose(np.exp(ranking(method, [0])), 0.25 * chain + 0.75 * friends, atol=1e-3)
    assert "reconstruction" in method.notes()[0]


def test_wmf_solves_the_weighted_least_squares_of_the_history():
    method = fit("wmf", ring(), width=4, decay=1.0, confidence=5.0, regularisation=3.0)
    played = np.isin(np.arange(30), [4, 5])
    roots = np.sqrt(1 + 5 * played)
    design = np.vstack([method.factors * roots[:, None], np.sqrt(3) * np.eye(4)])
    taste = np.linalg.lstsq(design, np.append(played * roots, np.zeros(4)))[0]
    votes = method.votes(np.array([4, 5]), np.ones(2))
    assert_allclose(votes**0.25, (method.factors @ taste).clip(0), atol=1e-5)


@pytest.mark.parametrize("name", ["phrr", "wmf"])
def test_factors_follow_their_tracks_into_a_changed_library(name):
    method = fit(name, ring())
    tracks = [track("new", "Artist 7")] + [track(f"t{n}", f"Artist {n}") for n in range(29, -1, -1)]
    laid = method.laid_over(dataset(tracks), Fitting())
    before, after = (
        one.factors if name == "wmf" else one.factors.vectors(one.data) for one in (method, laid)
    )
    assert_allclose(after[:0:-1], before)
    assert_allclose(after[0], 0 if name == "wmf" else before[7])
    assert np.isfinite(ranking(laid, [0, 3])).all()


@pytest.mark.parametrize("lists", [1, 2, 3])
def test_copies_of_one_long_playlist_are_enough_for_phrr(lists):
    tracks = [track(f"t{n}") for n in range(50)]
    method = fit("phrr", dataset(tracks, [[one.id for one in tracks]] * lists))
    assert np.isfinite(method.factors.table).all()


@pytest.mark.parametrize("name", NAMES)
def test_two_tracks_are_enough(name):
    data = dataset([track("a", energy=0.5), track("b", energy=0.5)], [["a", "b"]])
    mix = Engine.fit(data, name).answer(MixRequest(seeds=["a"], length=1))
    assert [pick.id for pick in mix.tracks] == ["b"]


@pytest.mark.parametrize(
    ("name", "setting", "value"),
    [("phrr", "pool", 10**6), ("prcm", "chain_share", 2.0), ("wmf", "regularisation", 0)],
)
def test_a_setting_out_of_range_is_refused(name, setting, value):
    with pytest.raises(InputError, match=f"{setting} runs from"):
        fit(name, ring(), **{setting: value})
