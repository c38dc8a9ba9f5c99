from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scenes import SCENES, scene_library, scene_of, scene_tracks
from toys import NOW, dataset, ids_of, track

from tunehelm import Engine, InputError, Steer
from tunehelm.catalog.tracks import ACOUSTIC_COLUMNS
from tunehelm.mixing.calibration import strength_for, top_mean
from tunehelm.model.scales import Attribute, Scale

TRACKS = {track.id: track for track in scene_tracks()}
SEEDS = [f"{scene}{number}" for scene in SCENES for number in range(0, 180, 30)]
_sounds = np.array([[t.columns[name] for name in ACOUSTIC_COLUMNS] for t in TRACKS.values()])
_sounds = (_sounds - _sounds.mean(0)) / _sounds.std(0)
SOUNDS = dict(zip(TRACKS, _sounds / np.linalg.norm(_sounds, axis=1)[:, None], strict=True))
_library = scene_library()
PLAYS = dict(zip(TRACKS, _library.plays_by(0), strict=True))

MEASURES = {
    "smooth": lambda before, id: SOUNDS[before] @ SOUNDS[id],
    "popular": lambda before, id: TRACKS[id].columns["popularity"],
    "recent": lambda before, id: TRACKS[id].columns["year"],
    "familiar": lambda before, id: PLAYS[id],
    "long": lambda before, id: TRACKS[id].columns["duration_ms"],
    "same_artist": lambda before, id: TRACKS[id].artists == TRACKS[before].artists,
    "same_label": lambda before, id: TRACKS[id].columns["label"] == TRACKS[before].columns["label"],
}


def mean_measure(engine, name, travel):
    values = []
    for number, seed in enumerate(SEEDS):
        ids = [seed, *ids_of(engine.mix([seed], length=10, seed=number, steer={name: travel}))]
        values += map(MEASURES[name], ids, ids[1:])
    return np.mean(values)


def travels(name):
    return st.floats(0 if name == "smooth" else -1, 1)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(
    data=st.data(),
    name=st.sampled_from(list(MEASURES)),
    others=st.fixed_dictionaries({}, optional={name: travels(name) for name in MEASURES}),
    taste=st.floats(0.02, 1),
    seeds=st.lists(st.sampled_from(list(TRACKS)), min_size=1, max_size=1),
    seed=st.integers(0, 1000),
)
def test_raising_a_slider_never_lowers_its_measure_for_one_step(
    scene_engine, data, name, others, taste, seeds, seed
):
    def measure(travel):
        steer = others | {name: travel, "taste": taste}
        mix = scene_engine.mix(seeds, length=1, seed=seed, steer=steer, artist_gap=0)
        return MEASURES[name](seeds[-1], mix.tracks[0].id)

    low, high = sorted([data.draw(travels(name)), data.draw(travels(name))])
    assert measure(low) <= measure(high)


@pytest.mark.parametrize(
    ("name", "full"),
    [("smooth", 1), ("popular", 1), ("popular", -1), ("recent", 1), ("recent", -1), ("long", 1)],
)
def test_half_the_travel_gives_about_half_the_effect(scene_engine, name, full):
    none, half, whole = (mean_measure(scene_engine, name, full * part) for part in (0, 0.5, 1))
    spread = np.std([MEASURES[name](SEEDS[0], id) for id in TRACKS])
    assert full * (whole - none) > 0.9 * spread
    assert (half - none) / (whole - none) == pytest.approx(0.5, abs=0.15)


@pytest.mark.parametrize("steer", [{}, {"smooth": 1}, {"popular": 1}, {"recent": -1}])
def test_a_steered_mix_keeps_to_its_scene(scene_engine, steer):
    mixes = {seed: scene_engine.mix([seed], length=10, seed=0, steer=steer) for seed in SEEDS}
    kept = [scene_of(id) == scene_of(seed) for seed, mix in mixes.items() for id in ids_of(mix)]
    assert np.mean(kept) > 0.9


def test_only_the_ratios_of_the_sliders_count(scene_engine):
    whole = scene_engine.mix(["folk1"], seed=3, steer=Steer(popular=0.5))
    halved = scene_engine.mix(["folk1"], seed=3, steer=Steer(taste=0.5, popular=0.25))
    assert whole == halved != scene_engine.mix(["folk1"], seed=3)
    alone, tiny = (Steer(taste=0, popular=weight) for weight in (1, 5e-324))
    assert scene_engine.mix(seed=3, steer=tiny) == scene_engine.mix(seed=3, steer=alone)


