import numpy as np
import pytest
from toys import dataset, track, tracks_by

from tunehelm.errors import InputError
from tunehelm.methods import method_class
from tunehelm.mixing.method import Context, Fitting

A, B, C, D, E = range(5)
TRACKS = [track(id, title=id.upper()) for id in "abcde"]


def fit(name, data, **settings):
    return method_class(name).fit(data, Fitting(settings=settings))


def after(*history):
    return Context(np.array(history, int))


def chances(method, *history):
    return np.exp(method.scores(after(*history), np.arange(len(method.data.catalog))))


def near(*weights):
    """These weights as probabilities, give or take the share that popularity fills."""
    return pytest.approx(np.array(weights) / sum(weights), abs=0.001)


def test_markov_counts_only_what_came_straight_after_the_last_track():
    markov = fit("markov", dataset(TRACKS, ["abd", "ab", "ac", "ea"]))
    assert chances(markov, E, A) == near(0, 2, 1, 0, 0)
    assert markov.reason(after(E, A), B) == "has followed A"
    assert markov.reason(after(E, A), D) is None


def test_with_no_evidence_popularity_decides():
    markov = fit("markov", dataset(TRACKS, ["abd", "ab", "ac"]))
    for history in ([], [E]):
        assert chances(markov, *history) == near(3.5, 2.5, 1.5, 1.5, 0.5)


def test_rules_weigh_a_pair_by_its_lag_within_the_window():
    rules = fit("rules", dataset(TRACKS, ["abcde"]), window=3, lag_power=1)
    assert chances(rules, A) == near(0, 1, 1 / 2, 1 / 3, 0)


def test_rules_fade_over_the_history_and_damp_popular_tracks():
    data = dataset(TRACKS, ["ab"] * 4 + ["cd"])
    assert chances(fit("rules", data, decay=0.5, damping=0), A, C) == near(0, 2, 0, 1, 0)
    assert chances(fit("rules", data, decay=0.5, damping=1), A, C) == near(0, 0.5, 0, 1, 0)
    assert fit("rules", data).reason(after(A, C), B) == "has followed A"


@pytest.mark.parametrize("name", ["markov", "rules"])
def test_an_unordered_list_gives_company_and_no_transitions(name):
    method = fit(name, dataset(TRACKS, ["abcd", "be"], ordered=False))
    assert chances(method, B) == near(1 / 4, 0, 1 / 4, 1 / 4, 1 / 2)
    assert method.reason(after(B), A) == "listed with B"
    assert method.reason(after(A), E) is None


def test_knn_sums_the_similarity_of_the_nearest_lists():
    data = dataset(TRACKS, ["abcd", "ae", "cd"])
    plain = {"decay": 1, "rarity": 0, "sharpness": 1}
    first, second = 2 / 4**0.5, 1 / 2**0.5
    knn = fit("knn", data, **plain)
    assert chances(knn, A, B) == near(first + second, first, first, first, second)
    assert chances(fit("knn", data, neighbours=1, **plain), A, B) == near(1, 1, 1, 1, 0)
    assert knn.reason(after(A, B), C) == "in 1 similar list"
    assert knn.reason(after(B), E) is None


def test_same_artist_shares_each_artists_vote_by_popularity():
    data = dataset(tracks_by(x=2, y=1, z=1), [["x0"]])
    method = fit("same-artist", data, decay=0.5, damping=1)
    assert chances(method, 1, 2) == near(0.5 * 0.75, 0.5 * 0.25, 1, 0)
    assert [method.reason(after(1, 2), row) for row in (0, 3)] == ["more by x", None]


def test_same_artist_counts_a_guest():
    data = dataset([track("duet", ["x", "y"]), track("solo", "y"), track("other", "z")])
    assert chances(fit("same-artist", data), 1) == near(1, 1, 0)


def test_popular_puts_plays_before_the_popularity_column():
    tracks = [track(id, popularity=value) for id, value in zip("abc", [1, 90, 50], strict=True)]
    popular = fit("popular", dataset(tracks, plays={"me": {"a": 1}}))
    assert np.argsort(-chances(popular)).tolist() == [A, B, C]
    assert [popular.reason(after(), row) for row in (A, B)] == ["listed or played once", None]


def test_a_decay_above_one_is_refused():
    with pytest.raises(InputError, match="decay runs from 0 to 1"):
        fit("knn", dataset(TRACKS, ["ab"]), decay=2)
