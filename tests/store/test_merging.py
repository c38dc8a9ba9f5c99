"""What a second import does to the first."""

from itertools import permutations

import pytest
from stores import SAMPLES, TRACKS, Home

from tunehelm.catalog.batch import Count
from tunehelm.errors import InputError
from tunehelm.store import bulk

PLAYLISTS = "playlist_id,track_id\np1,t2\np1,t9\np1,t1\n"
LISTENS = "listener,artist,title,time\nann,ZOE,cafe noir,1700000000\nann,Moth,Demo,1700000200\n"
COUNTS = "listener,track_id,plays\nbob,t1,4\n"


def test_the_order_of_imports_leaves_no_trace(tmp_path):
    views = []
    shouted = "listener,artist,title,time\nal,MOTH,DEMO,1700000000\n"
    for number, order in enumerate(permutations([TRACKS, PLAYLISTS, LISTENS, shouted])):
        if number % 5 == 0:
            home = Home(tmp_path / str(number))
            for table in order:
                home.add(table)
            views.append(home.view)
    first = views[0]
    assert all(view == first for view in views)
    demo = first["ids"][-1]
    assert first["tracks"][demo] == {"standing": "HEARD", "title": "Demo", "artists": ["Moth"]}
    assert first["playlists"] == {"p1": ["t2", "t9", "t1"]}
    assert [session[:2] for session in first["sessions"]] == [("al", [demo]), ("ann", ["t2", demo])]


@pytest.mark.parametrize("table", [TRACKS, PLAYLISTS, LISTENS, COUNTS])
def test_importing_a_renamed_copy_changes_nothing(home, table):
    empty = home.store.revision()
    first = home.add(table)
    revision, view = home.store.revision(), home.view
    second = home.add(home.write(table, "copy.txt"))
    assert empty != revision == home.store.revision()
    assert home.view == view
    assert second.counts == {kind: Count(known=count.added) for kind, count in first.counts.items()}


def test_repeating_files_that_disagree_changes_nothing(home):
    tables = [TRACKS, PLAYLISTS, COUNTS]
    tables += [TRACKS.replace("Gravel", "Sand"), PLAYLISTS + "p1,t3\n", COUNTS.replace("4", "5")]
    home.add(*tables)
    revision = home.store.revision()
    home.add(*tables)
    assert home.store.revision() == revision


def test_a_placeholder_is_counted_and_later_filled(home):
    assert home.add(PLAYLISTS, TRACKS).placeholders == 1
    assert home.view["tracks"]["t9"] == {"standing": "PLACEHOLDER"}
    assert home.add("track_id,title,artist\nt9,Late,Moth\n").counts == {"tracks": Count(added=1)}
    assert (home.status.tracks, home.status.placeholders) == (4, 0)
    assert home.view["playlists"] == {"p1": ["t2", "t9", "t1"]}


def test_an_update_keeps_the_columns_that_it_lacks(home):
    home.add("track_id,title,artist,year,mood,path\nt1,Old,Pike,1999,calm,/music/a.flac\n")
    revision = home.store.revision()
    assert home.add("track_id,title,mood\nt1,New,warm\n").counts == {"tracks": Count(updated=1)}
    assert home.store.revision() != revision
    assert home.view["tracks"]["t1"] == {
        "standing": "PLAYABLE",
        "title": "New",
        "artists": ["Pike"],
        "path": "/music/a.flac",
        "year": 1999,
        "mood": "warm",
    }


def test_a_track_is_withdrawn_and_restored(home):
    home.add("track_id,title,artist,path\nt1,A,B,a.mp3\n", COUNTS, "track_id,available\nt1,false\n")
    assert (home.view["tracks"]["t1"]["standing"], home.status.playable) == ("WITHDRAWN", 0)
    assert home.view["plays"] == {("bob", "t1"): 4}
    home.add("track_id,available\nt1,true\n")
    assert (home.view["tracks"]["t1"]["standing"], home.status.playable) == ("PLAYABLE", 1)


