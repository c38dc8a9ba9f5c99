from functools import cache
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from toys import dataset, ids_of, track, tracks_by

from tunehelm.engine import Engine
from tunehelm.mixing.filters import Filters
from tunehelm.mixing.request import MixRequest
from tunehelm.mixing.rules import Rules

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=300)


def answer(tracks, playlists=(), **request):
    engine = Engine.fit(dataset(tracks, playlists or [[tracks[0].id] * 2]), "markov")
    return engine.answer(MixRequest(**{"seed": 0} | request))


def allowed(tracks, played, pool=None, **request):
    ids = [track.id for track in tracks]
    rows = np.array([ids.index(id) for id in played], int)
    data = dataset(tracks)
    rules = Rules(data, MixRequest(**{"length": 1} | request), rows, Filters(data.catalog))
    pool = rules.eligible if pool is None else np.array([ids.index(id) for id in pool])
    return [ids[row] for row in rules.allowed(pool)]


def smallest_gap(label_sets, start=0):
    """The fewest tracks between one from `start` on and an earlier one that shares a label."""
    gaps = [
        later - earlier - 1
        for later in range(start, len(label_sets))
        for earlier in range(later)
        if set(label_sets[later]) & set(label_sets[earlier])
    ]
    return min(gaps, default=float("inf"))


def test_no_seed_and_one_version_of_each_song():
    titles = ["One", "One (Live)", "Two", "Two - 2011 Remaster", "Three"]
    tracks = [track(f"t{n}", "A", title) for n, title in enumerate(titles)]
    mix = answer(tracks, seeds=["t1"], artist_gap=0)
    assert sorted(ids_of(mix)) in (["t2", "t4"], ["t3", "t4"])
    assert mix.notes == [
        "The mix has 2 of 20 tracks: the library offers 5 tracks, "
        "less 1 seed and 2 other versions of its songs."
    ]


def test_spacing_counts_guests_and_seeds_but_not_missing_names():
    tracks = [*tracks_by(a=2, b=1, c=1), track("duet", ["c", "a"]), track("x"), track("y")]
    assert allowed(tracks, ["a0", "x"], artist_gap=2) == ["b0", "c0", "y"]
    assert allowed(tracks, ["a0", "x"], artist_gap=1) == ["a1", "b0", "c0", "duet", "y"]
    assert allowed(tracks, ["duet"]) == ["b0", "x", "y"]


def test_the_plan_does_not_force_a_guest_to_follow_themselves():
    tracks = [track(f"duet{n}", ["a", "b"]) for n in range(2)] + tracks_by(b=1, c=1)
    assert allowed(tracks, ["b0"], artist_gap=1, length=3) == ["c0"]


def test_the_whole_library_is_searched_before_spacing_relaxes():
    tracks = tracks_by(a=2, b=1, c=1)
    assert allowed(tracks, ["a0"], pool=["a1", "b0"]) == ["b0"]
    assert allowed(tracks, ["a0"], pool=["a1"]) == ["b0", "c0"]


def test_album_spacing_yields_before_artist_spacing_and_only_as_far_as_needed():
    tracks = [track(f"{name}{n}", name, album="LP") for name in "ab" for n in range(2)]
    tracks += [track("c0", "c", album="LP"), track("c1", "c", album="Other")]
    assert allowed(tracks, ["a0", "b0", "c0"], artist_gap=1) == ["a1"]
    assert allowed(tracks, ["a0", "b0", "c0"], artist_gap=0) == ["c1"]
    mix = answer(tracks, seeds=["a0", "b0", "c0"], artist_gap=1, length=1)
    assert [note.split(":")[0] for note in mix.notes] == [
        "Album spacing was relaxed from 5 to as little as 2 for 1 track"
    ]


def test_a_mix_of_one_artist_has_one_note_and_takes_albums_in_turn():
    tracks = [track(f"a{n}", "a", album=f"LP {n % 6}") for n in range(30)] + tracks_by(b=9)
    mix = answer(tracks, artists=["a"], length=30)
    assert smallest_gap([[pick.album] for pick in mix.tracks]) == 5
    assert len(mix.notes) == 1


