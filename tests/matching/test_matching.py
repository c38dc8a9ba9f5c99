"""Which mentions are one track, with no store."""

import unicodedata

import pytest
from stores import file, heard, row

from tunehelm.catalog.mentions import Codes, Location
from tunehelm.matching import resolving
from tunehelm.matching.profiles import Profile

ISRC, MBID = Codes(isrc="ZZAAA9800230"), Codes(mbid="321fdf34")


def heads(*said):
    """For each (source, mention), the place of the mention that its track is named after."""
    groups = resolving.resolve({at: Profile(*pair) for at, pair in enumerate(said)})
    head_of = {member: group.members[0] for group in groups for member in group.members}
    return [head_of[at] for at in range(len(said))]


def are_one(owned, other):
    return heads(owned, other) == [0, 0]


@pytest.mark.parametrize(
    ("owned", "told"),
    [
        ("Pike | Salt Road", "PIKE | salt road - 2011 Remaster"),
        ("Pike | Salt Road (Remastered 2009)", "Pike | Salt Road [Explicit]"),
        ("Pike | Salt Road", "Pike | Salt Road Remastered 2011"),
        ("Pike; Zoë | Salt Road", "Pike | Salt Road"),
        ("Pike; Zoë | Salt Road", "Pike | Salt Road (feat. Zoe)"),
        ("Pike | Salt Road ft. Zoë", "Zoë, Pike | Salt Road"),
        ("The Lanterns | The Tide", "Lanterns, The | Tide"),
        ("Pike, Finch & Wren | Salt & Gravel", "Pike Finch and Wren | Salt and Gravel"),
        ("DC/Volt | Don’t Go!", "DCVolt | Dont Go"),
        ("Mo$h | Y.O.U.", "Mosh | You"),
        ("Pike Quintet | Tide, Pt. II", "Pike | Tide (Part 2)"),
        ("Pike | Tide - Moth Remix", "Pike | Tide (Moth Rmx)"),
        ("Zoë | Café", unicodedata.normalize("NFD", "ZOË | Café")),
        ("Ёлки | Дорога", "ЕЛКИ | дорога (Remastered)"),
        ("青い灯台 | 夜の地図 2", "青い灯台 | 夜の地図　２（リマスター）"),
        ("!!! | +", "!!! | +"),
    ],
)
def test_spellings_of_one_recording_match(owned, told):
    assert are_one(file(owned), heard(told))


@pytest.mark.parametrize(
    ("owned", "told"),
    [
        ("Pike | Tide (Part 1)", "Pike | Tide (Part 2)"),
        ("Pike | Tide", "Pike | Tide, Pt. 2"),
        ("Pike | Tide (feat. Zoë)", "Pike | Tide - feat. Zoë, Pt. 2"),
        ("Pike | Tide", "Pike | Tide II"),
        ("Pike | Tide", "Pike | Tide (Reprise)"),
        ("Pike | Tide", "Pike | Tide - Live"),
        ("Pike | Tide (Live at the Pier)", "Pike | Tide (Live in Oslo)"),
        ("Pike | Tide - Live", "Pike | Tide - Live - Moth Remix"),
        ("Pike | Tide", "Pike | Tide (Instrumental)"),
        ("Pike | Tide (Wren Remix)", "Pike | Tide (Moth Remix)"),
        ("Pike | Tide", "Zoë | Tide"),
        ("Pike; Wren | Tide", "Pike | Tide (feat. Moth)"),
        ("Pike | Étude in C# minor", "Pike | Étude in C minor"),
        ("青い灯台 | かき", "青い灯台 | かぎ"),
        ("Unknown Artist | Tide", "Unknown Artist | Tide"),
    ],
)
def test_near_misses_stay_apart_even_at_one_length_on_one_album(owned, told):
    alike = {"album": "Tidewater", "seconds": 200}
    assert not are_one(file(owned, **alike), heard(told, **alike))


def test_the_length_tells_recordings_with_one_name_apart():
    short, long = file("Pike | Tide", seconds=200), file("Pike | Tide", "/b.mp3", seconds=420)
    told = [heard("Pike | Tide", seconds=it, source=f"s{it}") for it in (203, 418, 300)]
    assert heads(short, long, *told) == [0, 1, 0, 1, 4]


@pytest.mark.parametrize("title", ["Tide - Radio Edit", "Tide (Comes In)"])
def test_a_doubtful_title_needs_the_length(title):
    owned = file("Pike | Tide", seconds=200)
    outcomes = [are_one(owned, heard(f"Pike | {title}", seconds=it)) for it in (201, 208, 0)]
    assert outcomes == [True, False, False]


def test_a_concert_album_marks_its_tracks_as_live():
    studio = file("Pike | Tide", album="Tidewater")
    concert = file("Pike | Tide", "/b.mp3", album="Live at the Pier")
    told = heard("Pike | Tide"), heard("Pike | Tide - Live", album="Live at the Pier")
    assert heads(concert, studio, *told) == [0, 1, 1, 0]
    assert not are_one(concert, heard("Pike | Tide", album="Tidewater"))


