import time
from contextlib import nullcontext
from dataclasses import replace

import pytest
from fake_players import PASSWORD, TOKENS, USER, Reply, Song
from field_faults import field_fault
from homes import write_table
from music import music_folder, write_audio

from tunehelm import InputError
from tunehelm.services import player_survey
from tunehelm.services.home import Home
from tunehelm.services.streaming import Streams, UnplayableError

DAY = 86_400
NOON = int(time.time()) - 10 * DAY + 17


def only(*kinds):
    return pytest.mark.parametrize("server", kinds, indirect=True)


counting = only("subsonic", "jellyfin", "plex")


def synced(library):
    [result] = library.sync(listener="me").connections
    assert result.error is None
    return result


def stored(home):
    opened = Home(home)
    try:
        return opened.store().dataset()
    finally:
        opened.close()


def ratings(home, listener="me"):
    data = stored(home)[0]
    own = data.ratings.by(data.listeners.find(listener))
    return {data.catalog.titles[at]: it for at, it in zip(own.tracks, own.values, strict=True)}


def plays_by_title(home):
    data = stored(home)[0]
    heard = data.heard
    return {
        data.catalog.titles[at]: it for at, it in zip(heard.tracks.values, heard.plays, strict=True)
    }


def later_pages(request):
    names = ("songOffset", "offset", "startIndex", "X-Plex-Container-Start")
    return any(int(request.get(name, 0)) >= 14 for name in names)


def test_everything_arrives_and_a_second_sync_changes_nothing(server, library, home):
    server.songs[3].number = None
    ann = server.accounts[USER]
    ann.starred, ann.stars = {"1001"}, {"1002": 1, "1003": 4}
    server.add_list("Été", [str(id_) for id_ in range(1020, 1010, -1)])
    server.add_list("Bo's", ["1001", "1002"], owner="bo", public=True)

    assert synced(library).counts["tracks"].added == 30
    data, revision = stored(home)
    assert library.status().playable == 30
    assert list(data.sequences.names) == ["Été"]
    titles = [data.catalog.titles[at] for at in data.sequences.tracks[0]]
    assert titles == [f"Song {n}" for n in range(20, 10, -1)]
    assert ratings(home) == {"Song 1": 1, "Song 2": -1, "Song 3": 0.5}

    again = synced(library)
    assert not any(count.added or count.updated for count in again.counts.values())
    assert stored(home)[1] == revision


def test_what_the_listener_takes_away_reaches_us(server, library, home):
    server.accounts[USER].starred = {"1001", "1002"}
    dropped, _ = server.add_list("A", ["1001", "1002"]), server.add_list("B", ["1003", "1004"])
    synced(library)
    server.accounts[USER].starred = {"1002"}
    del server.lists[dropped], server.songs[9]

    assert synced(library).removed == {"tracks": 1, "playlists": 1, "ratings": 1}
    assert ratings(home) == {"Song 2": 1}
    assert (library.status().playable, library.status().playlists) == (29, 1)
    assert "1009" not in library.player_ids(server.kind)


@pytest.mark.parametrize("fault", [Reply(status=503), Reply({}), Reply(b"<html>")])
def test_a_failed_page_removes_nothing(server, library, home, fault):
    server.accounts[USER].starred = {"1025"}
    synced(library)
    revision = stored(home)[1]
    server.meddle = lambda request: later_pages(request) and fault

    assert server.url in library.sync().connections[0].error
    assert stored(home)[1] == revision


@only("subsonic")
def test_a_short_listing_removes_nothing_until_it_has_lasted(server, library, home, monkeypatch):
    server.accounts[USER].starred = {"1025"}
    server.add_list("Late", ["1001", "1028", "1029"])
    synced(library)
    revision = stored(home)[1]
    server.meddle = lambda request: later_pages(request) and server.ok(searchResult3={})

    for _ in range(2):
        assert "16" in synced(library).notes[0]
    assert stored(home)[1] == revision
    assert len(library.player_ids("subsonic")) == 30

    in_three_days = time.time() + 3 * DAY
    monkeypatch.setattr(player_survey.time, "time", lambda: in_three_days)
    assert synced(library).removed == {"tracks": 16}
    server.meddle = lambda request: None
    synced(library)
    assert library.status().playable == 30


