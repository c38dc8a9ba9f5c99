from functools import cache

import numpy as np
import pytest
from scenes import scene_library, scene_of
from toys import dataset, track, tracks_by

from tunehelm.engine import Engine
from tunehelm.errors import MissingDataError
from tunehelm.evaluation.simulated_listeners import (
    SimulatedListener,
    changing,
    liking,
    listen,
    rewarding,
)
from tunehelm.mixing.mixer import prepare
from tunehelm.mixing.plays import Play
from tunehelm.mixing.radio_schema import RadioRequest
from tunehelm.mixing.station import Station


@cache
def scenes(method="knn"):
    return Engine.fit(scene_library(), method).method


def station_of(method, plays=(), **request):
    return Station(method, prepare(method, RadioRequest(**{"seed": 0} | request)), plays)


def toy(tracks):
    return Engine.fit(dataset(tracks, [[tracks[0].id] * 2]), "markov").method


def play(station, count, **feedback):
    tracks = []
    for _ in range(count):
        tracks.append(station.next().track)
        station.revise(len(station.plays) - 1, Play(tracks[-1], **feedback))
    return tracks


def in_scene(scene):
    return np.array([scene_of(id) == scene for id in scenes().data.catalog.ids])


def seed_in(scene, number=0):
    return np.flatnonzero(in_scene(scene))[number : number + 1]


@pytest.mark.parametrize("wanted", ["folk", "noise"])
def test_skips_lead_to_the_scene_that_is_wanted(wanted):
    listener = SimulatedListener(seed_in("dub"), liking(in_scene(wanted)))
    tracks, skipped = listen(scenes(), listener, 25, 0)
    assert skipped[:5].sum() <= 3
    assert not skipped[5:].any()
    assert len(set(scenes().data.catalog.artists.first[tracks])) >= 15
    assert listen(scenes(), listener, 25, 0, told=False)[1].all()


def test_a_listener_may_change_their_mind():
    wants = changing(liking(in_scene("dub")), liking(in_scene("folk")), 20)
    _, skipped = listen(scenes(), SimulatedListener(seed_in("dub"), wants), 40, 0)
    assert skipped[20:].sum() <= 5
    assert not skipped[30:].any()


def test_a_few_skips_do_not_drive_it_from_its_seeds():
    station, tracks = station_of(scenes(), seeds="dub0"), []
    for _ in range(8):
        tracks += play(station, 7, ending="finish") + play(station, 1, ending="skip")
    assert in_scene("dub")[tracks].all()


def test_a_seed_artist_gives_way_to_skips():
    artists = scenes().data.catalog.artists
    tracks = play(station_of(scenes(), seeds="dub artist 3", artist_gap=0, album_gap=0), 3)
    assert {artists.names_of(it)[0] for it in tracks} == {"dub artist 3"}
    station = station_of(scenes(), seeds="dub artist 3", artist_gap=0, album_gap=0)
    assert not in_scene("dub")[play(station, 5, ending="skip")].all()


def test_a_late_skip_moves_it_less_than_an_early_one():
    def leaves(share):
        station = station_of(scenes(), seeds="dub0")
        play(station, 3)
        play(station, 3, ending="skip", share=share)
        return not in_scene("dub")[station.next().track]

    assert leaves(0.02)
    assert not leaves(0.7)


def test_the_queue_is_what_plays_and_looking_at_it_changes_nothing():
    station = station_of(scenes(), seeds="dub0")
    queue = [step.track for step in station.upcoming(6)]
    assert play(station, 6, ending="finish") == queue
    assert play(station_of(scenes(), seeds="dub0"), 6) == queue


def test_a_rebuilt_station_goes_on_alike_even_if_feedback_came_late():
    station = station_of(scenes(), seeds="dub0")
    first, *_ = play(station, 4)
    queue = station.upcoming(3)
    station.revise(0, Play(first, "skip"))
    assert station.upcoming(3) != queue
    assert station_of(scenes(), station.plays, seeds="dub0").upcoming(3) == station.upcoming(3)


@pytest.mark.parametrize("ending", ["finish", "skip"])
@pytest.mark.parametrize(("size", "window"), [(1, 0), (2, 1), (8, 6), (40, 30)])
def test_a_small_library_never_runs_dry_and_repeats_late(size, window, ending):
    method = toy([track(f"t{n}", f"Artist {n}") for n in range(size)])
    tracks = play(station_of(method, seeds="t0"), 3 * size, ending=ending)
    assert len(set(tracks)) == size
    for at, latest in enumerate(tracks):
        assert latest not in [0, *tracks][max(at + 1 - window, 0) : at + 1]


