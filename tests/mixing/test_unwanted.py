"""Field fault 18: what stays out of a mix unless it is seeded or asked for."""

import pytest
from toys import dataset, ids_of, track

from tunehelm import Engine, InputError

SONG = {"duration_ms": 200_000.0}
ORDINARY = [
    *(track(f"t{n}", f"Band {n}", genres=["Rock"], **SONG) for n in range(12)),
    track("holiday", "A", "Holiday", **SONG),
    track("snow", "B", "Snow on the Beach", genres=["Pop", "Indie", "Folk", "Christmas"], **SONG),
    track("punk", "Christmas Island Band", "Quick", duration_ms=62_000.0),
    track("epic", "D", "Side One", duration_ms=17 * 60_000.0),
    track("rap", "E", "Fast Talk", speechiness=0.7, **SONG),
    track("unmeasured", "F"),
]
ODD = {
    "seasonal": [
        track("s1", "G", "Last CHRISTMAS - 2011 Remaster", **SONG),
        track("s2", "H", "Let It Snow! Let It Snow!", **SONG),
        track("s3", "I", "Bells", album="A Very Merry X-Mas", **SONG),
        track("s4", "J", "Glocken", genres=["Weihnachtslieder"], **SONG),
    ],
    "spoken": [
        track("w1", "K", "Chapter 1", genres=["Audiobook"], **SONG),
        track("w2", "L", "Kapitel 2", genres=["Hörbuch"], **SONG),
        track("w3", "M", "Episode 9", path="/music/Podcasts/M/9.mp3", **SONG),
        track("w4", "N", "Phone Call (Skit)", **SONG),
    ],
    "short": [track("short", "O", duration_ms=10_000.0)],
    "long": [track("long", "P", duration_ms=2 * 3_600_000.0)],
}


def engine_of(tracks):
    return Engine.fit(dataset(tracks, [[tracks[0].id] * 2]), "markov")


@pytest.fixture(scope="module")
def engine():
    return engine_of([*ORDINARY, *(it for tracks in ODD.values() for it in tracks)])


def extras(engine, **request):
    return set(ids_of(engine.mix(length=99, **request))) - {it.id for it in ORDINARY}


def test_only_ordinary_tracks_come_by_default(engine):
    mix = engine.mix(length=99)
    assert set(ids_of(mix)) == {it.id for it in ORDINARY}
    assert "--include seasonal" in mix.notes[-1]


@pytest.mark.parametrize("kind", ODD)
def test_a_kind_can_be_included(engine, kind):
    assert extras(engine, include=kind) == {it.id for it in ODD[kind]}


def test_a_seed_a_genre_or_a_length_asks_for_its_kind(engine):
    assert extras(engine, seeds="s1") == {"s2", "s3", "s4"}
    assert extras(engine, genres=["rock", "audiobook"]) == {"w1"}
    assert extras(engine, min_seconds=900) == {"long"}
    assert extras(engine, min_seconds=5) == set()
    assert extras(engine, seeds=[*(f"t{n}" for n in range(9)), "short"]) == set()


def test_a_library_of_clips_or_of_nothing_but_speech_still_mixes():
    clips = [track(f"c{n}", f"Band {n}", duration_ms=30_000.0) for n in range(5)]
    assert len(engine_of(clips).mix().tracks) == 5
    assert len(engine_of(ODD["spoken"]).mix().tracks) == 4


def test_audiobooks_stay_out_even_where_they_outnumber_the_music():
    book = [track(f"b{n}", "Reader", genres=["Audiobook"], duration_ms=2e6) for n in range(50)]
    assert extras(engine_of([*ORDINARY, *book])) == set()


def test_an_unknown_kind_is_refused_with_the_known_ones(engine):
    with pytest.raises(InputError, match="seasonal"):
        engine.mix(include="xmas")