def test_an_empty_server_removes_nothing(server, library):
    server.add_list("A", ["1001", "1002"])
    synced(library)
    server.songs, server.lists = [], {}
    assert not synced(library).removed
    assert (library.status().playable, library.status().playlists) == (30, 1)


@only("subsonic")
def test_an_error_inside_a_200_is_reported(server, library):
    server.meddle = lambda it: "ping" not in it.path and server.error(0, "The database is locked")
    assert "error 0: The database is locked" in library.sync().connections[0].error


@only("jellyfin")
def test_pages_that_overlap_remove_nothing(server, library):
    synced(library)
    server.songs[7] = server.songs[6]
    assert not synced(library).removed


@only("subsonic")
def test_a_server_that_heeds_no_offset_is_read_by_album(server, library):
    server.meddle = lambda request: request.params.update(songOffset=["0"])
    assert synced(library).counts["tracks"].added == 30


@only("subsonic")
@field_fault("fields left out")
def test_a_song_may_have_only_an_id_and_a_title(server, library, home):
    bare = [
        {"id": 7, "title": 1979, "year": "unknown"},
        {"id": "v", "title": "Film", "isVideo": True},
    ]
    page = lambda request: bare if request.get("songOffset") == "0" else []  # noqa: E731
    server.meddle = lambda it: "search3" in it.path and server.ok(searchResult3={"song": page(it)})
    synced(library)
    assert list(stored(home)[0].catalog.titles) == ["1979"]


@counting
@pytest.mark.parametrize("moved", [False, True])
@field_fault("moved or renumbered")
def test_history_survives_a_rescan_that_changes_every_id(server, library, home, moved):
    ann = server.accounts[USER]
    ann.plays["1004"], ann.starred = [NOON, NOON + DAY], {"1005"}
    synced(library)
    ids = list(stored(home)[0].catalog.ids)
    # Each song takes its neighbour's id, and the server loses its own history.
    for song in server.songs:
        song.id, song.path = str(int(song.id) + 1), "moved/" * moved + song.path
    ann.plays.clear()
    ann.starred = set()

    for _ in range(2):
        assert synced(library).counts["tracks"].added == 0
    assert list(stored(home)[0].catalog.ids) == ids
    assert plays_by_title(home) == {"Song 4": 2}
    assert ratings(home) == {"Song 5": 1}
    assert library.player_ids(server.kind)["1005"] == "1004"


@only("subsonic")
def test_a_retag_keeps_the_track_and_a_reused_id_does_not(server, library, home, tmp_path):
    server.accounts[USER].plays.update({"1000": [NOON], "1001": [NOON + DAY]})
    synced(library)
    scrobble = {"listener": "me", "artist": "Artist 0", "title": "Song 0", "time": NOON - DAY}
    library.import_path(write_table(tmp_path / "scrobbles.csv", [scrobble]))
    server.accounts[USER].plays.clear()
    server.songs[0] = replace(server.songs[0], id="new", title="Retagged")
    server.songs[1] = Song("1001", "Stranger", "Others", "Else", 99, "else.flac")
    result = synced(library)
    assert (result.counts["tracks"].added, result.removed) == (1, {"tracks": 1})
    assert plays_by_title(home) == {"Retagged": 2, "Song 1": 1}


@counting
def test_a_play_is_dated_and_counts_once_beside_its_scrobble(server, library, home, tmp_path):
    plays = server.accounts[USER].plays
    plays["1004"] = [NOON - 2 * DAY, NOON - DAY]
    synced(library)
    plays["1004"].append(NOON + 184)  # the server stamps the end, and the scrobbler the start
    assert synced(library).counts["listens"].added == 1
    scrobble = {"listener": "me", "artist": "Artist 2", "title": "Song 4", "time": NOON}
    library.import_path(write_table(tmp_path / "scrobbles.csv", [scrobble]))

    assert library.status().plays == 3
    assert NOON <= stored(home)[0].heard.last_times[0] <= NOON + 184


@only("jellyfin")
def test_an_album_marked_as_played_gives_no_dated_listens(server, library):
    server.accounts[USER].plays.update({"1000": [NOON], "1001": [NOON]})
    assert "listens" not in synced(library).counts
    assert library.status().plays == 2


