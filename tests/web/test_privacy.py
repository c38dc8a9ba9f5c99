"""One listener's token must not reach another's data. Only ann has a history."""

import json
import re

import pytest
from served import ids


def likeliest(client, **fields):
    """With no seed, the ranking follows the listener's own history."""
    return ids(client.post("/v1/next", json=fields))


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("POST", "mix", {"listener": "{}"}),
        ("POST", "next", {"listener": "{}"}),
        ("POST", "similar", {"listener": "{}"}),
        ("POST", "radio", {"listener": "{}"}),
        ("POST", "listens", {"listens": [{"track_id": "t1", "time": 1e9, "listener": "{}"}]}),
        ("POST", "listens?listener={}", {"listens": []}),
        ("POST", "feedback?listener={}", {"track_id": "t1", "outcome": "like"}),
        ("GET", "daily?listener={}", None),
        ("GET", "radio?listener={}", None),
        ("GET", "bans?listener={}", None),
        ("POST", "bans?listener={}", {"kind": "track", "name": "t1"}),
        ("DELETE", "bans?listener={}&kind=track&name=t1", None),
        ("GET", "playlists?listener={}", None),
        ("POST", "playlists?listener={}", {"name": "x", "tracks": []}),
        ("GET", "playlists/x/download?listener={}", None),
    ],
)
def test_naming_another_listener_is_refused_whether_or_not_they_exist(site, method, path, body):
    def ask(name):
        content = json.dumps(body).replace('"{}"', f'"{name}"') if body else None
        reply = site.bob.request(method, f"/v1/{path.format(name)}", content=content)
        return reply.status_code, reply.json()

    assert ask("ann") == ask("nobody")
    assert ask("ann")[0] == 403


def test_me_never_stands_for_a_listener_with_a_token(site):
    assert site.library.radio(method="markov").listener == "ann"
    of_a_newcomer = likeliest(site.client_of("newcomer"))
    assert likeliest(site.ann) == likeliest(site.service, listener="ann") != of_a_newcomer
    for client in (site.bob, site.owner, site.service):
        for fields in ({}, {"listener": "me"}, {"listener": " ME "}, {"listener": ""}):
            assert likeliest(client, **fields) == of_a_newcomer
        assert client.post("/v1/radio", json={}).json()["listener"] != "ann"


def test_no_reply_to_a_listener_names_another_or_a_path(site):
    folder = site.library.home.parent
    replies = [site.bob.get(f"/v1/{path}") for path in ("status", "search", "daily", "jobs")]
    for seeds in ([], ["t1"], ["1.wav"], ["music/nothing.wav"], ["111.wav"]):
        replies += [site.bob.post(f"/v1/{it}", json={"seeds": seeds}) for it in ("mix", "radio")]
    for format_ in ("m3u8", "pls", "xspf", "jspf", "csv", "json"):
        export = {"name": "x", "tracks": ["t1"], "format": format_}
        replies.append(site.bob.post("/v1/export", json=export))
        assert "1.wav" in replies[-1].text
    for reply in replies:
        assert reply.status_code < 500
        assert folder.name not in reply.text
        assert not re.search(r"\bann\b", reply.text)
    assert str(folder) in site.owner.post("/v1/mix", json={}).text


def test_a_listener_cannot_ask_what_the_paths_hold(site):
    replies = [site.bob.post("/v1/mix", json={"where": [f"Path~{it}"]}) for it in ("music", "zz")]
    assert [reply.status_code for reply in replies] == [422, 422]
    assert replies[0].json() == replies[1].json()
    assert site.owner.post("/v1/mix", json={"where": ["path~music"]}).json()["tracks"]


def test_imported_playlists_are_the_owners(site):
    assert ids(site.owner.post("/v1/mix", json={"seeds": ["p3"]}))[0] == "t9"
    for seed in ("p3", "playlist:p3"):
        assert site.bob.post("/v1/mix", json={"seeds": [seed]}).status_code == 422
    assert site.bob.post("/v1/reorder", json={"playlist": "p3"}).status_code == 403


def test_anothers_radio_is_as_if_it_did_not_exist(site):
    radio = site.client_of("dee").post("/v1/radio", json={"seeds": ["t1"]}).json()
    calls = [
        ("GET", "", None),
        ("POST", "/feedback", {"track_id": radio["current"]["id"], "outcome": "skip"}),
        ("POST", "/next", {}),
        ("PATCH", "", {"steer": {"popular": 1}}),
        ("DELETE", "", None),
    ]
    for method, path, body in calls:
        theirs = site.bob.request(method, f"/v1/radio/{radio['id']}{path}", json=body)
        nobodys = site.bob.request(method, f"/v1/radio/0123456789abcdef{path}", json=body)
        assert (theirs.status_code, theirs.text) == (404, nobodys.text)
    assert radio["id"] not in site.bob.get("/v1/radio").text
    after = site.service.get(f"/v1/radio/{radio['id']}").json()
    assert (after["current"]["id"], after["steer"]) == (radio["current"]["id"], radio["steer"])


def test_anothers_playlists_and_bans_are_out_of_reach(site):
    eve, secret = site.client_of("eve"), {"name": "Secret", "tracks": ["t1"]}
    url = f"/v1/playlists/{eve.post('/v1/playlists', json=secret).json()['id']}"
    eve.post("/v1/bans", json={"kind": "track", "name": "t6"})
    replies = [site.bob.get(url), site.bob.get(f"{url}/download"), site.bob.delete(url)]
    replies.append(site.bob.put(url, json=secret))
    assert [reply.status_code for reply in replies] == [404] * 4
    assert "Secret" not in site.bob.get("/v1/playlists").text
    assert site.bob.post("/v1/mix", json={"seeds": ["playlist:Secret"]}).status_code == 422
    assert site.bob.get("/v1/bans").json() == {"bans": []}
    assert "t6" in ids(site.bob.post("/v1/mix", json={"length": 40}))
    assert ids(site.service.get(url, params={"listener": "eve"})) == ["t1"]


def test_a_listener_changes_no_catalogue_and_starts_no_job(site):
    before = site.library.status().model_dump()
    assert site.bob.post("/v1/tracks", json={"tracks": []}).status_code == 403
    assert site.bob.post("/v1/jobs", json={"kind": "train"}).status_code == 403
    assert site.bob.post("/v1/mix", json={"method": "knn"}).status_code == 409
    new_id = {"listens": [{"track_id": "new", "title": "x", "time": 1e9}]}
    assert site.bob.post("/v1/listens", json=new_id).status_code == 422
    assert site.library.status().model_dump() == before
    assert site.owner.get("/v1/jobs").json() == {"jobs": []}


def test_a_seed_is_not_opened_nor_looked_for_in_the_servers_folder(site, tmp_path, monkeypatch):
    music = site.library.home.parent / "music"
    playlist = tmp_path / "list.m3u"
    playlist.write_text(f"{music / '1.wav'}\n")
    for route in ("mix", "next", "similar", "radio"):
        assert site.owner.post(f"/v1/{route}", json={"seeds": [str(playlist)]}).status_code == 422
    for body in ({"tracks": [str(playlist)]}, {"playlist": str(playlist)}):
        assert site.owner.post("/v1/reorder", json=body).status_code == 422
    monkeypatch.setenv("HOME", str(music))
    assert site.library.next(["~/1.wav"], method="markov").tracks[0].id == "t2"
    assert site.owner.post("/v1/next", json={"seeds": ["~/1.wav"]}).status_code == 422