@pytest.mark.parametrize("seed", range(3))
def test_a_long_list_does_not_save_its_largest_artist_for_the_end(seed):
    tracks = tracks_by(a=25, b=15, c=15, d=15, e=15, f=15)
    unloved = [[track.id for track in tracks[25:]]] * 20
    mix = answer(tracks, unloved, length=100, seed=seed)
    assert smallest_gap([pick.artists for pick in mix.tracks]) == 3
    assert (len(mix.tracks), mix.notes) == (100, [])


def widest_gap(counts, seeds, length, gap):
    """By trying every order of the artists."""

    @cache
    def holds(left, before, slots, gap):
        return slots == 0 or any(
            holds((*left[:n], count - 1, *left[n + 1 :]), (*before, n)[-gap:], slots - 1, gap)
            for n, count in enumerate(left)
            if count and n not in before
        )

    return next((g for g in range(gap, 0, -1) if holds(counts, seeds[-g:], length, g)), 0)


@SEEDED
@given(st.data())
def test_spacing_is_as_wide_as_in_the_best_order(data):
    counts = tuple(data.draw(st.lists(st.integers(1, 6), min_size=2, max_size=5)))
    seeds = tuple(data.draw(st.lists(st.integers(0, len(counts) - 1), max_size=3)))
    length, gap = data.draw(st.integers(1, sum(counts))), data.draw(st.integers(1, 4))
    tracks = tracks_by(**dict(zip("abcde", counts, strict=False)))
    played = [track(f"seed{place}", "abcde"[n]) for place, n in enumerate(seeds)]
    mix = answer(
        tracks + played,
        seeds=[track.id for track in played],
        length=length,
        artist_gap=gap,
        seed=data.draw(st.integers(0, 99)),
    )
    kept = smallest_gap([track.artists for track in played + mix.tracks], len(played))
    assert min(kept, gap) == widest_gap(counts, seeds, length, gap)


@pytest.mark.parametrize(("own", "others", "run"), [(20, 4, 4), (9, 3, 3), (30, 1, 15), (7, 5, 2)])
def test_an_artist_with_most_of_the_library_plays_in_even_runs(own, others, run):
    mix = answer(tracks_by(a=own, b=others), length=own + others)
    assert max(len(list(ids)) for _, ids in groupby(id[0] for id in ids_of(mix))) == run


@pytest.mark.parametrize("minutes", [4, 10, 30, 61.5])
def test_a_timed_mix_ends_near_its_target(minutes):
    tracks = [track(f"t{n}", f"A{n}", duration_ms=(100 + 3 * n) * 1000) for n in range(100)]
    tracks.append(track("set", "DJ", duration_ms=7_200_000))
    for seed in range(5):
        mix = answer(tracks, [["t0", "set"]] * 50, minutes=minutes, seed=seed)
        assert abs(sum(pick.duration_ms for pick in mix.tracks) / 1000 - minutes * 60) <= 30
        assert mix.notes == []


def test_a_timed_mix_says_what_it_assumed():
    mix = answer([track(f"t{n}") for n in range(20)], minutes=35)
    assert len(mix.tracks) == 10
    assert mix.notes == ["No track to choose from has a duration, so each counts as 3:30."]
    mix = answer([track("a", duration_ms=120_000), track("b")], minutes=4)
    assert mix.notes == ["The length counts 1 track with no duration as 2:00, the median."]


def test_a_timed_mix_that_misses_says_why():
    tracks = [track(id, duration_ms=600_000) for id in "ab"]
    assert answer(tracks, minutes=60).notes == [
        "The mix lasts 20 minutes, not 60: the library offers 2 tracks."
    ]
    for minutes in (1, 13):
        assert answer(tracks, minutes=minutes).notes == [
            f"The mix lasts 10 minutes, not {minutes}: "
            "no track that the rules allow brings it nearer."
        ]


