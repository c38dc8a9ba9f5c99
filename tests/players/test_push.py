import json

import pytest
from fake_players import USER, Reply, songs
from homes import write_table

from tunehelm import InputError
from tunehelm.mixing.request import Mix, Pick

only_subsonic = pytest.mark.parametrize("server", ["subsonic"], indirect=True)


def mix_of(*numbers):
    picks = [Pick(id=str(1000 + n), title="", artists=[], score=0, reason="") for n in numbers]
    return Mix(tracks=picks)


def held(server):
    return {it.name: [int(id_) - 1000 for id_ in it.songs] for it in server.lists.values()}


def changes_a_playlist(request):
    return request.method != "GET" or "songId" in request.params or "songIdToAdd" in request.params


@pytest.fixture(autouse=True)
def _synced(server, library):
    library.sync()


def test_a_playlist_is_private_refreshed_in_place_and_never_learned_from(server, library):
    made = library.push(mix_of(5, 1, 9, 2), server.kind, "Früh & 朝")
    again = library.push(mix_of(2, 7, 5, 8, 1), server.kind, "Früh & 朝")

    assert (made.created, again.created, again.playlist_id) == (True, False, made.playlist_id)
    assert held(server) == {"Früh & 朝": [2, 7, 5, 8, 1]}
    assert not server.lists[made.playlist_id].public
    library.sync()
    assert library.status().playlists == 0


def test_the_listeners_own_playlist_of_that_name_is_left_alone(server, library):
    server.add_list("Mix", ["1003", "1004"])
    for numbers in ([1, 2], [6, 7]):
        assert "left alone" in library.push(mix_of(*numbers), server.kind, "Mix").notes[0]
    assert held(server) == {"Mix": [3, 4], "Mix (tunehelm)": [6, 7]}


def test_a_new_playlist_under_the_id_of_a_deleted_one_is_the_listeners(server, library):
    playlist = server.lists[library.push(mix_of(1, 2), server.kind, "Mix").playlist_id]
    playlist.songs, playlist.comment = ["1002", "1003", "1004"], ""
    library.push(mix_of(8, 9), server.kind, "Mix")
    library.sync()
    assert (held(server)["Mix"], library.status().playlists) == ([2, 3, 4], 1)


def test_a_long_playlist_keeps_its_order(server, library):
    server.songs, server.page = songs(330), 500
    library.sync()
    for numbers in (range(229, -1, -1), range(200, 330)):
        library.push(mix_of(*numbers), server.kind, "Long")
        assert held(server) == {"Long": list(numbers)}


def test_a_failed_refresh_leaves_the_old_playlist(server, library):
    library.push(mix_of(1, 2, 3), server.kind, "Mix")
    server.meddle = lambda request: changes_a_playlist(request) and Reply(status=500)
    with pytest.raises(InputError, match=r"not refreshed.*500"):
        library.push(mix_of(4, 5), server.kind, "Mix")
    server.meddle = lambda request: None
    with pytest.raises(InputError, match="nothing was sent"):
        library.push(mix_of(), server.kind, "Mix")
    assert held(server) == {"Mix": [1, 2, 3]}


def test_ids_that_the_server_no_longer_knows_do_not_empty_the_playlist(server, library):
    library.push(mix_of(1, 2, 3), server.kind, "Mix")
    del server.songs[10:]
    with pytest.raises(InputError, match="tunehelm sync"):
        library.push(mix_of(4, 15, 16), server.kind, "Mix")
    assert held(server) == {"Mix": [1, 2, 3]}
    assert "lacks them: 1." in library.push(mix_of(4, 15, 6), server.kind, "Mix").notes[0]


def test_a_creation_that_may_have_been_heard_is_not_sent_again(server, library):
    def lose_the_reply(request):
        if changes_a_playlist(request):
            server.answer(request)
            return Reply(status=502)
        return None

    server.meddle = lose_the_reply
    with pytest.raises(InputError, match="502"):
        library.push(mix_of(1, 2), server.kind, "Mix")
    server.meddle = lambda request: None
    library.push(mix_of(3, 4), server.kind, "Mix")
    assert held(server) == {"Mix": [3, 4]}
    assert len(server.lists) == 1


@only_subsonic
def test_the_owner_never_acts_through_another_listeners_login(server, library, run):
    library.connect("subsonic", server.url, user="bo", secret=server.secret, listener="bo")
    library.sync()
    library.push(mix_of(1, 2), "subsonic", "Mix", "bo")
    library.disconnect("subsonic")

    with pytest.raises(InputError, match="To act for bo"):
        library.push(mix_of(3, 4), "subsonic", "Mix")
    run("connect", "--remove", "subsonic", code=2)
    assert held(server) == {"Mix": [1, 2]}
    assert [it.listener for it in library.connections()] == ["bo"]


@only_subsonic
def test_a_playlist_that_cannot_be_read_back_is_sent_with_a_note(server, library):
    server.meddle = lambda request: "getPlaylist." in request.path and server.error(70)
    for numbers in ([1, 2], [6, 7]):
        assert "unchecked" in library.push(mix_of(*numbers), "subsonic", "Mix").notes[0]
        assert held(server) == {"Mix": numbers}


@only_subsonic
def test_a_server_that_lists_no_playlists_still_syncs_and_is_sent_none(server, library):
    server.add_list("Mine", ["1001", "1005"])
    library.sync()
    server.songs = songs(32)
    server.meddle = lambda request: "getPlaylists" in request.path and server.error(0)

    assert "could not be listed" in library.sync().connections[0].notes[0]
    assert (library.status().playable, library.status().playlists) == (32, 1)
    with pytest.raises(InputError, match=r"would not list.*getPlaylists"):
        library.push(mix_of(4, 1), "subsonic", "Mine")
    assert held(server) == {"Mine": [1, 5]}


@only_subsonic
def test_a_mix_for_a_player_is_full_and_holds_only_its_tracks(server, library, run, tmp_path):
    rows = [
        {"track_id": f"t{n}", "title": f"Local {n}", "artist": f"L{n}", "path": f"/music/{n}.flac"}
        for n in range(200)
    ]
    library.import_path(write_table(tmp_path / "tracks.csv", rows))
    words = ["mix", "--method", "random", "--length", 12, "--to", "subsonic", "--name", "Mix"]
    tracks = json.loads(run(*words, "--json").stdout)["tracks"]

    assert len(tracks) == 12
    assert [it.songs for it in server.lists.values()] == [[track["id"] for track in tracks]]
    assert server.lists["1"].owner == USER
    assert "Use one of: subsonic" in run("mix", "--to", "plex", code=2).stderr
    assert "Add --to" in run("mix", "--name", "Mix", code=2).stderr
    assert "1 to 100" in run("mix", "--to", "subsonic", "--name", " ", code=2).stderr
