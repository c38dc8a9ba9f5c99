import re
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from scenes import SCENES, scene_library, scene_of, scene_tracks
from toys import dataset, ids_of, track

from tunehelm import Engine
from tunehelm.mixing.method import Context

TRACKS = scene_tracks()
BY_TITLE = {track.title: track for track in TRACKS}
LISTS = [[TRACKS[row].id for row in rows] for rows in scene_library().sequences.tracks]


def test_the_scenes_are_enough_for_a_policy_and_a_ranker(scene_engine):
    taste = scene_engine.method.taste
    assert taste.policy is not None
    assert taste.ranker is not None


def test_scores_are_log_probabilities_of_the_allowed_tracks(scene_engine):
    method = scene_engine.method
    for history in [], [3], [3, 9, 27]:
        for allowed in np.arange(600), np.array([5, 400]):
            scores = method.scores(method.start(Context(np.array(history, int))), allowed)
            assert np.exp(scores).sum() == pytest.approx(1, abs=1e-3)


def test_two_runs_differ_unless_they_share_a_seed(scene_engine):
    assert scene_engine.mix(["dub3"]) != scene_engine.mix(["dub3"])
    assert scene_engine.mix(["dub3"], seed=5) == scene_engine.mix(["dub3"], seed=5)


@pytest.mark.parametrize("seed", ["dub3", "folk190", "artist:noise artist 7", "genre:folk"])
def test_a_long_mix_stays_near_its_seed(scene_engine, seed):
    scene = next(scene for scene in SCENES if scene in seed)
    ids = ids_of(scene_engine.mix([seed], length=100, seed=0))
    assert len(ids) == 100
    assert sum(scene_of(id) == scene for id in ids[-20:]) >= 19


def test_an_artist_as_seed_brings_that_artist(scene_engine):
    mix = scene_engine.mix(["artist:folk artist 7"], length=20, seed=0)
    assert sum(pick.artists == ["folk artist 7"] for pick in mix.tracks) >= 4


def test_every_reason_is_true(scene_engine):
    follows = Counter(pair for ids in LISTS for pair in pairwise(ids))
    plays = Counter(id for ids in LISTS[180:] for id in ids)

    def soon_after(pick, title):
        first = BY_TITLE[title].id
        return any(
            pick.id in ids[at + 1 : at + 11]
            for ids in LISTS
            for at in range(len(ids))
            if ids[at] == first
        )

    checks = {
        "often follows (.*)": lambda pick, title: follows[BY_TITLE[title].id, pick.id] >= 3,
        "has been played soon after (.*)": soon_after,
        r"in (\d+) lists like this one": lambda p, n: sum(p.id in ids for ids in LISTS) >= int(n),
        "in a list with (.*)": lambda p, t: any({p.id, BY_TITLE[t].id} <= {*ids} for ids in LISTS),
        "more by (.*)": lambda pick, artist: artist in pick.artists,
        "also (dub|folk|noise)": lambda pick, genre: scene_of(pick.id) == genre,
        r"you played it (\d+) times": lambda pick, count: plays[pick.id] == int(count),
        r"you played it (once|twice)": lambda p, word: plays[p.id] == 1 + (word == "twice"),
        r"released in (\d+)": lambda pick, year: pick.year == int(year),
        r"among the (\d+)% most popular": lambda p, share: p.popularity > 94 - int(share),
    }
    seen = set()
    for number in range(0, 600, 25):
        steer = [{}, {"recent": 1}, {"popular": 1}][number % 3]
        for pick in scene_engine.mix([TRACKS[number].id], seed=0, steer=steer).tracks:
            assert pick.reason
            for part in pick.reason.split("; "):
                for pattern, holds in checks.items():
                    if match := re.fullmatch(pattern, part):
                        assert holds(pick, match[1]), pick
                        seen.add(pattern)
    assert len(seen) >= 5


def test_a_new_track_is_usable_without_training(scene_engine):
    newcomer = track("a-new-one", "folk artist 7", genres=["folk"], year=2030)
    # It comes first, so every row moves.
    engine = scene_engine.laid_over(dataset([newcomer, *TRACKS], LISTS))
    assert {scene_of(id) for id in ids_of(engine.mix(["a-new-one"], seed=0))} == {"folk"}
    assert "a-new-one" in ids_of(engine.mix(["folk1"], min_year=2020, seed=0))
    before, after = (ids_of(e.next(["noise4"], top=20)) for e in (scene_engine, engine))
    assert len({*before} & {*after}) >= 14


def test_twenty_tracks_with_tags_alone_make_a_mix():
    tracks = [
        track(f"{genre}{number}", f"{genre} band {number}", genres=[genre])
        for genre in ("dub", "folk")
        for number in range(10)
    ]
    mix = Engine.fit(dataset(tracks)).mix(["folk0"], length=30, seed=0)
    assert {scene_of(id) for id in ids_of(mix)[:9]} == {"folk"}
    assert mix.tracks[0].reason == "also folk"
    assert len(mix.tracks) == 19


def test_sound_alone_makes_a_mix():
    tracks = [
        track(f"{kind}{number}", energy=energy + number / 100, tempo=tempo + number)
        for kind, energy, tempo in [("calm", 0.1, 70), ("wild", 0.8, 160)]
        for number in range(10)
    ]
    mix = Engine.fit(dataset(tracks)).mix(["calm0"], length=9, seed=0)
    assert {scene_of(id) for id in ids_of(mix)} == {"calm"}
    assert mix.tracks[0].reason == "sounds like Song calm0"


@pytest.mark.parametrize("size", [1, 2, 30])
def test_titles_alone_still_make_a_mix(size):
    engine = Engine.fit(dataset([track(f"t{number}") for number in range(size)]))
    assert len(engine.mix(length=50).tracks) == size
    assert len(engine.next(["t0"], top=50).tracks) == size


def test_an_artist_is_still_the_reason_as_it_leaves_the_recent_tracks():
    tracks = [track(f"t{number}", f"Artist {number}") for number in range(60)]
    method = Engine.fit(dataset([*tracks, track("other", "Artist 0")])).method
    state = method.advance(method.start(Context(np.arange(50))), 50)
    assert method.reason(state, 60) == "more by Artist 0"
