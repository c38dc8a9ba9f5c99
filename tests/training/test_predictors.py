"""Factors from sound: Wang's CNN, ridge regression, and the default's choice between them."""

import subprocess
import sys
from dataclasses import replace
from functools import cache

import jax.numpy as jnp
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from planted import library, planted, recovered, sessions_of, with_sounds
from scipy import sparse
from toys import dataset, track

from tunehelm.catalog.sounds import RECORD
from tunehelm.engine import Engine
from tunehelm.methods import method_class
from tunehelm.mixing.method import Context, Fitting
from tunehelm.model.by_ear import floored
from tunehelm.model.cnn import cnn_features, initial_cnn
from tunehelm.progress import silent
from tunehelm.training.by_ear import fit_by_ear
from tunehelm.training.cnn import Targets, wang_loss
from tunehelm.training.wmf import Factorised, fit_wmf, play_matrix

STYLES = 4


def fit(name, data, **settings):
    return method_class(name).fit(data, Fitting(settings=settings))


@cache
def styled(count=160, listens=400, told_by="body"):
    """Track n is in style n % STYLES, each listener keeps to one, and the last quarter is unplayed.

    Style is one descriptor of many ("body"), or the pace at which a timbre swings ("frames").
    """
    rng, records = np.random.default_rng(0), np.zeros(count, RECORD)
    style, withheld = np.arange(count) % STYLES, np.arange(count) >= 0.75 * count
    records["body"][:, :12] = rng.normal(0, 6, (count, 12))
    records["frames"] = rng.integers(-3, 4, records["frames"].shape)
    if told_by == "body":
        records["body"][:, -STYLES:] = 0.1 * np.eye(STYLES)[style]
    elif told_by == "frames":
        phases = np.outer(np.pi / np.array([2, 3, 4, 6])[style], np.arange(72))
        records["frames"][:, 0] += (30 * np.sin(phases + rng.random((count, 1)) * 7)).astype("i1")
    tastes = (style == np.arange(STYLES)[:, None]) * ~withheld
    sessions = sessions_of(tastes / tastes.sum(1, keepdims=True), listens, rng)
    return library(count, sessions, rng), records, withheld


