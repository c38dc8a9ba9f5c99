"""Records in, jobs, and new models under a running server."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from subprocess import PIPE
from threading import Event
from urllib.parse import urlsplit

import httpx
from homes import add_track
from served import ended, ids, serving


def test_a_track_is_usable_when_its_reply_comes_and_listens_count_once(own_site):
    site = own_site
    listens = [
        {"track_id": "t4", "time": "2024-01-01T00:00:00Z", "listener": "ANN"},
        {"artist": "Artist 5", "title": "song 5", "time": 1_704_067_500, "skipped": True},
    ]
    first = site.service.post("/v1/listens", json={"listens": listens}).json()
    listens[0]["time"] = 1_704_067_200
    again = site.service.post("/v1/listens", json={"listens": listens}).json()
    assert (first["counts"]["listens"]["added"], again["counts"]["listens"]["known"]) == (2, 2)
    path = str(site.library.home.parent / "music" / "0.wav")
    new = {"track_id": 99, "title": "New", "artist": "A feat. B", "columns": {"Mood": "calm"}}
    tracks = [new | {"path": path}, {"track_id": "t2", "available": False}]
    assert site.service.post("/v1/tracks?wait=120", json={"tracks": tracks}).json()["in_use"]
    (track,) = site.bob.post("/v1/mix", json={"where": ["mood=calm"]}).json()["tracks"]
    assert (track["id"], track["artists"], track["playable"]) == ("99", ["A", "B"], True)
    assert "t2" not in ids(site.bob.post("/v1/mix", json={"length": 40}))
    assert site.bob.get("/v1/audio?id=t2").status_code == 404
    status = site.owner.get("/v1/status").json()
    assert (status["plays"], status["skips"]) == (31, 1)
    assert site.library.engine("markov").method.data.listeners.find("ANN") is None


def test_what_another_process_imports_is_a_seed_at_once(own_site):
    add_track(own_site.library.home, "fresh")
    assert len(ids(own_site.bob.post("/v1/mix", json={"seeds": ["fresh"]}))) == 20


def test_a_path_outside_the_music_is_refused_with_its_batch(own_site, tmp_path):
    music, outside = tmp_path / "music", tmp_path / "tone.wav"
    (music / "link.wav").symlink_to(outside)
    for path in (outside, music / "link.wav", music / "../tone.wav", f"{music}al/x.wav", "0.wav"):
        tracks = [{"track_id": "fine", "title": "x"}, {"track_id": "t1", "path": str(path)}]
        reply = own_site.service.post("/v1/tracks", json={"tracks": tracks})
        assert (reply.status_code, reply.json()["field"]) == (422, "tracks.1.path")
    assert own_site.library.status().tracks == 31


def test_a_new_model_is_swapped_in_with_no_failed_request(own_site):
    site, trained = own_site, Event()
    pointer = site.library.home / "models" / "markov" / "current"

    def listen(client):
        radio, statuses = client.post("/v1/radio", json={}).json(), set()
        while not trained.wait(0.02):
            statuses.add(client.post("/v1/mix", json={"length": 3}).status_code)
            statuses.add(client.post(f"/v1/radio/{radio['id']}/next").status_code)
        return statuses

    with ThreadPoolExecutor() as pool:
        listening = [pool.submit(listen, client) for client in (site.ann, site.bob)]
        names = {pointer.read_text()}
        try:
            for _ in range(5):  # as `tunehelm train` in another terminal would
                site.library.train("markov")
                names.add(pointer.read_text())
            job = ended(site.owner, site.owner.post("/v1/jobs", json={"kind": "train"}).json())
            time.sleep(0.1)
        finally:
            trained.set()
    assert (job["state"], job["done"]) == ("done", 1)
    assert len(names | {pointer.read_text()}) == 7
    assert [result.result() for result in listening] == [{200}, {200}]


def test_an_empty_home_serves_and_fits_its_first_model_when_tracks_come(tmp_path):
    with serving(tmp_path / "new", "random") as site:
        status = site.owner.get("/v1/status").json()
        assert (status["tracks"], status["ready"]) == (0, False)
        refused = site.bob.post("/v1/mix", json={})
        assert (refused.status_code, str(tmp_path) in refused.text) == (409, False)
        job = ended(site.owner, site.owner.post("/v1/jobs", json={"kind": "train"}).json())
        assert (job["state"], "no named tracks" in job["error"]) == ("failed", True)
        assert str(tmp_path) not in site.bob.get("/v1/jobs").text
        tracks = [{"track_id": name, "title": name, "artist": name} for name in "abc"]
        site.service.post("/v1/tracks", json={"tracks": tracks})
        assert sorted(ids(site.bob.post("/v1/mix", json={"seeds": ["a"]}))) == ["b", "c"]


def test_serve_prints_a_link_that_signs_in_and_logs_no_secret(site):
    command = [sys.executable, "-m", "tunehelm", "serve", "--home", site.library.home]
    command += ["--port", "0", "--method", "markov"]
    with subprocess.Popen(command, stdout=PIPE, stderr=PIPE, text=True) as server:
        try:
            url, _, secret = server.stdout.readline().strip().partition("#token=")
            headers = {"Authorization": f"Bearer {secret}"}
            reply = httpx.post(f"{url}v1/signin?token={secret}", headers=headers, trust_env=False)
        finally:
            server.terminate()
        logged = "".join(server.communicate())
    assert urlsplit(url).hostname == "127.0.0.1"
    assert reply.json() == {"listener": "me", "role": "owner"}
    assert "Serving" in logged
    assert secret not in logged