def test_filters_and_spacing_hold_while_it_searches():
    catalog = scenes().data.catalog
    station = station_of(scenes(), seeds="dub0", min_year=2000, exclude_genres="folk")
    tracks = play(station, 30, ending="skip")
    assert catalog.number("year")[tracks].min() >= 2000
    assert not in_scene("folk")[tracks].any()
    artists = catalog.artists.first[tracks]
    assert all(len(set(artists[at : at + 4])) == 4 for at in range(27))


def test_only_dislikes_and_broken_files_can_empty_it():
    station = station_of(toy(tracks_by(a=2, b=2)))
    assert len({*play(station, 2, rating="dislike"), *play(station, 2, ending="unplayable")}) == 4
    with pytest.raises(MissingDataError, match="disliked or would not play"):
        station.next()
    with pytest.raises(MissingDataError, match=r"year>=3000"):
        station_of(scenes(), min_year=3000)


def test_the_papers_methods_learn_by_their_own_update():
    def after(ending):
        station = station_of(scenes("dj-mc"), seeds=["dub0", "dub1"])
        play(station, 1, ending=ending)
        return station.upcoming(4)

    assert scenes("dj-mc").atlas is None
    assert after("skip") != after("finish")


def test_how_much_was_heard_tells_a_play_from_a_skip_and_a_hunt():
    catalog, plays = dataset([track("t", duration_ms=100_000)]).catalog, []
    for ms_played in 80_000, 30_000, 1000, 1000, 1000, 1000, None, 1000:
        plays.append(Play(0).told("skip", ms_played, catalog, plays))
    assert [it.liking for it in plays[:3]] == [1, 0.3, 0.01]
    assert [it.hunted for it in plays] == [False] * 4 + [True, True, False, False]


def test_dj_mcs_listener_wants_the_songs_of_their_playlists():
    rng = np.random.default_rng(0)
    bins = np.arange(10).repeat(10)[:, None]
    wants = rewarding([rng.integers(20, size=200)], bins, 0.25, rng)
    assert [wants([3, last], rng) for last in (5, 15, 25, 95)] == [True, True, False, False]


def test_hours_after_it_left_its_seeds_a_rebuilt_station_stays_away():
    listener = SimulatedListener(seed_in("dub"), liking(in_scene("folk")))
    tracks, skipped = listen(scenes(), listener, 80, 0)
    plays = [Play(it, "skip" if skip else None) for it, skip in zip(tracks, skipped, strict=True)]
    assert in_scene("folk")[play(station_of(scenes(), plays, seeds="dub0"), 5)].all()


def tagged_library():
    """Ten genres of 24 tracks, each by an artist of its own."""
    return toy([track(f"t{n}", f"Artist {n}", genres=(f"genre {n % 10}",)) for n in range(240)])


def test_it_comes_round_again_sooner_than_leave_a_small_style():
    tracks = play(station_of(tagged_library(), seeds="t0"), 100, ending="finish")
    assert {it % 10 for it in tracks} == {0}
    assert all(len(set(tracks[at : at + 21])) == 21 for at in range(80))


def test_once_it_has_left_a_small_style_tracks_wait_as_long_as_ever():
    listener = SimulatedListener(np.array([0]), liking(np.arange(240) % 10 == 3))
    tracks, skipped = listen(tagged_library(), listener, 80, 0)
    assert len(set(tracks)) == 80
    assert (~skipped).sum() == 24


def test_it_learns_a_taste_for_tempo_that_cuts_across_genres():
    rng = np.random.default_rng(0)
    tempos, genres = rng.uniform(60, 180, 1000), rng.integers(10, size=1000)
    method = toy(
        [
            track(f"t{n}", f"Artist {n}", genres=(f"genre {genre}",), tempo=tempo)
            for n, (tempo, genre) in enumerate(zip(tempos, genres, strict=True))
        ]
    )
    listener = SimulatedListener(tempos.argsort()[:1], liking(tempos > 150))
    assert listen(method, listener, 40, 0)[1][20:].sum() <= 2


def test_a_twin_that_follows_the_same_tracks_goes_on_alike():
    station, twin = (station_of(scenes(), seeds="dub0") for _ in range(2))
    for chosen in play(station, 4):
        twin.follow(chosen)
    assert twin.upcoming(3) == station.upcoming(3)