def test_a_history_does_not_rename_a_listed_track(home):
    home.add(TRACKS, "listener,track_id,title,artist,time\nann,t3,gravel (web),Pike,1700000000\n")
    assert home.view["tracks"]["t3"]["title"] == "Gravel"


def test_a_known_playlist_is_replaced(home):
    home.add(PLAYLISTS + "p2,t3\n")
    assert home.add("playlist_id,track_id\np1,t3\n").counts["playlists"] == Count(updated=1)
    assert home.view["playlists"] == {"p1": ["t3"], "p2": ["t3"]}


def test_a_link_by_names_is_undone_when_the_names_change(home):
    home.add(TRACKS, LISTENS)
    assert home.status.tracks == 4
    home.add("track_id,title,artist\nt2,Another Song,Zoë\n")
    first_heard = home.view["sessions"][0][1][0]
    assert (home.status.tracks, home.view["tracks"][first_heard]["title"]) == (5, "cafe noir")


def test_one_listen_told_two_ways_counts_once(home):
    home.add(TRACKS, LISTENS, "listener,track_id,time\nann,t2,2023-11-14T22:13:20Z\n")
    assert (home.status.plays, len(home.view["sessions"][0][1])) == (2, 2)


def test_a_listen_gains_an_outcome_and_keeps_it(home):
    bare = "listener,track_id,time\nann,t1,1700000000\n"
    home.add(bare)
    skip = home.add("listener,track_id,time,skipped\nann,t1,1700000000,yes\n")
    assert (skip.counts, home.add(bare).counts) == (
        {"listens": Count(updated=1)},
        {"listens": Count(known=1)},
    )
    assert (home.status.plays, home.status.skips, home.view["sessions"]) == (0, 1, [])


def test_overlapping_histories_merge_across_blocks(home, monkeypatch):
    monkeypatch.setattr(bulk, "BLOCK_ROWS", 7)
    rows = [f"u{n % 3},t{n % 5},{1700000000 + n // 2}\n" for n in range(60)]
    home.add("listener,track_id,time\n" + "".join(rows[:40]))
    summary = home.add("listener,track_id,time\n" + "".join(rows[:19:-1]))
    assert (summary.counts, home.status.plays) == ({"listens": Count(added=20, known=20)}, 60)


def test_play_counts_are_replaced_and_not_added_to(home):
    home.add(COUNTS)
    home.add(COUNTS.replace("4", "6"))
    assert (home.view["plays"], home.status.plays) == ({("bob", "t1"): 6}, 6)


def test_a_failed_import_keeps_none_of_its_files(home):
    revision = home.store.revision()
    with pytest.raises(InputError):
        home.add(TRACKS, "playlist_id,oops\np1,t1\n")
    assert (home.store.revision(), home.view["ids"]) == (revision, [])


def test_colliding_ids_of_unrelated_sources_stay_apart(home):
    home.add(SAMPLES / "yes_lme", "track_id,title,artist\n1,Mine,Me\n")
    view = home.view
    first, theirs, third, _ = view["playlists"]["0"]
    assert (first, third, view["tracks"]["1"]["title"]) == ("0", "2", "Mine")
    assert view["tracks"][theirs]["title"].startswith("Two Shores")


def test_two_editions_of_a_data_set_stay_apart(home):
    home.write("0\tOther\tMoth\n5\tExtra\tMoth\n", "edition/song_hash.txt")
    home.add(home.write("ids\ncounts\n0 5\n", "edition/train.txt"), SAMPLES / "yes_lme")
    view = home.view
    assert (len(view["ids"]), len(view["playlists"])) == (7, 6)
    (theirs,) = [tracks for tracks in view["playlists"].values() if "5" in tracks]
    assert [view["tracks"][id_]["title"] for id_ in theirs] == ["Other", "Extra"]


def test_names_that_match_a_track_are_not_counted_as_added(home):
    home.add(TRACKS)
    count = home.add("artist,title,plays\npike,gravel,3\nPike,Slate,1\n").counts["tracks"]
    assert (count.added, count.known, home.status.tracks) == (1, 1, 4)
