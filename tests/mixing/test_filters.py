import pytest
from toys import DAY, NOW, dataset, ids_of, track

from tunehelm.catalog.records import Standing
from tunehelm.engine import Engine
from tunehelm.errors import InputError
from tunehelm.mixing.request import MixRequest

TRACKS = [
    track(
        "a",
        "Björk",
        "Jóga",
        album="Homogenic",
        genres=["Art Pop"],
        path="C:\\Music\\Joga.flac",
        year=1997,
        duration_ms=305_000,
        tempo=90,
        mood="Dark",
        added="2021-03-01",
        rating=5.0,
        **{"Play Count": 3},
    ),
    track(
        "b",
        ["The Roots", "Björk"],
        "Don't Stop (Live)",
        album="Live Set",
        genres=["Hip-Hop", "Art Pop"],
        path="/music/live/stop.mp3",
        year=2004,
        duration_ms=200_000,
        tempo=120,
        mood="very bright",
        added="2023-11-20",
        rating=10.0,
    ),
    track("c", "Earth, Wind & Fire", "a=b", genres=["Funk"], year=1978, tempo=126, rating="none"),
    track("007", title="Untitled"),
]


def answer(tracks=TRACKS, sessions=(), **request):
    data = dataset(tracks, [[tracks[0].id] * 2], sessions=sessions)
    request = {"artist_gap": 0, "album_gap": 0, "seed": 0} | request
    return Engine.fit(data, "markov").answer(MixRequest(**request))


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"artists": ["bjork"]}, "a b"),
        ({"artists": ["roots", "Earth Wind and Fire"]}, "b c"),
        ({"artists": ["earth wind 'n' fire"]}, "c"),
        ({"exclude_artists": ["BJÖRK"]}, "007 c"),
        ({"genres": ["hip hop", "funk"]}, "b c"),
        ({"genres": ["art pop"], "exclude_genres": ["hip-hop"]}, "a"),
        ({"min_year": 1997}, "a b"),
        ({"min_year": 1978, "max_year": 1997}, "a c"),
        ({"min_seconds": 305}, "a"),
        ({"max_seconds": 200}, "b"),
        ({"where": ["tempo>=120", "year<2000"]}, "c"),
    ],
)
def test_filters(fields, expected):
    assert sorted(ids_of(answer(**fields))) == expected.split()


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("tempo>=120", "b c"),
        (" TEMPO > 120 ", "c"),
        ("tempo<120", "a"),
        ("tempo<='120'", "a b"),
        ("tempo==120.0", "b"),
        ("tempo!=120", "a c"),
        ("tempo<>120", "a c"),
        ("mood=dark", "a"),
        ('mood = "Very Bright"', "b"),
        ("mood!=dark", "b"),
        ("mood CONTAINS bright", "b"),
        ("added>=2022-01-01", "b"),
        ("added>2022", "b"),
        ("rating>6", "b"),
        ("rating=5", "a"),
        ("play_count=3", "a"),
        ('"Play Count" > 2', "a"),
        ("title=joga", "a"),
        ("title=dont", ""),
        ("title~don't", "b"),
        ("title~roots", ""),
        ("title!~live", "007 a c"),
        ("title=a=b", "c"),
        ("title<e", "b c"),
        ("artist=bjork", "a b"),
        ("artists!=bjork", "c"),
        ("artist~wind", "c"),
        ("album=homogenic", "a"),
        ("album~bjork", ""),
        ("album!~live", "a"),
        ("genre=hip hop", "b"),
        ("id=007", "007"),
        ("id=7", ""),
        ("path~music/joga", "a"),
        ("path!~/LIVE/", "a"),
    ],
)
def test_conditions(condition, expected):
    assert sorted(ids_of(answer(where=[condition]))) == expected.split()


@pytest.mark.parametrize("typed", ["false", "FALSE", "0", "no"])
@pytest.mark.parametrize(
    "stored", [("true", "false"), ("True", "False"), (1.0, 0.0), ("Yes", "no"), ("Y", 0.0)]
)
def test_a_flag_matches_however_the_table_spelt_it(typed, stored):
    tracks = [track("y", explicit=stored[0]), track("n", explicit=stored[1]), track("?")]
    assert ids_of(answer(tracks, where=[f"explicit={typed}"])) == ["n"]
    assert ids_of(answer(tracks, where=[f"explicit!={typed}"])) == ["y"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"where": ["bpm>3"]}, "'bpm'.*title, artist.*mood.*tempo"),
        ({"where": ["tempo"]}, "Cannot read"),
        ({"where": ["tempo>="]}, "Cannot read"),
        ({"where": ["tempo>fast"]}, "holds numbers"),
        ({"where": ["tempo=>120"]}, "holds numbers"),
        ({"where": ["tempo~12"]}, "holds numbers"),
        ({"artists": ["Bjorg"]}, "Did you mean 'Björk'"),
        ({"genres": ["fonk"]}, "Did you mean 'Funk'"),
        ({"min_year": 2000, "max_year": 1990}, "min_year 2000 is above max_year 1990"),
    ],
)
def test_a_bad_filter_names_its_fault(fields, message):
    with pytest.raises(InputError, match=message):
        answer(**fields)


def test_excluding_an_unknown_name_is_only_a_note():
    mix = answer(exclude_artists=["Bjorg"], length=4)
    assert len(mix.tracks) == 4
    assert mix.notes == ["Cannot exclude: No artist is named 'Bjorg'. Did you mean 'Björk'?"]


def test_an_empty_mix_says_which_filter_emptied_it():
    assert answer(genres=["funk"], where=["tempo>300"]).notes == [
        "The mix has 0 of 20 tracks: no track passes the filter [tempo>300]."
    ]
    assert answer(genres=["funk"], min_year=2000).notes == [
        "The mix has 0 of 20 tracks: of 4 tracks, the filter [genre funk] leaves 1, "
        "then [year>=2000] leaves none."
    ]
    assert "no track has a year" in answer([track("a")], min_year=2000).notes[0]


def test_rest_leaves_out_only_this_listeners_recent_plays():
    sessions = [("me", NOW - 9 * DAY, ["a"]), ("me", NOW - DAY, ["b"]), ("jo", NOW, ["c"])]
    mix = answer(sessions=sessions, rested_days=7, now=NOW)
    assert sorted(ids_of(mix)) == ["007", "a", "c"]
    assert "no dated plays" in answer(rested_days=7).notes[0]


def test_a_library_that_mostly_has_no_files_says_so():
    tracks = [*TRACKS, track("file", path="x.mp3", standing=Standing.PLAYABLE)]
    mix = answer(tracks, length=1)
    assert ids_of(mix) == ["file"]
    assert mix.notes == ["Mixes draw on 1 of the library's 5 tracks. The rest have no file."]
