import csv

import pytest
from served import AWKWARD_ID, MARKUP, ids, serving


def test_a_mix_is_the_one_that_python_gives(site):
    request = {"seeds": ["t1", "t7"], "length": 10, "steer": {"popular": 1}, "seed": 4}
    expected = site.library.mix(**request, listener="ann", method="markov").model_dump()
    served = site.service.post("/v1/mix", json=request | {"listener": "ann"}).json()
    assert [track.pop("playable") for track in served["tracks"]] == [True] * 10
    assert served == expected


def test_next_similar_reorder_and_daily(site):
    assert ids(site.bob.post("/v1/next", json={"seeds": ["t7"], "top": 1})) == ["t8"]
    assert len(ids(site.bob.post("/v1/similar", json={"seeds": ["t7"], "length": 4}))) == 4
    # These share a valence, and differ only along energy and tempo.
    shuffled = {"tracks": ["t5", "t20", "t10", "t25", "t15"], "keep_first": True}
    assert ids(site.bob.post("/v1/reorder", json=shuffled)) == ["t5", "t10", "t15", "t20", "t25"]
    mixes = site.ann.get("/v1/daily?length=3&count=1").json()["mixes"]
    assert [len(mix["tracks"]) for mix in mixes] == [3]


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("song 2", "t2"),
        ("12 ART", "t12"),
        ("song 7 by artist", "t7"),
        ("bjor", AWKWARD_ID),
        (AWKWARD_ID, AWKWARD_ID),
    ],
)
def test_search_finds_half_typed_words_in_any_order(site, typed, first):
    assert ids(site.bob.get("/v1/search", params={"q": typed}))[0] == first


def test_search_offers_artists_and_genres_as_seeds(site):
    found = site.bob.get("/v1/search?q=ro").json()
    assert found["genres"] == [{"name": "folk rock", "seed": "genre:folk rock", "tracks": 16}]
    (artist,) = site.bob.get("/v1/search?q=BJÖ").json()["artists"]
    assert ids(site.bob.post("/v1/mix", json={"seeds": [artist["seed"]]}))
    assert ids(site.bob.get("/v1/search?q=ong")) == []


def test_a_playlist_is_saved_replaced_downloaded_and_deleted(site):
    fay, before = site.client_of("fay"), site.library.status().playlists
    tracks = ["t3", AWKWARD_ID, "t3"]
    url = (
        f"/v1/playlists/{fay.post('/v1/playlists', json={'name': 'a', 'tracks': []}).json()['id']}"
    )
    assert ids(fay.put(url, json={"name": 'Été "1/2"\r\n', "tracks": tracks})) == tracks
    assert ids(fay.get(url)) == tracks
    assert [it["length"] for it in fay.get("/v1/playlists").json()["playlists"]] == [3]
    file = fay.get(f"{url}/download?format=csv")
    assert file.headers["content-disposition"].endswith("''%C3%89t%C3%A9%20_1_2___.csv")
    assert [row["title"] for row in csv.DictReader(file.text.splitlines())][1] == MARKUP
    assert (site.library.status().playlists, site.library.is_due("markov")) == (before, False)
    assert fay.delete(url).status_code == 204
    assert fay.get(url).status_code == 404


def test_a_ban_holds_until_it_is_lifted(site):
    gus, ban = site.client_of("gus"), {"kind": "artist", "name": "Artist 8"}
    assert gus.post("/v1/bans", json=ban).status_code == 201
    assert [it["name"] for it in gus.get("/v1/bans").json()["bans"]] == ["Artist 8"]
    assert "t8" not in ids(gus.post("/v1/mix", json={"length": 40}))
    assert gus.delete("/v1/bans", params=ban).status_code == 204
    assert "t8" in ids(gus.post("/v1/mix", json={"length": 40}))


def test_retried_feedback_counts_once_and_gives_the_same_track(site):
    hal, skips = site.client_of("hal"), site.library.status().skips
    radio = hal.post("/v1/radio", json={"seeds": ["t10"]}).json()
    skip = {"track_id": radio["current"]["id"], "outcome": "skip", "ms_played": 30_000}
    url = f"/v1/radio/{radio['id']}/feedback?upcoming=2"
    first, again = (hal.post(url, json=skip | {"key": "k", "advance": True}).json() for _ in "12")
    assert first == again
    assert first["current"]["id"] != skip["track_id"]
    assert site.library.status().skips == skips + 1
    for _ in "12":
        assert hal.post("/v1/feedback", json=skip | {"track_id": "t0", "key": "l"}).is_success
    assert site.library.status().skips == skips + 2


def test_a_file_that_will_not_play_is_no_skip(site):
    ida, before = site.client_of("ida"), site.library.status()
    radio = ida.post("/v1/radio", json={"seeds": ["t10"]}).json()
    feedback = {"track_id": radio["current"]["id"], "outcome": "unplayable", "advance": True}
    reply = ida.post(f"/v1/radio/{radio['id']}/feedback", json=feedback).json()
    assert reply["current"]["id"] != feedback["track_id"]
    after = site.library.status()
    assert (after.skips, after.plays) == (before.skips, before.plays)


def test_a_radio_goes_on_under_another_server(site):
    jo = site.client_of("jo")
    url = f"/v1/radio/{jo.post('/v1/radio', json={'seeds': ['t20']}).json()['id']}"
    steered = jo.patch(f"{url}?upcoming=1", json={"steer": {"popular": -1}}).json()
    with serving(site.library.home) as restarted:
        jo = restarted.client_of("jo")
        assert jo.get(url).json()["steer"]["popular"] == -1
        assert jo.post(f"{url}/next").json()["current"] == steered["queue"][0]
        assert jo.delete(url).status_code == 204
        assert jo.get(url).status_code == 404
