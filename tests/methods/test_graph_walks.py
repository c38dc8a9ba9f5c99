"""acoustic-walk, pgpr and pgpr-acoustic."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from toys import dataset, ring, track

from tunehelm.catalog.arrays import Ragged
from tunehelm.errors import MissingDataError
from tunehelm.methods import method_class
from tunehelm.methods.acoustic_walk import AcousticWalk
from tunehelm.methods.pgpr import Pgpr
from tunehelm.mixing.method import Context, Fitting
from tunehelm.model.path_graph import Kind, PathGraph
from tunehelm.model.path_policy import PathPolicy
from tunehelm.model.sound_links import relinked, sound_links
from tunehelm.model.sound_space import sound_directions
from tunehelm.training import pgpr


def sounding(count, seed=0):
    values = np.random.default_rng(seed).random((count, 3)).tolist()
    return [
        track(f"s{seed} {n}", energy=e, valence=v, tempo=t) for n, (e, v, t) in enumerate(values)
    ]


def scores(method, history):
    state = method.start(Context(np.array(history)))
    return method.scores(state, np.arange(len(method.data.catalog)))


def test_links_go_to_the_ten_greatest_cosines():
    data = dataset([*sounding(40), track("silent")])
    directions = sound_directions(data)[:40]
    nearest = np.argsort(-directions @ directions.T)[:, 1:11]
    np.testing.assert_array_equal(sound_links(data), [*nearest, [-1] * 10])


def test_twins_link_to_each_other_and_never_to_themselves():
    twins = [track(id, energy=energy) for id, energy in zip("abc", (0.9, 0.9, 0.1), strict=True)]
    assert sound_links(dataset(twins))[:2, :3].tolist() == [[1, 2, -1], [0, 2, -1]]


def test_a_changed_catalogue_links_its_new_tracks_and_forgets_lost_ones():
    earlier = dataset(sounding(40))
    later = dataset(sounding(2, seed=1) + sounding(40)[1:])
    before = sound_links(earlier)
    links, afresh = relinked(before, earlier, later), sound_links(later)
    lost = (before[1:] == 0).any(1)
    np.testing.assert_array_equal(links[:2], afresh[:2])
    np.testing.assert_array_equal(links[2:][lost], afresh[2:][lost])
    np.testing.assert_array_equal(links[2:][~lost], before[1:][~lost] + 1)


@pytest.mark.parametrize("name", ["acoustic-walk", "pgpr-acoustic"])
def test_with_no_acoustics_it_names_the_columns(name):
    with pytest.raises(MissingDataError, match="danceability"):
        method_class(name).fit(ring(), Fitting())


def test_a_walk_values_a_track_by_the_best_cosines_that_follow_it():
    corners = {"a": (1, 0), "twin": (1, 0), "b": (-1, 1), "c": (-1, -1)}
    data = dataset([track(id, energy=float(x), tempo=float(y)) for id, (x, y) in corners.items()])
    method = AcousticWalk.fit(data, Fitting(settings={"discount": 0.5}))
    # Standardised, b is (-1, sqrt 2): its cosine is -1 / sqrt 3 with a, and -1 / 3 with c.
    to_and_fro = sum(0.5**step for step in range(10))
    np.testing.assert_allclose(method.values[[0, 2]], [to_and_fro, to_and_fro - 1 - 3**-0.5], 1e-5)
    assert scores(method, [2]).argmax() in (0, 1)
    assert scores(AcousticWalk.fit(data, Fitting(settings={"discount": 0})), [2]).argmax() == 3


def reached(links, history):
    """What an agent with no preferences finds in a small graph, as (middle kind, end) pairs."""
    tracks = [track("a", "X", genres=["g"]), track("b", "X"), track("c", genres=["g"])]
    graph = PathGraph.of(dataset([*tracks, *map(track, "def")], [["a", "d"]]), links)
    vectors = graph.node_vectors(np.ones((6, 2), np.float32))
    policy = PathPolicy(
        graph, vectors, np.eye(6), pgpr._initial_weights(np.random.default_rng(0), 6)
    )
    paths = policy.search(policy.walkers(Ragged.of([history])))
    return {(Kind(graph.kinds(middle)), "abcdef"[end]) for _, middle, end in paths}


def test_paths_go_through_an_artist_a_genre_or_a_list_and_end_outside_the_history():
    none = np.zeros((6, 0), int)
    assert reached(none, [0]) == {(Kind.ARTIST, "b"), (Kind.GENRE, "c"), (Kind.LIST, "d")}
    assert reached(none, [0, 1, 3]) == {(Kind.GENRE, "c")}
    assert reached(none, [5]) == set()


def test_an_acoustic_edge_is_one_more_way():
    links = np.array([[-1]] * 5 + [[4]])
    assert reached(links, [5]) == {(Kind.TRACK, "e")}


def scene_tracks():
    """Each artist has a track in each of ten scenes, so only a list keeps to a scene."""
    return [track(f"t{n}", f"Artist {n % 20}", genres=[f"genre {n % 7}"]) for n in range(200)]


@cache
def fitted():
    rng = np.random.default_rng(0)
    lists = [[f"t{n % 10 * 20 + at}" for at in rng.permutation(20)[:6]] for n in range(200)]
    return Pgpr.fit(dataset(scene_tracks(), lists), Fitting())


def test_the_agent_learns_the_paths_that_end_well():
    def in_scene(method):
        ends = [method.start(Context(20 * n + np.arange(3))).paths[:, -1] for n in range(10)]
        return np.mean([np.mean(found // 20 == n) for n, found in enumerate(ends)])

    policy = fitted().policy
    weights = pgpr._initial_weights(np.random.default_rng(0), policy.vectors.shape[1])
    untrained = replace(fitted(), policy=replace(policy, weights=weights))
    assert in_scene(fitted()) > max(0.9, in_scene(untrained) + 0.1)


def test_reached_tracks_come_first_and_have_their_path_as_a_reason():
    method = fitted()
    state = method.start(Context(np.array([0, 1])))
    ends = np.unique(state.paths[:, -1])
    ranking = np.argsort(-scores(method, [0, 1]))
    assert set(ranking[: len(ends)]) == set(ends)
    assert method.reason(state, ranking[0]) in ("in a list with Song t0", "in a list with Song t1")
    assert method.reason(state, ranking[-1]) is None


def test_a_new_list_is_walked_without_training_again():
    data = dataset([track("new"), *scene_tracks()], [["t5", "new"]])
    laid = fitted().laid_over(data, Fitting())
    assert laid.reason(laid.start(Context(np.array([6]))), 0) == "in a list with Song t5"
    np.testing.assert_array_equal(laid.policy.vectors[1:201], fitted().policy.vectors[:200])
