"""What each kind of table means."""

import os

import pytest
from readings import batch_of
from stores import TRACKS

from tunehelm.catalog.batch import Count
from tunehelm.errors import InputError
from tunehelm.services.importing import import_paths


def test_every_column_of_a_track(home):
    home.add(
        "Track ID,trackName,Artists,Album,Genre,Release Date,Length,BPM,File,"
        "Explicit,Cat No,Price,Mood Tag\n"
        "007,NA,A feat. B,null,jazz; soul,1998-05-01,3:35,120.5,../a.flac,TRUE,0042,1.5,calm\n"
        "7,1999,AC/DC,,,NA,,,,False,17,NA,\n"
    )
    assert home.view["tracks"] == {
        "007": {
            "standing": "PLAYABLE",
            "title": "NA",
            "artists": ["A", "B"],
            "album": "null",
            "genres": ["jazz", "soul"],
            "year": 1998,
            "duration_ms": 215_000,
            "tempo": 120.5,
            "path": str(home.folder.parent / "a.flac"),
            "explicit": "true",
            "cat_no": "0042",
            "price": 1.5,
            "mood_tag": "calm",
        },
        "7": {
            "standing": "LISTED",
            "title": "1999",
            "artists": ["AC/DC"],
            "explicit": "false",
            "cat_no": "17",
        },
    }


def test_playlists_follow_position_or_else_row_order(home):
    home.add(
        "playlist_id,track_id,position\na,x,10\nb,x,1\na,y,9\na,x,11\n",
        "playlist,track\nc,y\nd,z\nc,x\n",
    )
    assert home.view["playlists"] == {"a": [*"yxx"], "b": ["x"], "c": [*"yx"], "d": ["z"]}


def test_two_listeners_playlists_of_one_name_stay_apart(home):
    home.add("user,playlist_name,artist,title\nann,Best,A,One\nbob,Best,A,Two\n")
    assert list(home.view["playlists"]) == ["ann/Best", "bob/Best"]


def test_spotify_songs_keeps_its_playlist_labels_off_the_tracks(home):
    summary = home.add(
        "track_id,track_name,track_artist,track_popularity,track_album_id,playlist_name,"
        "playlist_id,playlist_genre,playlist_subgenre,key,added\n"
        "a,One,Pike,61,x,Hits,p,pop,dance pop,5,mon\n"
        "b,Two,Moth,40,y,Hits,p,pop,dance pop,2,mon\n"
        "a,One,Pike,61,x,Hits,p,pop,dance pop,5,tue\n"
    )
    sequences = home.store.dataset()[0].sequences
    assert (list(sequences.ordered), list(sequences.names)) == ([False], ["Hits"])
    assert summary.left_out == {"repeats a track in its playlist": 1}
    assert home.view["playlists"] == {"p": ["a", "b"]}
    kept = {"standing", "title", "artists", "popularity", "track_album_id", "key"}
    assert set(home.view["tracks"]["a"]) == kept


def test_sessions_are_cut_at_gaps_between_plays(home):
    home.add(
        "listener,track_id,time,ms_played,skipped\n"
        "ann,a,1700000000,30000,\n"
        "ann,b,1700001800,5000,false\n"
        "ann,c,1700002000,29999,\n"
        "ann,d,1700003601,200000,\n"
        "ann,e,1700003700,200000,true\n"
        "bob,a,1700003800,,\n"
    )
    sessions = [session[:2] for session in home.view["sessions"]]
    assert sessions == [("ann", ["a", "b"]), ("ann", ["d"]), ("bob", ["a"])]
    assert (home.status.plays, home.status.skips, home.status.listeners) == (4, 2, 2)


def test_listens_on_one_date_keep_their_row_order(home):
    home.add("track_id,date\nc,2024-03-01\na,2024-03-01\nb,2024-03-01\n")
    assert home.view["sessions"] == [("me", ["c", "a", "b"], [1709251200] * 3)]


def test_a_history_keeps_no_device_or_address(home):
    home.add("user,artist,title,time,ip\nann,A,One,1700000000,192.0.2.1\n")
    assert b"192.0.2.1" not in home.store.path.read_bytes()
    assert home.status.plays == 1


def test_the_listener_option_names_a_lone_listener_only(home):
    home.add("user,track_id,plays\nx,a,1\n", "user,track_id,plays\ny,a,2\nz,a,3\n", listener="al")
    assert home.view["plays"] == {("al", "a"): 1, ("y", "a"): 2, ("z", "a"): 3}


