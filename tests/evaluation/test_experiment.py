from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
import pytest
from toys import DAY, dataset, ring, track

from tunehelm.catalog.dataset import Sequences
from tunehelm.catalog.records import Standing
from tunehelm.errors import InputError, MissingDataError
from tunehelm.evaluation import Entrant, Plan, Split, evaluate
from tunehelm.evaluation.continuations import Continuations
from tunehelm.evaluation.plan import Holdout
from tunehelm.evaluation.tuning import climb
from tunehelm.methods import method_class
from tunehelm.mixing import mixer
from tunehelm.mixing.method import Fitting, Method
from tunehelm.mixing.request import Steer

RANKING_ONLY = Plan(continuations=0)


@dataclass(frozen=True)
class InRowOrder(Method):
    """Ranks the first row first."""

    @classmethod
    def fit(cls, data, fitting):
        return cls(data)

    def scores(self, state, allowed):
        return -100.0 * allowed


class Flat(InRowOrder):
    def scores(self, state, allowed):
        return np.zeros(len(allowed))


class Broken(InRowOrder):
    def scores(self, state, allowed):
        return np.full(len(allowed), np.nan)


@dataclass(frozen=True)
class Stepper(Method):
    """Predicts the track that is `step` rows on, and notes what it was fitted on."""

    step: int
    settings: ClassVar = {"step": (3, 2, 1)}
    fits: ClassVar = []

    @classmethod
    def fit(cls, data, fitting):
        cls.fits.append(data.sequences.tracks.lengths > 0)
        return cls(data, cls.chosen(fitting)["step"])

    def scores(self, state, allowed):
        return 1.0 * (allowed == (state.history[-1] + self.step) % len(self.data.catalog))


def holding_out(tracks, train, test):
    data = dataset(tracks, [*train, *test])
    entries = data.sequences.tracks
    held = entries.owners >= len(train)
    later = np.arange(len(held)) > entries.offsets[entries.owners]
    return Split(data, Holdout(), held, np.flatnonzero(held & later))


def means(report, name, section):
    return {key: figure.mean for key, figure in report.results[name].figures[section].items()}


@pytest.fixture(scope="module")
def split():
    return Split.of(ring(playlists=200))


def test_ranks_with_and_without_repeats():
    # With repeats, c, a and d rank 3, 1 and 4. Without, a is no case, and c and d rank 2 and 2.
    split = holding_out([track(id) for id in "abcde"], ["ab"], ["acad"])
    report = evaluate(split, [InRowOrder], Plan(cutoffs=(3,), continuations=0))
    assert means(report, "InRowOrder", "repeats") == pytest.approx(
        {"hr@3": 2 / 3, "ndcg@3": (1 / 2 + 1) / 3, "mrr@3": (1 / 3 + 1) / 3}
    )
    assert means(report, "InRowOrder", "no_repeats") == pytest.approx(
        {"hr@3": 1, "ndcg@3": 1 / np.log2(3), "mrr@3": 1 / 2}
    )
    assert (report.sizes.repeat_cases, report.sizes.cold_cases) == (1, 2)


def test_a_capped_history_is_all_that_counts_as_heard():
    split = holding_out([track(id) for id in "abcde"], ["ab"], ["acad"])
    report = evaluate(split, [InRowOrder], Plan(history=1, continuations=0))
    assert report.sizes.repeat_cases == 0
    assert means(report, "InRowOrder", "no_repeats")["mrr@10"] == pytest.approx(
        (1 / 2 + 1 + 1 / 3) / 3
    )


@pytest.mark.parametrize("method", ["random", Flat])
def test_chance_scores_k_over_n(method):
    rows = np.random.default_rng(0).integers(200, size=(2000, 5))
    data = replace(ring(200), sequences=Sequences.playlists(rows))
    report = evaluate(Split.of(data, share=0.5), [method], Plan(sampled=True, continuations=0))
    [result] = report.results.values()
    for section, rivals in [("repeats", 200), ("sampled", 101)]:
        for k in (1, 5, 20):
            chance = k / rivals
            error = (chance * (1 - chance) / report.sizes.cases) ** 0.5
            assert result.figures[section][f"hr@{k}"].mean == pytest.approx(chance, abs=3 * error)