def test_a_code_matches_across_scripts_and_needs_no_names():
    owned = file("青い灯台 | 夜の地図", seconds=265, codes=MBID)
    assert are_one(owned, heard("Aoi Todai | Yoru no Chizu", seconds=266, codes=MBID))
    assert are_one(owned, heard("Aoi Todai | Yoru no Chizu", codes=MBID))
    assert not are_one(owned, heard("青い灯台 | Blue Morning", codes=MBID))
    assert are_one(owned, heard(" | ", codes=MBID))


def test_a_vague_mention_does_not_bridge_two_recordings():
    vague, other = heard("Pike | Tide", album="Tidewater"), heard("Pike; Moth | Tide")
    assert heads(file("Pike; Wren | Tide"), vague, other) == [0, 0, 2]


@pytest.mark.parametrize("title", ["Gravel", "Tide (Part 2)", "Tide - Live"])
def test_a_code_stamped_on_another_song_is_not_believed(title):
    assert not are_one(file("Pike | Tide", codes=ISRC), heard(f"Pike | {title}", codes=ISRC))


def test_a_stale_code_neither_vetoes_nor_misleads():
    tide = file("Pike | Tide", codes=Codes(mbid="new"))
    gravel = file("Pike | Gravel", "/b.mp3", codes=MBID)
    assert heads(tide, gravel, heard("Pike | Tide", codes=MBID)) == [0, 1, 0]


@pytest.mark.parametrize(
    ("pointer", "matches"),
    [
        (unicodedata.normalize("NFD", "/MUSIC/zoë/Best Of/01 Café.flac"), True),
        ("C:\\Users\\ann\\Music\\Zoë\\Best Of\\01 Café.mp3", True),
        ("Best Of/01 Café.flac", True),
        ("/music/Zoë/Nord/01 Café.flac", False),
        ("01 Café.flac", False),
    ],
)
def test_a_path_matches_by_its_telling_end(pointer, matches):
    owned = file("Zoë | Café", "/music/Zoë/Best Of/01 Café.flac")
    assert are_one(owned, heard(" | ", points_to=(pointer,))) == matches


def test_a_common_end_of_a_path_tells_nothing():
    owned = file("Zoë | Intro", "/music/Zoë/Best Of/CD1/01 Intro.mp3")
    assert not are_one(owned, heard(" | ", points_to=("/x/Pike/Tidewater/CD1/01 Intro.mp3",)))
    other = heard("Pike | Intro", points_to=("/x/Pike/Best Of/CD1/01 Intro.mp3",))
    assert not are_one(owned, other)


def test_an_exact_path_beats_names_and_another_letter_case():
    lower, upper = file("Pike | Tide", "/m/a.mp3"), file("Pike | Gravel", "/m/A.mp3")
    assert heads(lower, upper, heard("Pike | Tide", points_to=("/m/A.mp3",))) == [0, 1, 1]


def test_names_choose_among_the_tracks_of_one_file():
    tracks = [
        file(f"Pike | {title}", id=title, locations=(Location("/m/album.flac", start),))
        for title, start in (("Tide", 0), ("Gravel", 200_000))
    ]
    assert heads(*tracks, heard("Pike | Gravel", points_to=("/m/album.flac",))) == [0, 1, 1]


def test_files_are_one_track_only_as_formats_of_one_rip():
    def copy(path, album="Tidewater", **said):
        return file("Pike | Tide", path, album=album, seconds=200, **said)

    assert are_one(copy("/a.mp3", codes=ISRC), copy("/b.ogg", codes=ISRC))
    assert are_one(copy("/a.mp3", number=3), copy("/b.ogg", number=3))
    assert not are_one(copy("/a.mp3"), copy("/b.ogg"))
    assert not are_one(copy("/a.mp3", number=3), copy("/b.ogg", number=9))
    assert not are_one(copy("/a.mp3", codes=ISRC), copy("/b.ogg", "Best Of", codes=ISRC))


def test_a_tables_rows_stay_apart_and_each_takes_its_own_file():
    rows = [row(id_, "Pike | Tide", album=id_, codes=ISRC) for id_ in ("Best Of", "Tidewater")]
    files = [file("Pike | Tide", f"/{at}.mp3", album=it) for at, it in enumerate(["X", "Best Of"])]
    assert heads(*rows, *files) == [0, 1, 1, 0]


@pytest.mark.parametrize(("number", "tracks"), [(0, 2000), (3, 1)])
def test_thousands_of_files_with_one_name_are_not_compared_in_pairs(monkeypatch, number, tracks):
    pairs, compare = [], resolving.compare
    monkeypatch.setattr(resolving, "compare", lambda *it: pairs.append(it) or compare(*it))
    said = {"album": "Tidewater", "seconds": 200, "number": number}
    files = [file("Pike | Tide", f"/{at}.mp3", **said) for at in range(2000)]
    assert len(set(heads(*files))) == tracks
    assert len(pairs) <= 2 * len(files)


def test_the_album_finds_one_among_hundreds_of_concerts():
    files = [file("Pike | Tide", f"/{at}.mp3", album=f"Tour {at}") for at in range(300)]
    assert heads(*files, heard("Pike | Tide", album="Tour 299"))[-1] == 299


def test_a_whole_path_finds_one_among_hundreds_that_end_alike():
    files = [file(f"Band {at} | Tide", f"/Band {at}/Best Of/01 Tide.mp3") for at in range(300)]
    assert heads(*files, heard(" | ", points_to=("/Band 299/Best Of/01 Tide.mp3",)))[-1] == 299