def test_a_library_export_holds_tracks_counts_and_ratings(home):
    summary = home.add("id,name,artist,time,plays,rating\n1,One,A,3:00,12,4\n2,Two,A,4:00,,\n")
    assert summary.counts == {"tracks": Count(2), "play counts": Count(1), "ratings": Count(1)}
    assert home.view["plays"] == {("me", "1"): 12}
    assert home.view["tracks"]["2"]["duration_ms"] == 240_000


def test_bad_rows_are_counted_with_their_reason(home):
    summary = home.add(
        "listener,track_id,time\n"
        "ann,a,1700000000\n"
        "ann,a,1700000000\n"
        "ann,,1700000001\n"
        "ann,b,yesterday\n"
        ",b,1700000002\n"
        "ann,b,1700000003,surplus\n"
        'ann,"b,1700000004\n'
        "ann,c,1700000005\n"
    )
    assert summary.left_out == {
        "same listen as another row": 1,
        "no track id": 1,
        "no valid time": 1,
        "no listener": 1,
        "more cells than the header has": 1,
        "quotation marks do not pair up": 1,
    }
    assert home.view["ids"] == ["a", "c"]


def test_an_unreadable_optional_value_keeps_its_track(home):
    summary = home.add("track_id,title,artist,year\nt1,One,A,unknown\n")
    assert "'unknown'" in summary.notes[0]
    assert home.view["tracks"]["t1"] == {"standing": "LISTED", "title": "One", "artists": ["A"]}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("track_id,title,by\nt1,One,A\n", r"no artist column.*'by'.*--column artist=HEADER"),
        ("track_id,heading,by,year\nt1,One,A,1999\n", "no title or artist column"),
        ("playlist_id,ref\np,t1\n", "--column track_id=HEADER"),
        ("set,track_id\na,t1\nb,t1\n", "--column playlist_id=HEADER"),
        ("listener,track_id,when\nann,t1,1700000000\n", "--column time=HEADER"),
        ("track_id,title,title,artist\nt1,A,B,C\n", "Two columns are called 'title'"),
        ("listener,track_id,time\nann,t1,soon\n", "None of its rows"),
        ("listener,track_id,time\nann,t1,01/02/2024\n", "day or the month.*01/02/2024"),
        ('track_id,title,artist,popularity\nt1,A,B,"1,234"\n', "'popularity'.*'1,234'"),
        ("\n\n", "empty"),
        (b"PK\x03\x04\x00\x00\x81\xff", "zip is damaged"),
        (b"\x00\x00\x81\xff", "not text.*reads music folders.*Spotify"),
        (b"PAR1 cut short", "cannot be read"),
    ],
)
def test_a_table_that_cannot_be_understood_says_why(home, table, message):
    with pytest.raises(InputError, match=f"table0.csv: .*{message}"):
        home.add(table)
    assert home.view["ids"] == []


def test_headers_can_be_given_their_roles(home):
    columns = {"track_id": "Ref", "artist": "by", "playlist_id": "set"}
    home.add("REF,title,by\nt1,One,A\n", "set,ref\np,t1\n", columns=columns)
    assert (home.view["playlists"], home.status.placeholders) == ({"p": ["t1"]}, 0)
    with pytest.raises(InputError, match="No table has a column called 'bye'"):
        home.add(TRACKS, columns={"artist": "bye"})
    with pytest.raises(InputError, match="'colour' is not a role"):
        home.add(TRACKS, columns={"colour": "title"})


def test_a_folder_imports_its_tables_and_lists_the_rest(home):
    home.write("playlist_id,track_id\np,t1\n", "data/a[1].csv")
    home.write(TRACKS, "data/more/tracks.csv")
    home.write("country,age\nse,40\n", "data/users.csv")
    home.write("The header is:\ntrack_id,title,artist\nand so on", "data/README.txt")
    summary = import_paths(home.store, [home.folder / "data"])
    assert (home.status.tracks, home.status.playlists, home.status.placeholders) == (3, 1, 0)
    assert summary.passed_over.examples == ["users.csv", "README.txt"]


def test_a_missing_path_or_an_empty_folder_gets_a_message(home):
    with pytest.raises(InputError, match=r"gone\.csv: No such file"):
        home.add(home.folder / "gone.csv")
    with pytest.raises(InputError, match="nothing to import"):
        home.add(home.write("x", "notes/a.md").parent)


