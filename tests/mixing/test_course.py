"""Journeys and curves."""

from dataclasses import replace

import numpy as np
import pytest
from sounding import analysed, angles_of, circle, numbers_of, tasteless, untagged
from toys import dataset, ids_of, ring

from tunehelm import Engine, InputError, Steer
from tunehelm.mixing.curves import Shape

COLUMNS = {
    "duration_ms": lambda n: 1000.0 * (150 + n * 7 % 120),
    "year": lambda n: 1900 + n % 2,
}


@pytest.fixture(scope="module")
def round_trip():
    return tasteless(dataset(circle(**COLUMNS)))


@pytest.fixture(scope="module")
def rising():
    """Track t<n> has the nth energy, and a tempo that falls as n rises."""
    return tasteless(
        dataset(circle(energy=lambda n: (n / 120) ** 2, tempo=lambda n: 180 - n, **COLUMNS))
    )


@pytest.mark.parametrize("data", [dataset(circle()), untagged()], ids=["columns", "analysis"])
def test_a_journey_moves_steadily_and_ends_on_its_destination(data):
    way = numbers_of(tasteless(data).mix("t10", toward="t60", length=10, seed=0))
    assert len(way) == 10
    assert way[-1] == 60
    assert all(0 < step < 10 for step in np.diff([10, *way]))


def test_a_journey_of_one_track_is_its_destination(round_trip):
    assert ids_of(round_trip.mix("t10", toward="song t60", length=1)) == ["t60"]


def test_a_journey_counts_its_destination_in_its_minutes(round_trip):
    mix = round_trip.mix("t10", toward="t60", minutes=40, seed=0)
    assert sum(pick.duration_ms for pick in mix.tracks) == pytest.approx(40 * 60_000, abs=60_000)
    assert ids_of(mix)[-1] == "t60"


def test_a_journey_keeps_the_filters_and_spaces_the_last_artist():
    tracks = circle(**COLUMNS)
    tracks[50:70] = [replace(it, artists=("Last",)) for it in tracks[50:70]]
    tracks[48] = replace(tracks[48], title="Song t60 (Live)", artists=("Last",))
    mix = tasteless(dataset(tracks)).mix("t10", toward="t60", max_year=1900, length=12, seed=0)
    assert all(n % 2 == 0 and n != 48 for n in numbers_of(mix))
    assert [pick.artists == ["Last"] for pick in mix.tracks[-4:]] == [False, False, False, True]
    assert mix.notes == []


def test_a_short_journey_still_arrives_and_says_why_it_is_short():
    mix = tasteless(dataset(circle(5))).mix("t0", toward="t2", length=10)
    assert ids_of(mix)[3:] == ["t2"]
    assert any("4 of 10 tracks" in note for note in mix.notes)


def test_a_journey_with_no_sound_goes_by_listening():
    mix = Engine.fit(ring(60, playlists=200), "knn").mix("t0", toward="t14", length=5, seed=0)
    way = numbers_of(mix)
    assert min(way[0], 60 - way[0]) <= 7
    assert abs(way[-2] - 14) <= 4
    assert "goes by tags and listening" in mix.notes[0]


@pytest.mark.parametrize(
    ("seeds", "fields", "message"),
    [
        (["t1"], {"toward": "t1"}, "cannot end on"),
        (["t1"], {"toward": "t3", "max_year": 1900}, "cannot end on"),
        (["t1"], {"toward": "artist:Artist 5"}, "ends on one track"),
        ([], {"toward": "t3"}, "needs a start"),
    ],
)
def test_a_journey_that_cannot_be_made_is_refused(round_trip, seeds, fields, message):
    with pytest.raises(InputError, match=message):
        round_trip.mix(seeds, **fields)


@pytest.mark.parametrize(
    ("curve", "energies"),
    [
        ("warm-up", [0.15, 0.34, 0.53, 0.71, 0.9]),
        ("peak", [0.2, 0.55, 0.9, 0.55, 0.2]),
        ("0.9,0.1,0.5", [0.9, 0.5, 0.1, 0.3, 0.5]),
        ("0.7", [0.7] * 5),
    ],
)
def test_energy_follows_the_curve_beside_a_slider(rising, curve, energies):
    mix = rising.mix("t0", curve=curve, length=5, steer=Steer(smooth=1), seed=0)
    assert [pick.energy for pick in mix.tracks] == pytest.approx(energies, abs=0.05)
    assert [n / 120 for n in numbers_of(mix)] == pytest.approx(energies, abs=0.06)


def test_a_tempo_curve_is_in_beats_a_minute():
    engine = tasteless(analysed(untagged(), angles_of(120), tempo=np.arange(120) + 60))
    mix = engine.mix(curve="tempo:100,140", length=5, seed=0)
    assert [n + 60 for n in numbers_of(mix)] == pytest.approx([100, 110, 120, 130, 140], abs=3)


def test_a_timed_curve_is_finished_in_time(rising):
    mix = rising.mix("t0", curve="wind-down", minutes=60, seed=0)
    energies = [pick.energy for pick in mix.tracks]
    assert energies[0] > 0.8
    assert energies[-1] < 0.25
    assert sum(pick.duration_ms for pick in mix.tracks) == pytest.approx(3_600_000, abs=60_000)


def test_a_curve_holds_in_a_library_that_the_mix_uses_up():
    engine = tasteless(dataset(circle(21, energy=lambda n: n / 21)))
    assert numbers_of(engine.mix("t10", curve="warm-up")) == [*range(10), *range(11, 21)]


def test_a_curve_and_a_journey_go_together(rising):
    mix = rising.mix("t0", curve="0.2,0.6", toward="t72", length=5, seed=0)
    assert numbers_of(mix) == pytest.approx([24, 36, 48, 60, 72], abs=6)


def test_a_curve_that_cannot_be_followed_has_a_note(rising, round_trip):
    assert "misses it by" in rising.mix("t0", curve="tempo:300", length=5).notes[0]
    mix = round_trip.mix("t0", curve="peak", length=5)
    assert len(mix.tracks) == 5
    assert "The curve has no effect" in mix.notes[0]


@pytest.mark.parametrize("text", ["Warm Up", "warmup", "warm_up", " energy: warm-up"])
def test_a_shape_may_be_spelt_freely(text):
    assert Shape.parse(text) == Shape.parse("warm-up")


@pytest.mark.parametrize("text", ["", "zigzag", "100,128", "nan", "0.2,,0.4", "tempo:0.5", "tempo"])
def test_a_bad_curve_is_refused(text):
    with pytest.raises(InputError, match="curve"):
        Shape.parse(text)