def test_list_measures():
    # Standardised, the sounds are -1 and 1 on one axis.
    rows = zip("abcdef", "xxyzzw", [0, 0, 0, 1, 1, 1], range(6), strict=True)
    tracks = [
        track(id, artist, energy=energy, year=2000 + n, popularity=10 * n)
        for id, artist, energy, n in rows
    ]
    split = holding_out(tracks, ["ab", "af"], ["cadf"])
    plan = Plan(prefix=1, length=3, cutoffs=(2,))
    found = means(evaluate(split, [InRowOrder], plan), "InRowOrder", "continuation")
    # After c it lists a, b and d, where the truth is a, d and f, of which d is cold.
    assert found == pytest.approx(
        {
            "r_precision": 2 / 3,
            "recall": 2 / 3,
            "warm_recall": 1 / 2,
            "cold_recall": 1,
            "f1@2": 1 / 2,
            "smoothness": (1 + 1 - 1) / 3,
            "popularity": 40 / 3,
            "year": 2000 + 4 / 3,
            "artist_variety": 2 / 3,
            "popularity_bias": (5.5 + 4 + 1.5) / 6 / 3 - 0.5,
            "coverage": 3 / 6,
        }
    )


def test_mixes_keep_the_rules_and_continuations_have_none():
    tracks = [track(f"t{n}", "One" if n < 4 else f"Artist {n}") for n in range(12)]
    split = holding_out(tracks, [["t0", "t1"]], [["t11", "t0"]])
    report = evaluate(split, [InRowOrder], Plan(length=4))
    assert means(report, "InRowOrder", "continuation")["artist_variety"] == 1 / 4
    assert means(report, "InRowOrder", "mix")["artist_variety"] == 1


def test_the_steer_reaches_the_mixer(split, monkeypatch):
    requests, make_mix = [], mixer.make_mix

    def recording(method, request):
        requests.append(request)
        return make_mix(method, request)

    monkeypatch.setattr(mixer, "make_mix", recording)
    evaluate(split, ["markov"], Plan(continuations=2, steer=Steer(popular=1)))
    assert [request.steer.popular for request in requests] == [1, 1]


def test_a_list_that_is_split_is_continued_from_its_training_part():
    split = Split.of(ring(length=8), by="position", share=0.25)
    openings = Continuations(split, Plan(prefix=2)).openings
    assert {(len(one.context.history), len(one.truth)) for one in openings} == {(6, 2)}


def test_a_placeholder_is_never_the_true_track():
    tracks = [track("a"), track("b"), track("x", standing=Standing.PLACEHOLDER)]
    split = Split.of(dataset(tracks, ["axb"] * 40), share=0.5)
    assert split.targets.tolist() == [1] * 20
    assert means(evaluate(split, ["markov"]), "markov", "repeats")["hr@1"] == 1


def test_differences_are_paired(split):
    twin = Entrant("random", label="twin")
    report = evaluate(split, ["random", twin, "markov"], Plan(continuations=0, seeds=(0, 1)))
    alone = report.results["twin"].figures["repeats"]["hr@10"]
    paired = report.results["twin"].differences["random"]["repeats"]["hr@10"]
    assert alone.low < alone.mean < alone.high
    assert alone.by_seed[0] != alone.by_seed[1]
    assert (paired.low, paired.mean, paired.high, paired.sign) == (0, 0, 0, 0)
    gain = report.results["markov"].differences["random"]["repeats"]["hr@10"]
    assert (gain.mean, gain.sign) == (pytest.approx(1 - alone.mean), 1)


def test_a_method_that_cannot_run_does_not_stop_the_others():
    data = dataset([track(id) for id in "abc"], ["abc"] * 60)
    report = evaluate(Split.of(data), ["same-artist", Broken, "markov"])
    assert list(report.results) == ["markov"]
    assert "No track has an artist" in report.failures["same-artist"]
    assert "finite" in report.failures["Broken"]
    with pytest.raises(MissingDataError, match="same-artist: No track has an artist"):
        evaluate(Split.of(data), ["same-artist"])