def test_with_no_taste_a_slider_alone_decides(scene_engine):
    mix = scene_engine.mix(["dub1"], length=3, steer=Steer(taste=0, recent=1), seed=0)
    assert [pick.year for pick in mix.tracks] == [2020] * 3
    with pytest.raises(InputError, match="Every slider is 0"):
        scene_engine.mix(["dub1"], steer=Steer(taste=0))


def test_discover_and_favourites_part_by_the_listeners_plays(scene_engine):
    def plays(preset):
        return [PLAYS[id] for id in ids_of(scene_engine.mix(preset=preset, length=10, seed=0))]

    assert max(plays("discover")) == 0
    assert np.mean(plays("favourites")) > np.mean([count for count in PLAYS.values() if count])


def test_staying_with_an_artist_or_a_label(scene_engine):
    stay = scene_engine.mix(["folk0"], length=4, artist_gap=0, steer=Steer(same_artist=1), seed=0)
    assert sorted(ids_of(stay)) == ["folk1", "folk2", "folk3", "folk4"]
    for travel, expected in (1, {True}), (-1, {False}):
        mix = scene_engine.mix(["folk0"], steer=Steer(same_label=travel), seed=0)
        assert {MEASURES["same_label"]("folk0", id) for id in ids_of(mix)} == expected


def test_mine_finds_that_ann_plays_hits(scene_engine):
    mix = scene_engine.mix(["folk0"], preset="mine", length=30, seed=0)
    # Her tracks' popularity is spread evenly from 71 to 100.
    assert np.mean([pick.popularity for pick in mix.tracks]) == pytest.approx(85, abs=10)
    assert "--popular" in mix.notes[0]
    given = scene_engine.mix(["folk0"], preset="mine", steer=Steer(popular=-1), seed=0)
    assert "--popular" not in given.notes[0]


def test_sliders_without_data_say_so():
    tracks = [track(f"t{number}", f"Artist {number}") for number in range(9)]
    engine = Engine.fit(dataset(tracks), "random")
    mix = engine.mix(["t0"], length=5, steer=dict.fromkeys(MEASURES.keys() - {"same_artist"}, 1))
    assert len(mix.tracks) == 5
    assert len(mix.notes) == 6
    assert "The recent slider has no effect: no track differs in release year." in mix.notes
    with pytest.raises(InputError, match="needs this listener's history"):
        engine.mix(preset="mine")


def test_rewards_are_mid_ranks_and_an_unknown_value_is_neutral():
    attribute = Attribute.of(np.array([30, np.nan, 10, 30, 20]), np.arange(5))
    assert attribute.scale.rewards[attribute.levels].tolist() == [0.75, 0.5, 0.125, 0.75, 0.375]


def test_the_strength_solves_the_closed_form():
    scale = Scale(values=np.array([0.0, 10.0]), rewards=np.array([0.25, 0.75]))
    # Odds of 1:4 must become 4:1, and exp(strength / 2) = 16 does that.
    assert strength_for(8, np.array([0.8, 0.2]), scale) == pytest.approx(2 * np.log(16), rel=0.04)
    assert strength_for(1, np.array([0.8, 0.2]), scale) == 0
    assert top_mean(4, np.array([9, 3]), scale) == 7.5


def test_new_finds_the_few_new_tracks_of_a_tiny_library():
    old = [track(f"jazz{n}", f"Old {n}", genres=["jazz"], year=1950 + n) for n in range(16)]
    new = [track(f"pop{n}", f"New {n}", genres=["pop"], year=2015 + n) for n in range(4)]
    engine = Engine.fit(dataset(old + new))
    mixes = [engine.mix(["jazz0"], preset="new", length=3, seed=seed) for seed in range(20)]
    assert np.mean([pick.year >= 2015 for mix in mixes for pick in mix.tracks]) > 0.9


def test_a_deep_cut_is_not_an_obscure_copy_of_a_hit():
    copies = [
        track("hit", "A", "Tide", popularity=90),
        track("copy", "A", "Tide - Live", popularity=0),
    ]
    engine = Engine.fit(dataset([*copies, track("cut", "B", popularity=5)]), "random")
    assert set(ids_of(engine.mix(preset="deep-cuts", seed=0))) == {"cut", "hit"}
    assert "copy" in ids_of(engine.mix(preset="deep-cuts", main_versions=False, seed=0))


def test_rediscover_says_when_every_favourite_is_fresh(scene_engine):
    now = datetime.fromtimestamp(NOW, UTC)
    (note,) = scene_engine.mix(preset="rediscover", now=now).notes
    assert note.startswith("The familiar slider has no effect: no track that passes the filters")


def test_a_reason_is_not_said_twice(scene_engine):
    for pick in scene_engine.mix(preset="favourites", seed=0).tracks:
        assert pick.reason.count("you played") <= 1
