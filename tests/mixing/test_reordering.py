from itertools import permutations

import numpy as np
import pytest
from sounding import analysed, angles_of, circle, gaps, numbers_of, tasteless, untagged
from toys import dataset, ids_of, track

from tunehelm import InputError
from tunehelm.mixing.reordering import Entry, ReorderRequest, entries_of, reordered
from tunehelm.mixing.tour import cheapest_order


def random_costs(items, seed):
    return np.random.default_rng(seed).integers(1000, size=(items, items), dtype=np.int16)


def cost_of(costs, order):
    order = np.asarray(order)
    return costs[order[..., :-1], order[..., 1:]].sum(-1)


def reorder(data, **fields):
    request, method = ReorderRequest(**fields), tasteless(data).method
    return reordered(method, entries_of(data, request), keep_first=request.keep_first)


@pytest.mark.parametrize("items", [2, 3, 7])
@pytest.mark.parametrize("keep_first", [False, True])
def test_a_short_list_gets_the_best_of_all_orders(items, keep_first):
    orders = [it for it in permutations(range(items)) if it[0] == 0 or not keep_first]
    for seed in range(5):
        costs = random_costs(items, seed)
        order = cheapest_order(costs, keep_first=keep_first)
        assert tuple(order) in orders
        assert cost_of(costs, order) == cost_of(costs, orders).min()


@pytest.mark.parametrize("keep_first", [False, True])
def test_the_search_finds_the_exact_optimum_where_both_can_run(keep_first):
    for seed in range(2):
        costs = random_costs(13, seed)
        searched = cheapest_order(costs, keep_first=keep_first, most_exact=0)
        assert sorted(searched) == list(range(13))
        assert cost_of(costs, searched) == cost_of(
            costs, cheapest_order(costs, keep_first=keep_first)
        )


def test_a_shuffled_arc_is_put_back_in_order():
    ids = [f"t{n}" for n in np.random.default_rng(0).permutation(40) * 2]
    assert set(gaps(numbers_of(reorder(dataset(circle()), tracks=ids)))) == {2}


def test_the_order_runs_the_way_that_the_joins_do():
    angles = angles_of(120)
    data = analysed(untagged(), angles, ends=angles + 0.5)
    assert numbers_of(reorder(data, tracks=["t30", "t20", "t0", "t10"])) == [0, 10, 20, 30]


def test_repeats_and_unknown_entries_all_stay():
    data = dataset([*circle(), track("mute")])
    mix = reorder(data, tracks=["nobody", "t0", "t0", "mute", "t20", "t10", "mute"])
    assert ids_of(mix)[4:] == ["nobody", "mute", "mute"]
    assert sorted(ids_of(mix)[:4]) == ["t0", "t0", "t10", "t20"]
    assert "t0 t0" not in " ".join(ids_of(mix))
    assert "lack of sound: 2 tracks" in mix.notes[1]
    assert "not in the library: 1 track" in mix.notes[2]


@pytest.mark.parametrize("first", ["t10", "mute"])
def test_the_first_track_can_be_kept(first):
    data = dataset([*circle(), track("mute")])
    mix = reorder(data, tracks=[first, "t30", "t0", "t20"], keep_first=True)
    assert ids_of(mix)[0] == first
    assert ids_of(mix)[1:] in (["t0", "t20", "t30"], ["t30", "t20", "t0"])


def test_a_stored_playlist_is_found_by_its_name():
    data = dataset(circle(), {"Road Trip": ["t0", "t20", "t10"]})
    assert ids_of(reorder(data, playlist="road trip"))[1] == "t10"
    with pytest.raises(InputError, match="Road Trip"):
        reorder(data, playlist="road trop")


def test_a_list_with_no_sound_keeps_its_order():
    assert ids_of(reorder(dataset([track("a"), track("b")]), tracks=["b", "a"])) == ["b", "a"]


@pytest.mark.parametrize("fields", [{}, {"tracks": ["x"]}, {"tracks": ["t1"], "playlist": "p0"}])
def test_a_request_must_name_one_list(fields):
    with pytest.raises(InputError, match="ids"):
        reorder(dataset(circle(3)), **fields)


def test_too_long_a_list_is_refused():
    with pytest.raises(InputError, match="at most 10,000"):
        reordered(tasteless(dataset(circle(3))).method, [Entry(0)] * 10_001)