def test_a_folder_name_that_is_not_utf8_survives(home):
    name = os.fsdecode(b"caf\xe9")
    try:
        path = home.write("track_id,path\nt1,Salt Road.mp3\n", f"{name}/tracks.csv")
    except OSError:
        pytest.skip("this file system allows only UTF-8 names")
    assert "caf?" in home.add(path).model_dump_json()
    assert home.view["tracks"]["t1"] == {
        "standing": "PLAYABLE",
        "title": "Salt Road",
        "path": str(path.with_name("Salt Road.mp3")),
    }


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("5 3 1 0", [1, 0, -1]),
        ("10 5.5 1", [1, 0, -1]),
        ("100 60 20 0", [1, 0, -1]),
        ("1 0", [1, -1]),
        ("1 0 -1", [1, 0, -1]),
    ],
)
def test_ratings_are_brought_to_one_scale(home, said, meant):
    rows = "".join(f"t{number},{rating}\n" for number, rating in enumerate(said.split()))
    batch = batch_of(home.write(f"track_id,rating\n{rows}"))
    assert list(batch.ratings.values[::-1]) == meant


def test_codes_are_read_from_their_columns(home):
    mbid, spotify = "7dcacb57-e22f-4d2e-a3e3-471e4b9017b5", "6r7U8v5y7feGAIv9DdQ0F3"
    table = home.write(
        "track_id,title,artist,ISRC,MBID,Spotify URL\n"
        f"t1,One,A,zz-aaa-98-00214,{mbid.upper()},https://open.spotify.com/track/{spotify}?si=1\n"
        f"spotify:track:{spotify},Two,A,none,0,\n"
    )
    codes = [mention.codes for mention in batch_of(table).mentions]
    assert codes == [(mbid, "ZZAAA9800214", spotify), ("", "", spotify)]


@pytest.mark.parametrize(
    "rows",
    [
        "t1,One,A,3\nt2,Two,B,4\nTotal,,,7\n",
        "t1,One,A,3\nt2,Two,B,4\nTOTAL:,2,2,7\n",
        "t1,One,A,3\nSubtotal,,,3\nt2,Two,B,4\nGrand total,2 tracks,,7\nAverage,,,3.5\n",
        "t1,One,A,3\nt2,Two,B,4\n,Total,,7\n\nExported on Monday\n-----\n",
        "t1,One,A,3\nt2,Two,B,4\nTotal (2 tracks),,,\n",
    ],
)
def test_totals_and_notes_are_no_tracks(home, rows):
    batch = batch_of(home.write(f"id,title,artist,weeks\n{rows}"))
    assert [track.id for track in batch.mentions] == ["t1", "t2"]
    assert batch.report.left_out.total() == len(rows.replace("\n\n", "\n").splitlines()) - 2


@pytest.mark.parametrize(
    "table",
    [
        "title,artist,plays\nTotal,311,3\n",
        "track_id,title,artist\nsum,Fat Lip,Sum 41\n007,,\n",
        "playlist_id,track_id\nTotal,1\nTotal,2\n",
        "user,item,plays\n1,Sum 41,300\n",
        "track_id,available\nA 1,\nA 2,\n",
    ],
)
def test_what_only_looks_like_a_total_or_a_note_stays(home, table):
    assert not batch_of(home.write(table)).report.left_out


def test_dates_are_listens_where_tracks_come_round_and_else_releases(home):
    table = "artist,title,date\nA,One,2024-03-01\nB,Two,2024-03-02\n"
    releases = batch_of(home.write(table))
    assert (releases.listens, releases.mentions[0].columns) == (None, {"year": 2024})
    listens = batch_of(home.write(f"{table}A,One,2024-03-03\n")).listens
    assert listens.times.tolist() == [1709251200 + 86_400 * day for day in range(3)]
    assert batch_of(home.write("artist,title,date\nA,One,1998\n")).report.notes == []


def test_a_long_name_is_cut_with_a_note(home):
    batch = batch_of(home.write(f"track_id,title,artist,lyrics\nt1,{'x' * 1001},A,{'y' * 10_001}"))
    [track] = batch.mentions
    assert (track.title, track.columns["lyrics"]) == ("x" * 1000, "y" * 10_000)
    assert "Cells of 'title' were cut to 1,000 characters." in batch.report.notes
