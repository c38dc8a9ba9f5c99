"""The receiver, as the programs that send to it see it."""

import json
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from uuid import uuid4

import liblistenbrainz
import pytest
from fake_accounts import metadata
from served import serving

from tunehelm.services import scrobbles

SAMPLES = Path(__file__).parents[1] / "samples" / "listenbrainz"
NOON = 1_750_000_000
MBID = "8f3471b5-7e6a-48da-86a9-c1c07a0f47ae"


@pytest.fixture(scope="module")
def site(ring, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scrobbles, "PATIENCE_SECONDS", 0.3)
        patch.setattr(scrobbles.stored, "FEW_MENTIONS", 0)
        with serving(shutil.copytree(ring, tmp_path_factory.mktemp("site") / "home")) as site:
            yield site


@pytest.fixture
def sender(site):
    return site.client_of(uuid4().hex)


def body(*listens, kind="import"):
    return {"listen_type": kind, "payload": list(listens)}


def listen(number, at=NOON):
    return {"listened_at": at, "track_metadata": metadata(number)}


def titles(client, **bounds):
    listens = client.get("/1/user/anyone/listens", params=bounds).json()["payload"]["listens"]
    return [it["track_metadata"]["track_name"] for it in listens]


def test_a_real_client_library(site, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    client = liblistenbrainz.ListenBrainz(api_base_url=site.url)
    with pytest.raises(liblistenbrainz.errors.InvalidAuthTokenException):
        client.set_auth_token("th_wrong")
    client.set_auth_token(site.library.create_token("cleo").secret)
    before = site.library.status().plays
    songs = [
        liblistenbrainz.Listen(
            f"Sång {n}", "Björk", NOON + 300 * n, recording_mbid=MBID[:-1] + str(n)
        )
        for n in range(3)
    ]
    client.submit_playing_now(liblistenbrainz.Listen("Jóga", "Björk"))
    assert client.get_playing_now("cleo").track_name == "Jóga"
    assert client.submit_single_listen(songs[0]) == {"status": "ok"}
    client.submit_multiple_listens(songs)
    assert [it.track_name for it in client.get_listens("cleo")] == ["Sång 2", "Sång 1", "Sång 0"]
    assert site.library.status().plays == before + 3
    client.submit_user_feedback(-1, songs[1].recording_mbid)
    with closing(sqlite3.connect(site.library.home / "store.sqlite")) as store:
        rated = "SELECT title, rating FROM ratings JOIN mentions ON id = mention_id"
        assert store.execute(rated).fetchall() == [("Sång 1", -1)]


@pytest.mark.parametrize("root", ["/1/", "/", "/1/1/", "//1/"])
def test_navidromes_calls_under_any_form_of_the_url(site, sender, root):
    reply = sender.request("GET", f"{site.url}{root}validate-token", content="{}")
    assert reply.json()["valid"] is True
    sent = (SAMPLES / "submit_single_navidrome.json").read_bytes()
    assert sender.post(f"{site.url}{root}submit-listens", content=sent).json() == {"status": "ok"}
    assert titles(sender) == [json.loads(sent)["payload"][0]["track_metadata"]["track_name"]]


def test_the_token_decides_whose_listens_they_are(site, sender):
    sender.post("/1/submit-listens", json=body(*(listen(n, NOON + 300 * n) for n in range(4))))
    assert titles(sender, min_ts=NOON, count=2) == ["Song 2", "Song 1"]
    assert titles(sender, max_ts=NOON + 300) == ["Song 0"]
    assert titles(site.bob) == []
    assert site.service.post("/1/submit-listens", json=body(listen(1))).json()["code"] == 403


def test_tokens_are_refused_as_listenbrainz_refuses_them(site):
    secret = site.library.create_token("dora").secret
    assert (
        site.nobody.get("/1/validate-token", params={"token": secret}).json()["user_name"] == "dora"
    )
    wrong = site.client("th_wrong")
    assert wrong.get("/1/validate-token").json() == {
        "code": 200,
        "message": "Token invalid.",
        "valid": False,
    }
    reply = wrong.post("/1/submit-listens", json=body(listen(1)))
    assert (reply.status_code, reply.json()["code"]) == (401, 401)
    assert site.nobody.get("/1/user/dora/listens", params={"token": secret}).status_code == 401


def test_one_bad_listen_does_not_lose_the_others(sender):
    bad = [7, None, {}, listen(1, "soon"), listen(2, 4e9), listen(3, 1e400), {"listened_at": NOON}]
    bad.append({"listened_at": NOON, "track_metadata": {"track_name": ["x"], "artist_name": "y"}})
    odd = {"track_name": "Nul\x00\ud800", "artist_name": "x", "additional_info": {"duration": "x"}}
    sent = json.dumps(body(*bad, listen(4), {"listened_at": NOON + 300, "track_metadata": odd}))
    reply = sender.post("/1/submit-listens", content=sent, headers={"Content-Type": "text/plain"})
    assert sum(reply.json()["left_out"].values()) == len(bad)
    assert titles(sender) == ["Nul", "Song 4"]


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ("{", "not JSON"),
        ("[]", "JSON object"),
        (json.dumps(body(listen(1), kind="other")), "listen_type"),
        (json.dumps(body()), "1 to 1000"),
        (json.dumps(body(*[{}] * 1001)), "1 to 1000"),
        (json.dumps(body(listen(1, None), kind="single")), "no valid time"),
        (json.dumps(body({"track_metadata": {}}, kind="playing_now")), "artist_name"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_submission_is_told_why(sender, sent, cause):
    reply = sender.post("/1/submit-listens", content=sent)
    assert (reply.status_code, reply.json()["code"]) == (400, 400)
    assert cause in reply.json()["error"]


def test_a_busy_store_gets_a_code_that_navidrome_retries(site, sender):
    def submit(number):
        return sender.post("/1/submit-listens", json=body(listen(number)))

    with closing(sqlite3.connect(site.library.home / "store.sqlite")) as importer:
        importer.execute("BEGIN IMMEDIATE")
        with ThreadPoolExecutor(4) as pool:
            replies = list(pool.map(submit, range(4)))
    assert {(it.json()["code"], it.headers["X-RateLimit-Reset-In"]) for it in replies} == {
        (503, "5")
    }
    assert (titles(sender), submit(1).status_code, titles(sender)) == ([], 200, ["Song 1"])


def test_so_does_a_sender_that_is_too_quick_behind_a_proxy(home):
    with serving(home, rate_limit=0.1, public_url="https://example.org/music") as site:
        reply = site.bob.post("/music/1/submit-listens", json=body(listen(1)))
    assert (reply.status_code, reply.json()["code"]) == (429, 503)
    assert reply.headers["X-RateLimit-Reset-In"] == "1"


def test_the_extras_that_senders_ask_for(sender):
    assert sender.get("/1/user/x/playlists/createdfor").json()["playlists"] == []
    assert sender.get("/1/feedback/user/x/get-feedback").json()["feedback"] == []
    assert sender.get("/1/user/x/playing-now").json()["payload"]["listens"] == []
    assert sender.get("/apis/web/v1/stats").status_code == 404  # or multi-scrobbler sees Koito
