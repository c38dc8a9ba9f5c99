"""Mixes and similar tracks, where sound is all that there is to go by."""

from dataclasses import replace
from string import ascii_lowercase

import numpy as np
import pytest
from scenes import scene_library
from sounding import analysed, angles_of, circle, gaps, numbers_of, tasteless, untagged
from toys import dataset, ids_of, ring, track

from tunehelm import Engine, InputError, Steer
from tunehelm.catalog.lately import Ban, Lately
from tunehelm.mixing.request import SimilarRequest


@pytest.fixture(scope="module")
def folder():
    return Engine.fit(untagged())


@pytest.mark.parametrize("seeds", [[], ["t7"]])
def test_an_untagged_folder_mixes_by_sound(folder, seeds):
    # The neighbours of a shuffle are 30 apart, on average.
    assert np.mean([gaps(numbers_of(folder.mix(seeds, seed=seed))) for seed in range(5)]) < 13


def test_analysis_that_arrives_after_training_is_used_at_once(folder):
    engine = Engine.fit(replace(untagged(), sounds=None))
    assert "The smooth slider has no effect" in engine.mix("t7", steer=Steer(smooth=1)).notes[0]
    later = engine.laid_over(untagged())
    assert later.mix("t7", seed=1) == folder.mix("t7", seed=1)


def test_a_fitted_ranker_takes_analysis_of_another_width(scene_engine):
    assert scene_engine.method.taste.ranker is not None
    later = scene_engine.laid_over(analysed(scene_library(), np.tile(angles_of(200), 3)))
    mix = later.mix("folk50", length=5, steer=Steer(taste=0, smooth=1), artist_gap=0, seed=0)
    numbers = [int(id.lstrip(ascii_lowercase)) for id in ids_of(mix)]
    assert gaps([50, *numbers], 200).max() < 10


def test_a_saved_model_keeps_its_sound(folder, tmp_path):
    folder.save(tmp_path)
    asked = {"steer": Steer(smooth=1), "curve": "peak", "seed": 1}
    assert Engine.load(tmp_path).mix("t7", **asked) == folder.mix("t7", **asked)


def test_smooth_follows_the_real_joins():
    # Each track ends as the one 30 further round starts.
    angles = angles_of(120)
    engine = tasteless(analysed(untagged(), angles, ends=angles + np.pi / 2))
    mix = numbers_of(engine.mix("t0", length=8, steer=Steer(taste=0, smooth=1), seed=0))
    assert all(8 <= step <= 22 for step in np.diff([0, *mix]) % 120)


@pytest.mark.parametrize("seed", ["t0", "t1"])
def test_smooth_works_on_both_halves_of_a_mixed_library(seed):
    tracks = [it if n % 2 else track(it.id) for n, it in enumerate(circle())]
    engine = tasteless(analysed(dataset(tracks), angles_of(60), rows=np.arange(0, 120, 2)))
    assert gaps(numbers_of(engine.mix(seed, length=10, steer=Steer(smooth=1), seed=0))).mean() < 10


def test_where_reads_analysed_measures():
    engine = tasteless(analysed(untagged(), angles_of(120), tempo=np.arange(120) + 4))
    assert sorted(numbers_of(engine.mix(where="tempo>=120"))) == [116, 117, 118, 119]


def test_a_new_track_is_usable_at_once_and_changes_little_else(folder):
    angles = np.append(angles_of(120), 2 * np.pi * 50.3 / 120)
    later = folder.laid_over(analysed(untagged(121), angles))
    assert ids_of(later.similar("t120", length=2)) == ["t50", "t51"]
    assert ids_of(later.similar("t50", length=1)) == ["t120"]
    for seed in "t10", "t80", "t100":
        assert {*ids_of(later.similar(seed, length=10))} == {
            *ids_of(folder.similar(seed, length=10))
        }


def test_an_obscure_seed_falls_back_through_sound():
    played = [[f"t{n}" for n in range(60, 70)]] * 3
    mix = Engine.fit(
        analysed(dataset([track(f"t{n}") for n in range(120)], played), angles_of(120))
    ).mix("t0", seed=0)
    assert len(mix.tracks) == 20
    assert np.median([min(n, 120 - n) for n in numbers_of(mix)]) < 12


def test_similar_lists_the_nearest_first_with_their_cosines():
    similar = tasteless(dataset(circle())).similar("t50", length=4)
    assert [abs(n - 50) for n in numbers_of(similar)] == [1, 1, 2, 2]
    assert similar.tracks[-1].score == pytest.approx(np.cos(np.radians(6)), abs=1e-4)
    assert similar.notes == []


def test_similar_to_several_tracks_lies_between_them():
    assert ids_of(tasteless(dataset(circle())).similar(["t40", "t60"], length=1)) == ["t50"]


def test_similar_keeps_the_rules():
    tracks = circle(year=lambda n: 1900 + n)
    tracks[52] = replace(tracks[52], title="Song t50 (Live)", artists=("Artist 50",))
    tracks[54] = replace(tracks[54], artists=("Artist 53",))
    request = SimilarRequest(seeds=["t50"], length=5, min_year=1950)
    similar = tasteless(dataset(tracks)).answer(request, Lately(bans=(Ban("track", "t51"),)))
    assert numbers_of(similar) == [53, 55, 56, 57, 54]


def test_similar_with_no_sound_goes_by_listening_and_says_so():
    similar = Engine.fit(ring(), "markov").similar("t3", length=3)
    assert ids_of(similar)[0] == "t4"
    assert "sound is unknown" in similar.notes[0]


def test_tracks_of_unknown_sound_come_after_every_other():
    data = dataset([*circle(4), track("t4")], [["t0", "t4"]])
    similar = Engine.fit(data, "markov").similar("t0", length=4)
    assert ids_of(similar)[2:] == ["t2", "t4"]
    assert "1 track whose sound is unknown" in similar.notes[0]


def test_similar_needs_a_track():
    with pytest.raises(InputError, match="Name the track"):
        Engine.fit(ring(), "markov").similar([])
