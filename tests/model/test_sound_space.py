from dataclasses import replace

import numpy as np
import pytest
from sounding import analysed, angles_of, circle, untagged
from toys import dataset, track

from tunehelm.model.facts import attribute_facts
from tunehelm.model.measured import Measured, energy_ranks
from tunehelm.model.scales import UNKNOWN, Sound
from tunehelm.model.sound_links import sound_links
from tunehelm.model.sound_space import sound_directions, sound_points

ANGLES = angles_of(120)
EVERY = np.arange(120)
EVEN, ODD = EVERY[::2], EVERY[1::2]


def halved(analysed_rows, **named):
    """Even tracks have columns, and `analysed_rows` have analysis, on another pair of axes."""
    tracks = [it if n % 2 == 0 else track(it.id) for n, it in enumerate(circle())]
    return analysed(dataset(tracks), 1 - ANGLES[analysed_rows], rows=analysed_rows, **named)


def test_each_source_keeps_its_own_angles_beside_the_other():
    data = halved(np.union1d(ODD, EVEN[::2]))
    directions = sound_directions(data)
    for rows, alone in (
        (ODD, replace(untagged(), sounds=data.sounds)),
        (EVEN[1::2], replace(data, sounds=None)),
    ):
        expected = sound_directions(alone)[rows]
        np.testing.assert_allclose(
            directions[rows] @ directions[rows].T, expected @ expected.T, atol=1e-5
        )


def test_tracks_with_both_sources_teach_the_way_between_them():
    sound = Sound.of(halved(np.union1d(ODD, EVEN[::2])))
    for only_columns in EVEN[1::2]:
        nearest = ODD[sound.likeness(only_columns, ODD).argmax()]
        assert np.cos(ANGLES[nearest] - ANGLES[only_columns]) > 0.95


def test_with_nothing_shared_the_sources_are_neutral_to_each_other():
    data = halved(ODD, tempo=np.nan)
    sound, directions = Sound.of(data), sound_directions(data)
    assert (sound.levels(0, ODD) == UNKNOWN).all()
    assert np.abs(directions[EVEN] @ directions[ODD].T).max() < 1e-5
    assert EVEN[sound.levels(0, EVEN).argmax()] in (0, 2, 118)
    assert ODD[sound.levels(61, ODD).argmax()] in (57, 59, 61)


def test_with_no_track_in_both_the_tempo_is_the_bridge():
    tracks = [
        track(f"t{n}", tempo=60 + n, valence=n % 7) if n % 2 == 0 else track(f"t{n}") for n in EVERY
    ]
    noise = np.random.default_rng(0).uniform(0, 7, 60)
    sound = Sound.of(analysed(dataset(tracks), noise, rows=ODD, tempo=60 + ODD))
    assert abs(ODD[sound.flow(30, ODD).argmax()] - 30) == 1
    assert abs(EVEN[sound.flow(91, EVEN).argmax()] - 91) == 1


def test_a_transition_counts_the_end_against_the_start_and_likeness_does_not():
    body, starts, ends = ANGLES.copy(), ANGLES.copy(), ANGLES.copy()
    body[1:3] = body[0]
    ends[0], starts[2] = np.pi, np.pi
    sound = Sound.of(analysed(untagged(), body, starts=starts, ends=ends))
    twins = np.array([1, 2])
    assert np.ptp(sound.likeness(0, twins)) == 0
    abrupt, seamless = sound.flow(0, twins)
    assert seamless > 0.95 > 0.3 > abrupt
    assert sound.flow(1, np.array([0]))[0] > 0.95


def test_fitted_models_read_the_same_width_from_any_source():
    libraries = dataset([track("a")]), dataset(circle()), untagged(), halved(ODD)
    widths = {attribute_facts(it.catalog, sound_points(it)).shape[1] for it in libraries}
    assert widths == {12}


@pytest.mark.parametrize("count", [0, 1, 2])
def test_the_first_few_analysed_tracks_leave_the_columns_working(count):
    sound = Sound.of(halved(ODD[:count]))
    assert EVEN[sound.likeness(40, EVEN).argmax()] == 40
    assert np.isfinite(sound.directions).all()


def test_links_follow_analysed_sound():
    assert set(sound_links(untagged())[50]) == set(range(45, 56)) - {50}


def test_one_wild_value_does_not_flatten_its_column():
    before = sound_directions(dataset(circle()))
    after = sound_directions(dataset([*circle(), track("wild", valence=1e9)]))[:-1]
    assert (before * after).sum(1).min() > 0.98


def test_energy_is_ranked_among_tracks_of_the_same_source():
    stated = [track("a", energy=0.91), track("b", energy=0.9)]
    data = dataset([*stated, track("loud"), track("quiet"), track("unknown")])
    data = analysed(data, [0, 1], rows=[2, 3], loudness=[-8, -30], brightness=[3000, 500])
    np.testing.assert_array_equal(energy_ranks(data), [0.75, 0.25, 0.75, 0.25, np.nan])


def test_analysis_fills_a_column_only_where_the_unit_is_the_same():
    data = dataset([track("a", tempo=100, brightness=0.5), track("b")])
    measured = Measured(analysed(data, [0, 1], tempo=[50, 128], brightness=900, dynamics=[3, 4]))
    assert measured["tempo"].tolist() == [100, 128]
    assert measured["dynamics"].tolist() == [3, 4]
    np.testing.assert_array_equal(measured["brightness"], [0.5, np.nan])
    assert "dynamics" not in Measured(replace(data, sounds=None))