def precision(method, withheld):
    """The share of the best quarter of the withheld tracks that is in the history's style."""
    tracks, right = np.flatnonzero(withheld), []
    for style in range(STYLES):
        scores = method.scores(method.start(Context(style + STYLES * np.arange(5))), tracks)
        right.append(tracks[np.argsort(-scores)[: len(tracks) // STYLES]] % STYLES == style)
    return np.mean(right)


def by_ear(data):
    confidence = play_matrix(data)
    confidence.data = 1 + 5 * confidence.data
    return fit_by_ear(data, fit_wmf(confidence, STYLES, 10, 6, 0), "tested", 0, silent)


def test_plays_are_summed_and_in_the_form_that_implicit_takes():
    data = dataset([track("a"), track("b")], [["b", "a", "b"]], plays={"ann": {"a": 3}})
    plays = play_matrix(data)
    assert (plays.data.tolist(), plays.indices.tolist()) == ([1, 2, 3], [0, 1, 0])
    assert isinstance(plays, sparse.csr_matrix)
    assert plays.indices.dtype == plays.indptr.dtype == np.int32


def test_the_loss_is_equation_4_less_a_constant():
    rng = np.random.default_rng(0)
    played = rng.random((7, 5)) < 0.4
    confidence = 1 + played * rng.uniform(1, 30, played.shape)
    listeners, songs, first, second = (rng.standard_normal((n, 3)) for n in (7, 5, 5, 5))
    wmf = Factorised(sparse.csr_matrix(confidence * played), listeners, songs)

    def printed(guess):
        weighted = confidence * (played - listeners @ guess.T) ** 2
        return ((songs - guess) ** 2).sum() + weighted.sum()

    targets = Targets.of(wmf, np.arange(5))
    ours = wang_loss(first, targets) - wang_loss(second, targets)
    assert ours == pytest.approx(printed(first) - printed(second))


def test_numpy_serves_what_jax_trains():
    rng = np.random.default_rng(0)
    scaling = dict.fromkeys(("centre", "scale", "movement scale"), np.full(12, 0.1, np.float32))
    weights, frames = initial_cnn(rng, 2) | scaling, rng.integers(-127, 128, (3, 12, 21), np.int8)
    served = cnn_features(np, weights, frames)
    assert served.std() > 0.1
    assert_allclose(served, cnn_features(jnp, weights, jnp.asarray(frames)), atol=1e-3)


def test_the_cnn_recovers_factors_planted_in_audio():
    data, factors, withheld = planted(120, listens=3000, seed=0)
    method = fit("phrr", data)
    assert recovered(method.factors.vectors(data), factors, withheld).min() > 0.7
    assert "0 by song, 0 by artist and 120 from sound, by the CNN" in method.notes()[1]


def test_phrr_places_tracks_that_are_analysed_later_and_may_keep_played_factors():
    data, records, withheld = styled(listens=2400)
    early = fit(
        "phrr",
        with_sounds(data, records, ~withheld),
        sound="ridge",
        predicts="unplayed",
        regularisation=30.0,
    )
    later = early.laid_over(with_sounds(data, records), Fitting())
    assert precision(early, withheld) < 0.45 < 0.7 < precision(later, withheld)
    before, after = (method.factors.vectors(method.data) for method in (early, later))
    assert_array_equal(before[~withheld], after[~withheld])


@pytest.mark.parametrize(("listens", "has_policy"), [(400, False), (2400, True)])
def test_the_default_places_unplayed_tracks_whenever_they_are_analysed(
    listens, has_policy, monkeypatch
):
    monkeypatch.setattr("tunehelm.training.taste.FEWEST_POLICY_CASES", 450)
    data, records, withheld = styled(listens=listens)
    early = fit("default", with_sounds(data, records, ~withheld))
    later = early.laid_over(with_sounds(data, records), Fitting())
    assert (early.taste.policy is not None) == has_policy
    assert "by ridge regression." in early.findings()[0]
    assert "CNN" not in early.findings()[0]  # too few tracks to try it
    assert precision(early, withheld) < 0.45 < 0.8 < precision(later, withheld)
    if has_policy:
        alone = replace(later.taste, ranker=None, shares=later.taste.shares | {"likeness": 0.0})
        assert precision(replace(later, taste=alone), withheld) > 0.65
    again = later.laid_over(early.data, Fitting()).taste.likeness.by_ear
    assert_array_equal(again.vectors, early.taste.likeness.by_ear.vectors)


def test_the_cnn_is_chosen_where_only_the_course_of_the_sound_tells():
    data, records, withheld = styled(800, 8000, "frames")
    chosen = by_ear(with_sounds(data, records))
    assert "by the CNN." in chosen.findings()[0]
    assert chosen.explained["cnn"] > chosen.explained["ridge"] + 0.3
    nearest = (chosen.vectors[withheld] @ chosen.vectors[~withheld].T).argmax(1)
    assert np.mean(nearest % STYLES == np.flatnonzero(withheld) % STYLES) > 0.9


def test_sound_that_says_nothing_is_not_used():
    chosen = by_ear(with_sounds(*styled(told_by="nothing")[:2]))
    assert (chosen.predictor, chosen.vectors.size) == (None, 0)
    assert "no vector from sound" in chosen.findings()[0]


def test_sound_that_only_repeats_the_tags_is_not_used():
    data, records, _ = styled(listens=4000)
    tagged = dataset([track(f"t{n}", genres=[f"Style {n % STYLES}"]) for n in range(len(records))])
    chosen = by_ear(with_sounds(replace(data, catalog=tagged.catalog), records))
    assert chosen.predictor is None
    assert chosen.explained["tags"] > 0.8


def test_the_ranker_cannot_sink_an_unplayed_track_below_those_that_it_never_saw():
    data = dataset([track(id) for id in "abcd"], [["a"]])
    tracks, first, ranked = np.arange(4), np.array([-1.0, -2, -3, -6]), np.array([-9.0, -9, -1, -9])
    heard = with_sounds(data, np.zeros(4, RECORD), tracks < 3)
    assert floored(heard, tracks, first, ranked).tolist() == [-9, -5, -1, -9]
    assert floored(data, tracks, first, ranked) is ranked


def test_a_new_analysis_of_a_track_moves_it():
    data, records, _ = styled()
    before, after = with_sounds(data, records), with_sounds(data, np.roll(records, 1))
    chosen = by_ear(before)
    laid = chosen.laid_over(before, after, np.arange(len(records)))
    assert_allclose(laid.vectors, np.roll(chosen.vectors, 1, 0), atol=1e-5)


def test_an_overlay_imports_no_jax(tmp_path):
    data, records, withheld = styled()
    method = fit("default", with_sounds(data, records, ~withheld), sound="cnn")
    Engine("default", method).save(tmp_path / "early")
    Engine.fit(with_sounds(data, records), "random").save(tmp_path / "later")
    script = """
import sys
from tunehelm import Engine
laid = Engine.load("early").laid_over(Engine.load("later").method.data)
print(laid.method.taste.likeness.by_ear.predictor.kind, "jax" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed.split() == ["cnn", "False"]