def test_tuning_sees_only_the_training_part(split):
    Stepper.fits.clear()
    result = evaluate(split, [Stepper], Plan(tune=5, continuations=0)).results["Stepper"]
    assert (result.settings, result.trials) == ({"step": 1}, 3)
    assert [int(seen.sum()) for seen in Stepper.fits] == [162, 162, 162, 180]
    assert not any(seen[split.groups].any() for seen in Stepper.fits)


def test_a_given_setting_is_not_tuned(split):
    entrant = Entrant(Stepper, {"step": 2})
    result = evaluate(split, [entrant], Plan(tune=5, continuations=0)).results["Stepper"]
    assert (result.settings, result.trials) == ({"step": 2}, 0)


def test_the_search_keeps_to_its_budget():
    grid, tried = {"a": (0, 1, 2), "b": (0, 1, 2)}, []

    def score(settings):
        tried.append(settings)
        return settings["a"] + settings["b"]

    assert climb(grid, 3, score)[1] == len(tried) == 3
    assert climb(grid, 9, score)[0] == {"a": 2, "b": 2}


def test_the_search_tries_every_value_in_order_before_any_again():
    tried = []

    def score(settings):
        tried.append((settings["a"], settings["b"]))
        return settings["b"] - abs(settings["a"] - 1)

    assert climb({"a": (0, 1, 2), "b": (0, 1, 2)}, 99, score) == ({"a": 1, "b": 2}, 7)
    assert tried == [(0, 0), (1, 0), (2, 0), (1, 1), (1, 2), (0, 2), (2, 2)]


def test_a_fitted_model_is_taken_only_if_it_saw_no_more_than_the_training_part(split):
    fair, leaky = (method_class("markov").fit(d, Fitting()) for d in (split.train, split.data))
    report = evaluate(split, [fair, Entrant(leaky, label="leaky")], RANKING_ONLY)
    assert means(report, "Markov", "repeats")["hr@1"] == 1
    assert "split.train" in report.failures["leaky"]


@pytest.mark.parametrize(
    ("entrants", "message"),
    [
        (["nope"], "No method is named 'nope'"),
        (["knn", "knn"], "named 2 times"),
        (["no_such_module:Thing"], "cannot be imported"),
        (["pathlib:Path"], "Path is not a method"),
        ([Method], "Method is not a method"),
        ([Entrant("knn", {"k": 5})], "no setting named 'k'. Use one of: decay"),
        ([Entrant("knn", {"neighbours": 0})], "cannot be 0"),
        ([Entrant("knn", {"neighbours": 1.5})], "cannot be 1.5"),
        ([Entrant("knn", {"decay": "high"})], "cannot be 'high'"),
    ],
)
def test_bad_entrants_are_refused(split, entrants, message):
    with pytest.raises(InputError, match=message):
        evaluate(split, entrants)


def test_a_request_cannot_name_a_class():
    with pytest.raises(InputError, match="No method is named"):
        method_class("tunehelm.methods.knn:SessionKnn")


@pytest.mark.parametrize(
    ("playlists", "holdout", "message"),
    [
        ([], {}, "no playlists or listens"),
        (["ab"] * 5, {}, "too little data to split by playlist"),
        (["ab"] * 50, {"by": "time"}, "needs listens with times"),
        (["ab" * 20], {"share": 0.9}, "nothing to train on"),
        (["ab"] * 50, {"by": "artist"}, "by must be one of playlist, position, time"),
    ],
)
def test_a_split_that_cannot_be_made_says_why(playlists, holdout, message):
    with pytest.raises(InputError, match=message):
        Split.of(dataset([track("a"), track("b")], playlists), **holdout)


@pytest.mark.parametrize(("by", "counted"), [("playlist", 1), ("position", 1), ("time", 0)])
def test_no_held_out_listen_reaches_the_training_part(by, counted):
    sessions = [("ana", day * DAY, "ab" * 10) for day in range(10)]
    plays = {"ana": {"a": 100}, "ben": {"b": 7}}
    split = Split.of(dataset([track("a"), track("b")], sessions=sessions, plays=plays), by=by)
    assert split.train.play_counts.plays.tolist() == [7] * counted
    assert np.nanmax(split.train.heard.last_times) < 9 * DAY
    asked = [context.time for context in split.contexts(None)]
    assert (asked < split.data.sequences.times[split.cases]).all()
