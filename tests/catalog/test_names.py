import unicodedata

import pytest

from tunehelm.catalog.names import fold, split_credits
from tunehelm.catalog.titles import song_key


@pytest.mark.parametrize(
    ("title", "version"),
    [
        ("Salt Road", "Salt Road - 2011 Remaster"),
        ("Salt Road", "SALT ROAD (Remastered 2009) [Live at the Pier]"),
        ("Salt Road", "Salt Road - Live"),
        ("Salt Road", "Salt Road – Radio Edit"),
        ("Salt Road", "Salt Road (feat. Zoë) - Garage Moth Remix"),
        ("Salt Road", "Salt Road feat. Zoë"),
        ("Salt Road", "Salt Road (with Zoë)"),
        ("Salt Road", "Salt Road (w/ Zoë & Pike)"),
        ("Salt Road", 'Salt Road - From "Tidewater"'),
        ("Salt Road (Part 1)", "Salt Road, Pt. 1 - Mono Version"),
        ("Salt Road (Part 1)", "Salt Road (Part 1 Remix)"),
        ("(Don't Fear) The Tide", "(Don’t Fear) The Tide - Remastered"),
        ("Café", unicodedata.normalize("NFD", "Café (Acoustic)")),
        ("夜の地図", "夜の地図（ライブ）"),
        ("Дорога", "ДОРОГА (Ремикс)"),
    ],
)
def test_versions_are_one_song(title, version):
    assert song_key(title, "Marrow Lanterns") == song_key(version, "marrow lanterns") is not None


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Salt Road (Part 1)", "Salt Road (Part 2)"),
        ("Salt Road - Part 1 - Live", "Salt Road - Part 2 - Live"),
        ("Salt Road (Pt. 1 Edit)", "Salt Road (Pt. 2 Edit)"),
        ("Sonata No. 3 - I. Allegro", "Sonata No. 3 - II. Adagio"),
        ("Salt Road", "Salt Road (Reprise)"),
        ("Gravel", "Gravel (Live and Let Live Again)"),
        ("Live", "Remix"),
        ("(Live) Wire", "Wire"),
        ("夜の地図", "朝の地図"),
        ("かき", "かぎ"),
        ("दिल", "दाल"),
        ("!!!", "+"),
    ],
)
def test_different_songs_stay_apart(one, other):
    assert song_key(one, "Pike") != song_key(other, "Pike")


def test_a_cover_is_another_song():
    assert song_key("Salt Road", "Pike") != song_key("Salt Road", "Zoë")


@pytest.mark.parametrize(
    ("title", "artist"),
    [("", "Pike"), ("-", "-"), ("Untitled", "Pike"), ("Track 01", "Pike"), ("Intro", "[Unknown]")],
)
def test_placeholders_never_group(title, artist):
    assert song_key(title, artist) is None


@pytest.mark.parametrize(
    ("credit", "artists"),
    [
        ("A feat. B", ("A", "B")),
        ("A; B;C", ("A", "B", "C")),
        ("A (Ft. B)", ("A", "B")),
        ("A Featuring B; A", ("A", "B")),
        ("", ()),
    ],
)
def test_credits_split(credit, artists):
    assert split_credits(credit) == artists


@pytest.mark.parametrize(
    "name", ["AC/DC", "Earth, Wind & Fire", "Little Feat", "Little Feat & Friends", "Sunn O)))"]
)
def test_names_stay_whole(name):
    assert split_credits(name) == (name,)


def test_folding_drops_case_accents_and_punctuation():
    assert fold("  Zoë  ÅNGQVIST's Røad! ") == "zoe angqvists road"
