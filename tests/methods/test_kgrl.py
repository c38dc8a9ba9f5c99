"""The tests share one small library and one network shape, since each shape must be compiled."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from toys import dataset, ring, track

from tunehelm.catalog.arrays import softmax
from tunehelm.errors import InputError, MissingDataError
from tunehelm.methods.kgrl import WEIGHTS, Kgrl
from tunehelm.mixing.method import Context, Fitting
from tunehelm.model.policy import induction
from tunehelm.model.rewards import unit_length
from tunehelm.model.sound_space import sound_directions

SIZE, SCENE = 120, 40
EVERY_TRACK = np.arange(SIZE)
HISTORIES = [np.array([first, first + 1]) for first in range(0, SIZE, 8)]
UNTRAINED = {"pretrain": False, "steps": 40}


def tracks(*columns):
    """Three scenes, each a genre. The columns have nothing to do with them, or with each other."""
    values = np.random.default_rng(0).random((SIZE, len(columns))).tolist()
    return [
        track(
            f"t{n}",
            f"Artist {n // 4}",
            genres=[f"genre {n // SCENE}"],
            **dict(zip(columns, row, strict=True)),
        )
        for n, row in enumerate(values)
    ]


@cache
def library():
    rng = np.random.default_rng(1)
    lists = [number % 3 * SCENE + rng.permutation(SCENE)[:12] for number in range(90)]
    columns = "energy", "valence", "tempo", "popularity", "year"
    return dataset(tracks(*columns), [[f"t{n}" for n in rows] for rows in lists])


@cache
def start(**settings):
    return Kgrl.starting_policy(library(), Fitting(settings=UNTRAINED | settings))


@cache
def from_scratch():
    return Kgrl.reinforced(library(), start(), Fitting(settings=UNTRAINED))


@cache
def anchored(weights, anchor=0.1):
    settings = {"weights": weights, "steps": 40, "anchor": anchor}
    return Kgrl.reinforced(library(), start(), Fitting(settings=settings))


def expected(method):
    """The mean over histories of each measure of the next pick, under the policy."""
    catalog, sounds = library().catalog, sound_directions(library())
    odds = np.array(
        [softmax(method.scores(method.start(Context(h)), EVERY_TRACK)) for h in HISTORIES]
    )
    lasts = np.array(HISTORIES)[:, -1]
    values = {
        "taste": lasts[:, None] // SCENE == EVERY_TRACK // SCENE,
        "smooth": (sounds[lasts] @ sounds.T + 1) / 2,
        "popular": catalog.number("popularity"),
        "recent": catalog.number("year"),
    }
    return {name: (odds * value).sum(1).mean() for name, value in values.items()}


def test_the_weights_are_those_of_table_1():
    guiding = {name: sorted(set(weights) - {"taste"}) for name, weights in WEIGHTS.items()}
    assert guiding == {
        "taste": [],
        "pm-a": ["smooth"],
        "pm-p": ["popular"],
        "pm-n": ["recent"],
        "pm-ap": ["popular", "smooth"],
        "pm-an": ["recent", "smooth"],
        "pm-pn": ["popular", "recent"],
        "pm-all": ["popular", "recent", "smooth"],
    }
    assert all(set(weights.values()) == {1} and "taste" in weights for weights in WEIGHTS.values())


def test_the_prediction_reward_alone_teaches_the_scene():
    assert expected(Kgrl(library(), start(), np.zeros(3), ()))["taste"] < 0.5
    assert expected(from_scratch())["taste"] > 0.8


@pytest.mark.parametrize(
    "weights, measure", [("pm-a", "smooth"), ("pm-p", "popular"), ("pm-n", "recent")]
)
def test_each_weight_raises_its_own_measure(weights, measure):
    assert expected(anchored(weights))[measure] > expected(anchored("taste"))[measure] + 0.1


def test_the_induced_vector_comes_to_point_at_the_scene_of_the_history():
    def agreement(policy):
        means = np.array([policy.after(history).mean for history in HISTORIES])
        scenes = policy.graph.reshape(3, SCENE, -1).mean(1)[:, : means.shape[1]]
        induced = unit_length(induction(np, policy.weights, means))
        return (induced * unit_length(scenes)[np.array(HISTORIES)[:, 0] // SCENE]).sum(1).mean()

    assert agreement(start()) < 0.3
    assert agreement(from_scratch().policy) > 0.6


def test_the_anchor_holds_a_policy_near_its_start():
    held, loose = expected(anchored("pm-p", 20)), expected(anchored("pm-p"))
    assert held["popular"] < loose["popular"] - 0.1


def test_the_mean_is_of_graph_vectors_and_the_paper_scores_by_them_alone():
    policy, history = start(form="paper"), np.array([3, 50, 90])
    memory = policy.after(history)
    np.testing.assert_allclose(memory.mean, policy.graph[history, :50].mean(0), atol=1e-6)
    relearned = replace(policy, vectors=policy.vectors + 1)
    assert np.ptp(policy.logits(memory, EVERY_TRACK)) > 0
    np.testing.assert_array_equal(
        relearned.logits(memory, EVERY_TRACK), policy.logits(memory, EVERY_TRACK)
    )


def test_ablations_leave_their_part_out():
    history = np.array([3, 50])
    no_induction = start(induction=False)
    assert not induction(np, no_induction.weights, no_induction.after(history).mean).any()
    assert start(graph=False).after(history).mean.size == 0


def test_a_reward_with_no_data_is_left_out_and_says_so():
    bare = replace(library(), catalog=dataset(tracks()).catalog)
    settings = UNTRAINED | {"weights": "pm-all", "steps": 2}
    acoustics, years, plays = Kgrl.reinforced(bare, start(), Fitting(settings=settings)).notes()
    assert "left out: no track has acoustic columns" in acoustics
    assert "left out: no track differs in release year" in years
    assert "counts plays" in plays
    assert anchored("pm-a").notes() == []


def test_one_list_of_bare_ids_is_enough_but_not_for_the_papers_form():
    data = dataset([track(id) for id in "abc"], [["a", "b"]])
    method = Kgrl.fit(data, Fitting(settings=UNTRAINED | {"steps": 2}))
    assert "no graph" in method.notes()[0]
    assert np.isfinite(method.scores(method.start(Context(np.array([0]))), np.arange(3))).all()
    with pytest.raises(MissingDataError, match="no track has an artist or a genre"):
        Kgrl.fit(data, Fitting(settings={"form": "paper"}))


@pytest.mark.parametrize(
    "settings, cause",
    [
        ({"weights": "pm-x"}, "Use one of: taste, pm-a"),
        ({"discount": 1.5}, "discount runs from 0 to 1"),
        ({"form": "paper", "graph": False}, "scores by the graph"),
    ],
)
def test_a_bad_setting_is_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        Kgrl.fit(ring(), Fitting(settings=settings))


def test_a_changed_library_keeps_what_was_learned():
    method, history = anchored("pm-p"), np.array([1, 2])
    old = tracks("energy", "valence", "tempo", "popularity", "year")
    laid = method.laid_over(dataset([track("new", "Artist 0"), *old]), Fitting())
    before = method.scores(method.start(Context(history)), EVERY_TRACK)
    after = laid.scores(laid.start(Context(history + 1)), np.arange(SIZE + 1))
    np.testing.assert_allclose(after[1:], before, atol=1e-3)
    np.testing.assert_allclose(laid.policy.graph[0], method.policy.graph[:4].mean(0), atol=1e-6)
