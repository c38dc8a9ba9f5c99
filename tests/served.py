"""A small home behind a real server on loopback."""

import time
import wave
from contextlib import contextmanager

import httpx
import numpy as np
from homes import RING, ring_playlists, ring_tracks, write_table

from tunehelm import Library
from tunehelm.web.server import running

RATE = 44_100
AWKWARD_ID = "a/../b c?d#e%2F&é"
MARKUP = "<img src=x onerror=alert(1)>"


def write_tone(path, hertz_by_second):
    """A stereo WAV file with one pure tone in each second."""
    times = np.arange(RATE) / RATE
    samples = np.concatenate([np.sin(2 * np.pi * hertz * times) for hertz in hertz_by_second])
    with wave.open(str(path), "wb") as file:
        file.setparams((2, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples * 10_000).astype("<i2").repeat(2).tobytes())
    return path


def make_home(folder):
    """The ring, each track with a file. Only ann has a history: t1, t2 and t3, over and over."""
    (folder / "music").mkdir()
    tracks = ring_tracks()
    tracks.append({**tracks[0], "track_id": AWKWARD_ID, "title": MARKUP, "artist": "Björk"})
    tone = write_tone(folder / "tone.wav", [440])
    for number, track in enumerate(tracks):
        path = folder / "music" / f"{number}.wav"
        path.hardlink_to(tone)
        track |= {"path": path, "genres": "jazz" if number % 2 else "folk rock"}
        track |= {"energy": number / RING, "tempo": 80 + number, "valence": number % 5 / 5}
    listens = [
        {"listener": "ann", "track_id": f"t{1 + turn % 3}", "time": 1_600_000_000 + 200 * turn}
        for turn in range(30)
    ]
    tables = {"tracks": tracks, "playlists": ring_playlists(), "listens": listens}
    with Library.open(folder / "home") as library:
        library.import_path(*(write_table(folder / f"{it}.csv", tables[it]) for it in tables))
        library.train("markov")
    return folder / "home"


class Site:
    def __init__(self, library, server):
        self.library, self.server = library, server
        self.url = f"http://127.0.0.1:{server.address.port}"
        self.clients = []
        self.nobody = self.client()
        self.owner, self.ann, self.bob = map(self.client_of, ("me", "ann", "bob"))
        self.service = self.client(library.create_token("backend", service=True).secret)

    def client(self, secret=None):
        headers = {"Authorization": f"Bearer {secret}"} if secret else {}
        # Loading certificates takes longer than most tests, and this is plain HTTP.
        client = httpx.Client(
            base_url=self.url, headers=headers, timeout=120, trust_env=False, verify=False
        )
        self.clients.append(client)
        return client

    def client_of(self, listener):
        return self.client(self.library.create_token(listener).secret)


@contextmanager
def serving(home, method="markov", **settings):
    with Library.open(home) as library, running(library, method=method, **settings) as server:
        site = Site(library, server)
        yield site
        for client in site.clients:
            client.close()


def ids(reply):
    assert reply.is_success, reply.text
    return [track["id"] for track in reply.json()["tracks"]]


def ended(client, job):
    """The job, once it has ended."""
    while job["state"] in ("waiting", "running"):
        time.sleep(0.02)
        job = client.get(f"/v1/jobs/{job['id']}").json()
    return job
