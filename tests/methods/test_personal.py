"""One listener's taste in the default engine, on libraries too small for a ranker."""

from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest
from toys import DAY, NOW, dataset, ids_of, track, tracks_by

from tunehelm import Engine
from tunehelm.catalog.dataset import Marks
from tunehelm.catalog.records import Standing

HOUR = 3600
TRACKS = tracks_by(**dict.fromkeys("abcdefghijklmnopqrst", 4))


def at(time):
    return datetime.fromtimestamp(time, UTC)


def marks(data, values):
    rows = np.array([data.catalog.ids.find(id_) for id_ in values])
    numbers = np.array(list(values.values()), np.float32)
    return Marks(np.zeros(len(rows), np.int32), rows, numbers, np.full(len(rows), NOW - 9 * DAY))


def odds(engine, **request):
    return {pick.id: pick.score for pick in engine.next("t0", top=100, **request).tracks}


@pytest.fixture(scope="module")
def even():
    """Ann has played the first track of each of eight artists once, on one day."""
    sessions = [("ann", NOW - 9 * DAY + 2 * HOUR * n, [f"{a}0"]) for n, a in enumerate("abcdefgh")]
    return Engine.fit(dataset(TRACKS, sessions=sessions))


def test_one_skip_changes_nothing_and_repeated_skips_do(even):
    data = even.method.data
    before = odds(even)
    after = odds(even.laid_over(replace(data, skips=marks(data, {"a0": 1, "b0": 3, "c0": 9}))))
    change = {id_: after[id_] - before[id_] - (after["d0"] - before["d0"]) for id_ in before}
    assert change["a0"] == pytest.approx(0, abs=0.01)
    assert change["c0"] < change["b0"] < -1
    # Three skips are excused for an artist, and nine reach the artist's other tracks.
    assert change["b1"] == pytest.approx(0, abs=0.01)
    assert change["c1"] < -1


def test_a_like_raises_a_track_and_a_dislike_keeps_it_out(even):
    data = even.method.data
    engine = even.laid_over(replace(data, ratings=marks(data, {"k0": 1, "a0": -1, "b0": -0.5})))
    before, after = odds(even), odds(engine)
    assert after["k0"] - before["k0"] > 1 > 0 > after["b0"] - before["b0"]
    assert set(before) - set(ids_of(engine.mix("t0", length=80))) == {"t0", "a0"}


def test_a_seedless_mix_follows_taste_as_it_moves_and_avoids_the_last_day(even):
    old = [("me", NOW - (300 + day) * DAY, ["a0", "b0", "c0", "d0"]) for day in range(20)]
    new = [("me", NOW - (2 + day) * DAY, ["m0", "n0", "o0", "p0", "q0"]) for day in range(5)]
    engine = even.laid_over(dataset(TRACKS, sessions=[*old, *new, ("me", NOW - HOUR, ["q0"])]))
    for seed in range(5):
        mix = engine.mix(length=4, seed=seed, now=at(NOW))
        assert sorted(ids_of(mix)) == ["m0", "n0", "o0", "p0"]


def test_what_was_just_heard_returns_before_a_mix_runs_short(even):
    tracks = tracks_by(a=2, b=2, c=2, d=2)
    sessions = [("me", NOW - HOUR, [it.id for it in tracks])]
    engine = even.laid_over(dataset(tracks, sessions=sessions))
    assert len(engine.mix(length=8, now=at(NOW)).tracks) == 8


def test_mornings_and_evenings_get_their_own_music(even):
    midnight = NOW - NOW % DAY
    sessions = [
        ("me", midnight - day * DAY + hour * HOUR, [f"{artist}{day % 4}" for artist in artists])
        for day in range(2, 14)
        for hour, artists in ((7, "abcde"), (20, "klmno"))
    ]
    engine = even.laid_over(dataset(TRACKS, sessions=sessions))

    def morning_share(hour):
        mixes = [engine.mix(length=8, seed=n, now=at(midnight + hour * HOUR)) for n in range(20)]
        return np.mean([id_[0] in "abcde" for mix in mixes for id_ in ids_of(mix)])

    assert morning_share(7) > 0.8
    assert morning_share(20) < 0.2


def test_listeners_in_one_home_keep_separate_tastes(even):
    sessions = [
        (name, NOW - day * DAY, [f"{artist}{day % 4}" for artist in artists])
        for day in range(2, 10)
        for name, artists in (("ann", "abcde"), ("bo", "klmno"))
    ]
    engine = even.laid_over(dataset(TRACKS, sessions=sessions))
    for name, artists in (("ann", "abcde"), ("bo", "klmno")):
        mix = engine.mix(length=10, listener=name, seed=0, now=at(NOW))
        assert {id_[0] for id_ in ids_of(mix)} <= set(artists)


def test_plays_of_a_version_with_no_file_count_for_the_one_that_is_owned(even):
    owned = [replace(it, standing=Standing.PLAYABLE) for it in TRACKS]
    streamed = track("x", "k", "Song k2 (Live)", standing=Standing.HEARD)
    sessions = [("me", NOW - day * DAY, ["x"]) for day in range(2, 8)]
    engine = even.laid_over(dataset([*owned, streamed], sessions=sessions))
    assert ids_of(engine.mix(length=1, seed=0, now=at(NOW + DAY), rested_days=0)) == ["k2"]


def test_a_small_history_trains_a_ranker_that_continues_a_new_album():
    """Each album is played twice over in one session, and never again."""
    albums = [[f"artist{n}x{place}" for place in range(6)] for n in range(70)]
    tracks = [track(id_, id_.split("x")[0]) for album in albums for id_ in album]
    sessions = [("me", NOW + n * DAY, album * 2) for n, album in enumerate(albums[:60])]
    engine = Engine.fit(dataset(tracks, sessions=sessions))
    assert engine.method.taste.policy is None
    for album in albums[60:]:
        assert ids_of(engine.next(album + album[:2], top=1)) == [album[2]]
        assert ids_of(engine.next(album[:5], top=1)) == [album[5]]


def test_a_listener_who_has_only_skipped_gets_a_mix(even):
    data = dataset(TRACKS, plays={"me": {}})
    engine = even.laid_over(replace(data, skips=marks(data, {"a0": 5})))
    assert len(engine.mix().tracks) == 20
