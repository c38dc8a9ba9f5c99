from datetime import UTC, datetime, timedelta
from itertools import combinations

import numpy as np
import pytest
from scenes import SCENES, scene_of, scene_tracks
from toys import DAY, NOW, dataset, ids_of, tracks_by

from tunehelm import Engine
from tunehelm.mixing.request import DailyRequest

TODAY = datetime.fromtimestamp(NOW, UTC).replace(hour=9)


@pytest.fixture(scope="module")
def engine(scene_engine):
    """The owner plays dub most, then folk, and never noise."""
    rng = np.random.default_rng(0)
    sessions = [
        ("me", NOW - (2 + day) * DAY, [f"{scene}{n}" for n in rng.choice(200, 12)])
        for day, scene in enumerate(["dub", "dub", "folk"] * 12)
    ]
    return scene_engine.laid_over(dataset(scene_tracks(), sessions=sessions))


def test_each_side_of_taste_gets_a_named_mix(engine):
    mixes = engine.daily(DailyRequest(now=TODAY)).mixes
    assert [{scene_of(id_) for id_ in ids_of(mix)} for mix in mixes] == [{"dub"}, {"folk"}]
    assert [len(mix.tracks) for mix in mixes] == [20, 20]
    assert mixes[0].name.startswith("dub: dub artist ")


def test_the_mixes_hold_for_a_day_and_a_week_of_them_hardly_overlaps(engine):
    def tracks(time):
        return [id_ for mix in engine.daily(DailyRequest(now=time)).mixes for id_ in ids_of(mix)]

    assert tracks(TODAY) == tracks(TODAY + timedelta(hours=11))
    week = [tracks(TODAY + timedelta(day)) for day in range(7)]
    assert all(len(set(a) & set(b)) < len(a) / 3 for a, b in combinations(week, 2))
    assert len(set().union(*week)) > 2 / 3 * sum(map(len, week))


def test_with_no_history_the_sides_are_the_librarys(engine):
    daily = engine.laid_over(dataset(scene_tracks())).daily(DailyRequest(now=TODAY))
    assert sorted(mix.name.split(":")[0].lower() for mix in daily.mixes) == sorted(SCENES)
    assert "library's sides" in daily.notes[0]


def test_a_tiny_library_gets_one_mix():
    tiny = Engine.fit(dataset(tracks_by(a=2, b=2, c=1), [["a0", "b0"]]), "markov")
    (mix,) = tiny.daily(DailyRequest(now=TODAY, count=3)).mixes
    assert len(mix.tracks) == 5


def _with_a_small_side(scene_engine, folk_tracks):
    """Most of the library is noise, which the owner never plays."""
    tracks = scene_tracks()
    tracks = tracks[:200] + tracks[200 : 200 + folk_tracks] + tracks[400:]
    rng, sizes = np.random.default_rng(0), {"dub": 200, "folk": folk_tracks}
    sessions = [
        ("me", NOW - (2 + day) * DAY, [f"{scene}{n}" for n in rng.choice(sizes[scene], 12)])
        for day, scene in enumerate(["dub", "dub", "folk"] * 12)
    ]
    return scene_engine.laid_over(dataset(tracks, sessions=sessions))


@pytest.mark.parametrize(("folk_tracks", "from_folk"), [(30, 25), (20, 20)])
def test_a_small_side_leaves_its_genre_only_to_fill_the_mix(scene_engine, folk_tracks, from_folk):
    engine = _with_a_small_side(scene_engine, folk_tracks)
    for day in range(3):
        mix = engine.daily(DailyRequest(now=TODAY + timedelta(day), length=25)).mixes[1]
        assert len(mix.tracks) == 25
        assert sum(scene_of(id_) == "folk" for id_ in ids_of(mix)) == from_folk


def test_with_no_history_no_reason_speaks_of_one(scene_engine):
    engine = scene_engine.laid_over(dataset(scene_tracks()[:4]))
    (mix,) = engine.daily(DailyRequest(now=TODAY)).mixes
    assert {pick.reason for pick in mix.tracks} == {"sets the style of the mix"}