@st.composite
def libraries(draw):
    def some(names, most):
        return draw(st.lists(st.sampled_from(names), max_size=most, unique=True))

    def maybe(**columns):
        return {name: draw(values) for name, values in columns.items() if draw(st.integers(0, 5))}

    return [
        track(
            f"t{n}",
            some("ABCDEF", 2),
            f"Song {draw(st.integers(0, 12))}{draw(st.sampled_from(['', ' (Live)']))}",
            album=draw(st.sampled_from(["", "LP", "EP"])),
            genres=some(["jazz", "rock", "pop"], 2),
            **maybe(year=st.integers(1990, 1999), duration_ms=st.integers(60_000, 400_000)),
        )
        for n in range(draw(st.integers(1, 30)))
    ]


@st.composite
def requests(draw, tracks):
    def some(names, most=2):
        return st.lists(st.sampled_from(sorted(names)), max_size=most) if names else st.just([])

    artists = {artist for track in tracks for artist in track.artists}
    filters = {
        "artists": some(artists, 3),
        "exclude_artists": some("ABZ"),
        "genres": some({genre for track in tracks for genre in track.genres}),
        "exclude_genres": some(["pop", "ska"]),
        "min_year": st.integers(1989, 1994),
        "max_seconds": st.integers(200, 500),
        "where": st.just(["title!~live"]),
    }
    chosen = draw(st.lists(st.sampled_from(list(filters)), max_size=2))
    length = (
        {"length": st.integers(1, 25)} if draw(st.booleans()) else {"minutes": st.floats(1, 60)}
    )
    always = {
        "seeds": some([track.id for track in tracks], 3),
        "artist_gap": st.integers(0, 5),
        "album_gap": st.integers(0, 7),
        "seed": st.integers(0, 99),
    }
    return draw(st.fixed_dictionaries(always | length | {name: filters[name] for name in chosen}))


def passes(track, request):
    artists, genres, nan = set(track.artists), set(track.genres), float("nan")
    return (
        (not request.artists or artists & set(request.artists))
        and (not request.genres or genres & set(request.genres))
        and not artists & set(request.exclude_artists)
        and not genres & set(request.exclude_genres)
        and (not request.min_year or track.columns.get("year", nan) >= request.min_year)
        and (
            not request.max_seconds
            or track.columns.get("duration_ms", nan) <= request.max_seconds * 1000
        )
        and not (request.where and "Live" in track.title)
    )


def song(track):
    return (track.artists[0], track.title.removesuffix(" (Live)")) if track.artists else track.id


@SEEDED
@given(st.data())
def test_any_request_keeps_the_rules_or_says_so(data):
    tracks = data.draw(libraries())
    fields = data.draw(requests(tracks))
    request, mix = MixRequest(**fields), answer(tracks, **fields)
    by_id = {track.id: track for track in tracks}
    seeds, picks = [by_id[id] for id in request.seeds], [by_id[id] for id in ids_of(mix)]

    def noted(start):
        return any(note.startswith(start) for note in mix.notes)

    assert all(passes(track, request) for track in picks)
    stock = {song(track) for track in tracks if passes(track, request)} - set(map(song, seeds))
    assert len(stock & set(map(song, picks))) == len(picks)
    if request.length:
        assert len(picks) == min(request.length, len(stock))
        assert noted("The mix has") == (len(picks) < request.length)
    elif all("duration_ms" in track.columns for track in picks):
        seconds = sum(track.columns["duration_ms"] for track in picks) / 1000
        assert abs(seconds - request.minutes * 60) <= 60 or noted("The mix lasts")
    else:
        assert any("duration" in note for note in mix.notes)
    artists = [track.artists for track in seeds + picks]
    albums = [[(t.artists[:1], t.album)] if t.album else [] for t in seeds + picks]
    assert noted("Artist spacing") == (smallest_gap(artists, len(seeds)) < request.artist_gap)
    assert noted("Album spacing") == (smallest_gap(albums, len(seeds)) < request.album_gap)
