"""Saved mixes and the Navidrome plug-in, through a server that is connected to a fake Subsonic."""

import time

import fake_players
import pytest
from fake_players import PASSWORD, FakeSubsonic, songs
from served import serving

from tunehelm import Library


class Navidrome(FakeSubsonic):
    def _getArtist(self, request, user):
        number = request.get("id").removeprefix("ar-")
        return self.ok(artist={"name": f"Artist {number}"}) if number.isdigit() else self.error(70)


@pytest.fixture(scope="module")
def server():
    with fake_players.serving(Navidrome(songs(40))) as server:
        yield server


@pytest.fixture(scope="module")
def site(server, tmp_path_factory):
    home = tmp_path_factory.mktemp("served") / "home"
    with Library.open(home) as library:
        library.connect("subsonic", server.url, user="ann", secret=PASSWORD, listener="ann")
        library.sync()
        library.train("random")
    with serving(home, method="random") as site:
        yield site


def eventually(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def settled(client, id_, **params):
    def find():
        saved = client.get("/v1/saved", params=params).json()["saved"]
        return next((it for it in saved if it["id"] == id_ and not it["is_due"]), None)

    return eventually(find)


def test_a_listener_keeps_a_mix_in_their_player(site, server):
    assert site.ann.get("/v1/saved").json()["players"] == ["subsonic"]
    plan = {"name": "Утро", "to": "subsonic", "request": {"seeds": ["song 3"], "length": 5}}
    id_ = site.ann.post("/v1/saved", json=plan).json()["id"]
    assert settled(site.ann, id_)["tracks"] == 5
    [playlist] = server.lists.values()
    before = list(playlist.songs)
    assert (playlist.name, len(before)) == ("Утро", 5)

    server.meddle = lambda request: (
        server.error(0, "Disk full") if "create" in request.path else None
    )
    site.ann.put(f"/v1/saved/{id_}", json=plan | {"request": {"length": 7}})
    assert ("Disk full" in settled(site.ann, id_)["error"], playlist.songs) == (True, before)

    server.meddle = lambda request: None
    assert site.ann.post(f"/v1/saved/{id_}/refresh").json()["is_due"]
    assert (settled(site.ann, id_)["error"], len(playlist.songs), len(server.lists)) == (None, 7, 1)

    assert site.bob.get("/v1/saved").json() == {"saved": [], "players": []}
    assert site.bob.delete(f"/v1/saved/{id_}").status_code == 404
    assert site.bob.post("/v1/saved", json=plan).status_code == 409
    assert site.ann.delete(f"/v1/saved/{id_}").status_code == 204


def test_only_the_owner_chooses_or_sees_a_folder(site, folder):
    plan = {"name": "For Bob", "folder": str(folder), "format": "xspf"}
    for client in (site.bob, site.service):
        assert client.post("/v1/saved", json=plan).status_code == 403
    id_ = site.owner.post("/v1/saved?listener=bob", json=plan).json()["id"]
    assert str(folder) not in str(settled(site.bob, id_))
    assert [file.name for file in folder.iterdir()] == ["For Bob.xspf"]
    assert site.bob.put(f"/v1/saved/{id_}", json=plan | {"name": "Other"}).status_code == 403
    site.bob.delete(f"/v1/saved/{id_}")


def test_a_saved_request_has_the_limits_of_any_request(site):
    reply = site.ann.post(
        "/v1/saved", json={"name": "x", "to": "subsonic", "request": {"length": 1001}}
    )
    assert (reply.status_code, "1000" in reply.json()["detail"]) == (422, True)


def test_the_server_syncs_by_itself(tmp_path):
    with fake_players.serving(FakeSubsonic(songs(4))) as server, Library.open(tmp_path) as library:
        library.connect("subsonic", server.url, user="ann", secret=PASSWORD)
        with serving(tmp_path, method="random", refresh_minutes=60) as site:
            eventually(lambda: "analyze" in site.owner.get("/v1/jobs").text)
            kinds = [job["kind"] for job in site.owner.get("/v1/jobs").json()["jobs"]]
        assert (library.status().tracks, kinds.count("sync")) == (4, 1)


def test_the_plugin_gets_a_mix_in_the_servers_ids(site, server):
    asked = {"item_id": "1003", "n": 8, "eliminate_duplicates": "true", "radius_similarity": "true"}
    found = site.ann.get("/api/similar_tracks", params=asked).json()
    assert len({it["item_id"] for it in found} - {"1003"}) == 8
    for it in found:
        song = server.song(it["item_id"])
        assert (it["title"], it["author"], it["album"]) == (song.title, song.artist, song.album)


def test_the_plugin_gets_a_path_with_both_its_ends(site):
    asked = {"start_song_id": "1003", "end_song_id": "1030", "count": 6, "max_steps": 6}
    path = [it["item_id"] for it in site.ann.get("/api/find_path", params=asked).json()["path"]]
    assert (path[0], path[-1], len(set(path))) == ("1003", "1030", 6)


def test_the_plugin_gets_other_artists_and_their_songs(site, server):
    found = site.ann.get("/api/similar_artists", params={"artist": "ar-2", "n": 3}).json()
    assert len({it["artist"] for it in found} - {"Artist 2"}) == 3
    for it in found:
        sides = it["component_matches"][0].values()
        artists = [{server.song(song["item_id"]).artist for song in side} for side in sides]
        assert artists == [{"Artist 2"}, {it["artist"]}]


def test_the_plugin_is_refused_what_it_cannot_have(site):
    def status(client, **asked):
        return client.get("/api/similar_tracks", params={"item_id": "1003"} | asked).status_code

    assert (status(site.nobody), status(site.bob)) == (401, 409)
    assert (status(site.ann, item_id="gone"), status(site.ann, server="attic")) == (404, 409)
    assert site.ann.get("/api/similar_artists?artist=gone").status_code == 422
