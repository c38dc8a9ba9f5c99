"""Evidence against counts made by hand."""

import numpy as np
import pytest
from toys import dataset, track

from tunehelm.catalog.arrays import Ragged
from tunehelm.model.ballots import Ballots, own_votes
from tunehelm.model.counts import PASSAGE, Counts
from tunehelm.model.evidence import gather
from tunehelm.model.groups import SMOOTHING, Groups
from tunehelm.model.likeness import Likeness
from tunehelm.model.overlay import carried_over
from tunehelm.model.policy import Policy, initial_weights

TRACKS = [track(id, artist) for id, artist in zip("abcde", "XYXZZ", strict=True)]
LISTS = ["abc", "abc", "dbe", "b", "d"]


def evidence_after(history, lists=LISTS, *, ordered=True):
    data = dataset(TRACKS, lists, ordered=ordered)
    counts, rows = Counts.of(data), np.array(["abcde".index(id) for id in history])
    likeness = Likeness.of(data, np.zeros((5, 2), np.float32))
    return gather(
        data,
        counts,
        likeness,
        Ballots.cast(data, counts, rows, own_votes(counts, None)),
        np.arange(5),
    )


def counted(column):
    return np.expm1(column).round(4).tolist()


def test_transitions_stop_at_the_end_of_a_list():
    assert counted(evidence_after("ab")["next"]) == [0, 0, 2, 0, 1]


def test_only_lists_in_the_same_order_vote_by_order():
    assert counted(evidence_after("ab")["next in the same order"]) == [0, 0, 1, 0, 0]
    assert counted(evidence_after("db")["next in the same order"]) == [0, 0, 0, 0, 1]


def test_an_earlier_track_anchors_a_list_past_one_that_was_swapped_or_added():
    lists = ["e" * 7, "abc", "e" * 7]
    assert (evidence_after("ad", lists)["in step at best"] > 0).tolist() == [0, 0, 1, 0, 0]
    assert (evidence_after("ad", lists)["passed over at best"] > 0).tolist() == [0, 1, 0, 0, 0]


def test_unordered_lists_give_co_occurrence_and_no_transitions():
    evidence = evidence_after("a", ordered=False)
    assert not evidence["next"].any()
    assert not evidence["follows the last"].any()
    assert (evidence["in near lists"] > 0).tolist() == [1, 1, 1, 0, 0]


def test_a_passage_joins_lists_that_are_stored_side_by_side():
    evidence = evidence_after("a", ["a", "b", *["c"] * PASSAGE, "d"])
    assert not evidence["in near lists"].any()
    assert (evidence["in near passages"] > 0).tolist() == [1, 1, 1, 0, 0]


def test_a_list_counts_by_how_likely_it_was_to_give_the_history():
    groups = Groups.of(Ragged.of([[0, 0, 1], [0, 2, 2, 2], [1, 2]]), 3)
    match = groups.match(np.array([0]), np.ones(1))
    imagined = SMOOTHING * 3.5 / 9
    likelihoods = np.array([(2 + imagined) / (3 + SMOOTHING), (1 + imagined) / (4 + SMOOTHING)])
    order = match.nearest.argsort()
    assert match.nearest[order].tolist() == [0, 1]
    assert match.weights[1, order] == pytest.approx(likelihoods / likelihoods.sum())


def test_a_track_is_overdue_once_its_own_period_has_passed():
    overdue = evidence_after("abacde")["overdue by its period here"]
    assert np.exp(overdue) == pytest.approx([4 / 2, 1, 1, 1, 1])


def test_lags_count_back_from_the_end_of_the_history():
    evidence = evidence_after("adab")
    assert counted(evidence["lag"]) == [2, 1, 0, 3, 0]
    assert counted(evidence["times seen"]) == [2, 1, 0, 1, 0]
    assert counted(evidence["artist lag"]) == [2, 1, 2, 3, 3]


def test_the_next_track_of_a_rotation_is_due():
    assert evidence_after("abcdab")["exactly due"].argmax() == 2


def test_stepping_the_policy_equals_reading_the_history_at_once():
    rng = np.random.default_rng(0)
    policy = Policy(initial_weights(rng, 4, 4, 4), rng.normal(size=(5, 4)).astype("f4"))
    whole = policy.after(np.array([0, 3, 1]))
    stepped = policy.after(np.array([1]), policy.after(np.array([0, 3])))
    assert stepped.hidden == pytest.approx(whole.hidden, abs=1e-6)
    assert whole.mean == pytest.approx(policy.vectors[[0, 3, 1]].mean(0), abs=1e-6)


def test_a_new_track_takes_its_artists_mean_or_else_its_genres_or_else_everyones():
    old = [track("a", "X", genres=["g"]), track("b", "X"), track("c", "Y", genres=["g"])]
    new = [track("d", "X", genres=["g"]), track("e", "Z", genres=["g"]), track("f", "Z")]
    vectors = np.array([[0], [2], [10]], np.float32)
    carried = carried_over(vectors, np.array([-1, -1, -1, 0, 1, 2]), dataset(new + old).catalog)
    assert carried[:, 0].tolist() == [1, 5, 4, 0, 2, 10]
