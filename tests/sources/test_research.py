"""Invented samples in the layouts of the public data sets."""

import json

import pytest
from stores import SAMPLES, TRACKS

from tunehelm.catalog.batch import Count
from tunehelm.errors import InputError


@pytest.mark.parametrize(
    ("sample", "totals"),
    [
        ("yes_lme", {"tracks": 4, "placeholders": 1, "playlists": 5}),
        ("million_playlist", {"tracks": 8, "playlists": 2}),
        ("msd", {"tracks": 5, "placeholders": 1, "listeners": 3, "plays": 936}),
        ("lastfm1k", {"tracks": 5, "listeners": 2, "plays": 6}),
    ],
)
def test_totals_after_one_import_and_after_two(home, sample, totals):
    revisions = set()
    for _ in range(2):
        home.add(SAMPLES / sample)
        revisions.add(home.store.revision())
        assert {name: total for name, total in home.status if total} == totals
    assert len(revisions) == 1


def test_yes(home):
    home.add(SAMPLES / "yes_lme" / "train.txt")
    view = home.view
    assert {id_: "".join(tracks) for id_, tracks in view["playlists"].items()} == {
        "0": "0120",
        "1": "34123",
        "2": "0",
        "test-0": "103",
        "test-1": "21",
    }
    tracks = view["tracks"]
    assert tracks["0"]["genres"] == ["rock", "female vocalists"]
    assert tracks["1"]["title"] == "Two Shores (w/ Zoe Angqvist)"
    assert tracks["1"]["artists"] == ["Marrow Lanterns", "Zoe Angqvist"]
    assert (tracks["2"]["artists"], "genres" in tracks["2"]) == (["Pike, Finch & Wren"], False)
    assert tracks["4"] == {"standing": "PLACEHOLDER"}


def test_yes_guests_escapes_and_bad_lines(home):
    home.write("0 \tTide (w\\/ X, Y & Z)\tDC\\/Volt &amp; Co\nbroken\n", "yes/song_hash.txt")
    summary = home.add(home.write("ids\ncounts\n0 7 \n0 x\n", "yes/train.txt").parent)
    assert home.view["tracks"]["0"]["artists"] == ["DC/Volt & Co", "X", "Y", "Z"]
    assert (summary.placeholders, sum(summary.left_out.values())) == (1, 2)


def test_million_playlist(home):
    assert home.add(SAMPLES / "million_playlist").counts["playlist entries"] == Count(added=11)
    first, second = home.view["playlists"].values()
    assert len(second) - len(set(second)) == 1
    salt_road = home.view["tracks"][first[0]]
    assert (salt_road["album"], salt_road["duration_ms"]) == ("Tidewater", 214_000)


def test_a_damaged_slice(home):
    text = (SAMPLES / "million_playlist" / "mpd.slice.0-999.json").read_text()
    with pytest.raises(InputError, match="not a whole slice"):
        home.add(text[:900])
    damaged = json.loads(text)
    del damaged["playlists"][0]["tracks"][0]["track_uri"]
    damaged["playlists"][0]["tracks"][1]["track_name"] = None
    assert home.add(json.dumps(damaged)).left_out == {"not a track with a URI and names": 2}


def test_taste_profile(home):
    assert home.add(SAMPLES / "msd").counts == {"play counts": Count(added=7)}
    view = home.view
    salt_road = [plays for (_, id_), plays in view["plays"].items() if id_ == "SO61CC1517CB0A52F7"]
    assert sorted(salt_road) == [1, 923]
    assert view["tracks"]["SO67ACB114CE2317B6"]["artists"] == ["Pike, Finch & Wren"]


def test_lastfm_1k(home):
    summary = home.add(SAMPLES / "lastfm1k", TRACKS)
    assert summary.left_out == {"same listen as another row": 1, "no artist or no title": 1}
    view = home.view
    listener, heard, _ = view["sessions"][0]
    assert (listener, heard[0]) == ("user_000001", "t1")
    titles = [view["tracks"][id_]["title"] for id_ in heard]
    assert titles == ["Salt Road", "None", '"Noir', "Salt Road"]


def test_hetrec_counts_reach_an_artist_but_are_no_songs(home):
    plays = home.write(
        "userID\tartistID\tweight\r\n2\t51\t900\r\n2\t52\t7\r\n", "h/user_artists.dat"
    )
    with pytest.raises(InputError, match=r"artists\.dat, which names"):
        home.add(plays)
    home.write("id\tname\turl\tpictureURL\n51\tMARROW LANTERNS\t\t\n", "h/artists.dat")
    for count in (Count(added=1), Count(known=1)):
        summary = home.add(plays.parent, TRACKS)
        assert summary.counts == {"artists": count, "play counts": count}
        assert summary.left_out == {"its artist is not in artists.dat": 1}
    catalog = home.store.dataset()[0].catalog
    assert home.view["plays"] == {("hetrec-2", "artist-51"): 900}
    artist_of = {id_: catalog.artists.first[row] for row, id_ in enumerate(catalog.ids)}
    assert artist_of["artist-51"] == artist_of["t1"]
    assert [catalog.ids[row] for row in catalog.known] == ["t1", "t2", "t3"]
    assert home.status.tracks == len(catalog.offered) == 3