@counting
def test_two_people_share_tracks_and_nothing_else(server, library, home):
    for song in server.songs[20:]:
        song.library = "Books"
    ann, bo = server.accounts[USER], server.accounts["bo"]
    ann.starred, bo.starred, bo.libraries = {"1001"}, {"1002"}, ("Music",)
    bo.plays["1003"] = [NOON]
    server.add_list("Bo's", ["1001", "1002"], owner="bo")
    secret = TOKENS["bo"] if server.kind == "plex" else PASSWORD
    library.connect(server.kind, f"{server.url}/", user="bo", secret=secret, listener="Bo")
    library.sync()
    revision = stored(home)[1]
    library.sync()

    status = library.status()
    assert (status.tracks, status.playable, status.plays, status.playlists) == (30, 30, 1, 1)
    assert (ratings(home), ratings(home, "Bo")) == ({"Song 1": 1}, {"Song 2": 1})
    assert len(library.player_ids(server.kind, listener="bo")) == 20
    assert stored(home)[1] == revision

    library.disconnect(server.kind)
    assert (library.status().playable, ratings(home)) == (20, {"Song 1": 1})


def test_a_library_can_be_left_out_later(server, library):
    for song in server.songs[20:]:
        song.library = "Books"
    synced(library)
    library.connect(server.kind, server.url, user=USER, secret=server.secret, leave_out=["books"])
    assert synced(library).removed == {"tracks": 10}
    assert library.status().playable == 20


@counting
def test_audio_comes_from_the_server_only_where_there_is_no_file(server, library, tmp_path):
    files = music_folder(tmp_path / "music", 4, seconds=2)
    server.songs = [
        Song(
            f"s{n}", f"Song {n}", f"Artist {n}", f"Album {n}", 2, f"Artist {n}/Song {n}.flac", None
        )
        for n in range(4)
    ]
    for song, file in zip(server.songs[1:3], files[1:3], strict=True):
        song.audio = file.read_bytes()
    library.import_path(files[0])
    assert library.sync().new_tracks == 3
    assert library.status().tracks == 4

    first = library.analyze(workers=1)
    assert (first.analyzed, first.failed) == (3, 1)
    assert first.problems[0].path == f"{server.kind}: Song 3 (s3)"
    for song in server.songs:
        song.id += "x"
    synced(library)
    assert (library.analyze(workers=1).analyzed, library.status().analyzed) == (0, 3)


@only("subsonic")
def test_the_page_plays_a_track_through_the_listeners_own_login(server, library, home, tmp_path):
    server.songs[0].audio = write_audio(tmp_path / "song.flac").read_bytes()
    synced(library)
    catalog, streams = stored(home)[0].catalog, Streams(tmp_path / "cache", library.download)
    track = catalog.ids.find("1000")

    file, kind = streams.of(catalog, track, "me")
    assert (file.read_bytes(), kind) == (server.songs[0].audio, "audio/flac")
    for row, listener in [(track, "bo"), (catalog.ids.find("1001"), "me")]:
        with pytest.raises(UnplayableError):
            streams.of(catalog, row, listener)


@only("subsonic")
@pytest.mark.parametrize("total", [0, 5])
def test_a_server_with_one_page_of_search_and_no_albums_syncs(server, library, total):
    def sparse(request):
        request.params["songOffset"] = ["0"]
        return "getAlbumList2" in request.path and Reply(status=404)

    server.songs, server.meddle = server.songs[:total], sparse
    synced(library)
    assert library.status().playable == total


@only("subsonic", "old subsonic")
def test_a_stream_replaces_a_refused_download_only_where_it_is_no_play(server, library, tmp_path):
    def no_downloads(request):
        if "stream" in request.path and request.get("format") == "raw":
            return Reply(b"audio")
        return "download" in request.path and server.error(50)

    synced(library)
    server.meddle, file = no_downloads, tmp_path / "track"
    with pytest.raises(InputError, match="download") if server.old else nullcontext():
        library.download("1001", file)
    assert file.read_bytes() == (b"" if server.old else b"audio")
