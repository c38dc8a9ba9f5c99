"""`serve --workers`, as real processes."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest
from served import ended, make_home

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Workers are found through /proc.")


def until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


class Team:
    def __init__(self, parent, stack):
        self.parent, self._stack = parent, stack
        self.url, _, self._secret = parent.stdout.readline().strip().partition("#token=")
        until(lambda: len(self.workers()) == 2)

    def workers(self):
        pid = self.parent.pid
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return [int(it) for it in children if b"spawn" in Path(f"/proc/{it}/cmdline").read_bytes()]

    def clients(self):
        """One for each worker. It connects while the other is paused, and stays connected."""
        clients, headers = [], {"Authorization": f"Bearer {self._secret}"}
        for other in self.workers():
            client = httpx.Client(
                base_url=self.url, headers=headers, timeout=120, trust_env=False, verify=False
            )
            clients.append(self._stack.enter_context(client))
            os.kill(other, signal.SIGSTOP)
            try:
                client.get("/v1/health")
            finally:
                os.kill(other, signal.SIGCONT)
        return clients

    def is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", urlsplit(self.url).port)) == 0


@contextmanager
def two_workers(home):
    command = [sys.executable, "-m", "tunehelm", "serve", "--home", home, "--workers", "2"]
    command += ["--port", "0", "--method", "markov"]
    with ExitStack() as stack:
        parent = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(parent.terminate)
        team = Team(parent, stack)
        yield team
        parent.terminate()
        parent.wait()
        until(lambda: not team.is_listening())


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return make_home(tmp_path_factory.mktemp("team"))


@pytest.fixture(scope="module")
def clients(home):
    with two_workers(home) as team:
        yield team.clients()


def test_a_radio_that_moves_between_workers_plays_as_one_that_stays(clients):
    def played(turns):
        radio = turns[0].post("/v1/radio", json={"seeds": ["t0"], "seed": 3}).json()
        tracks = []
        for step, client in enumerate(turns * (12 // len(turns))):
            tracks.append(radio["current"]["id"])
            outcome = "finish" if step % 3 else "skip"
            body = {"track_id": tracks[-1], "outcome": outcome, "advance": True}
            radio = client.post(f"/v1/radio/{radio['id']}/feedback", json=body).json()
        return tracks

    assert played(clients) == played(clients[:1])


def test_a_job_runs_once_and_every_worker_reports_on_it(clients):
    job = clients[0].post("/v1/jobs", json={"kind": "train"}).json()
    assert ended(clients[1], job)["state"] == "done"
    for client in clients:
        jobs = client.get("/v1/jobs").json()["jobs"]
        assert [it["id"] for it in jobs if it["kind"] == "train"] == [job["id"]]
        text = client.get("/v1/metrics").text
        assert 'tunehelm_jobs_total{kind="train",state="done"} 1.0' in text
    answering = re.findall(r'_total.*"/v1/health",status="200",worker="(\d)"', text)
    assert answering == ["0", "1"]


def test_a_track_sent_to_one_worker_is_a_seed_at_the_other(clients):
    track = {"track_id": "new", "title": "New", "artist": "Pike"}
    assert clients[0].post("/v1/tracks", json={"tracks": [track]}).is_success
    assert clients[1].post("/v1/mix", json={"seeds": ["new"]}).json()["tracks"]


def test_workers_share_what_scrobblers_are_playing_and_pass_on_refusals(clients):
    listen = {"track_metadata": {"artist_name": "Pike", "track_name": "Gravel"}}
    clients[0].post("/1/submit-listens", json={"listen_type": "playing_now", "payload": [listen]})
    assert "Gravel" in clients[1].get("/1/user/me/playing-now").text
    refused = clients[1].post("/1/submit-listens", json={"listen_type": "single", "payload": [{}]})
    assert (refused.status_code, "listened_at" in refused.text) == (400, True)


def test_a_killed_worker_is_replaced_and_none_outlives_a_killed_parent(home):
    with two_workers(home) as team:
        first = team.workers()[0]
        os.kill(first, signal.SIGKILL)
        until(lambda: len(set(team.workers()) - {first}) == 2)
        assert all(client.get("/v1/me").is_success for client in team.clients())
        team.parent.kill()
