import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from threading import Event

import httpx
import pytest
from music import music_folder
from real_players import PASSWORD, USER, free_port, mpd_server, supysonic, until

from tunehelm import InputError

NAME = "Früh & 朝"
TRACKS, SECONDS = 14, 40


@pytest.fixture(scope="session")
def music(tmp_path_factory):
    folder = tmp_path_factory.mktemp("music")
    music_folder(folder, TRACKS, seconds=SECONDS)
    return folder


def pushed_titles(run, player, seed):
    words = ["mix", "--method", "random", "--length", 6, "--seed", seed, "--json"]
    mix = json.loads(run(*words, "--to", player, "--name", NAME).stdout)
    return [track["title"] for track in mix["tracks"]]


def test_supysonic(music, tmp_path, run, library, monkeypatch):
    def call(method, **params):
        login = {"u": USER, "p": PASSWORD, "v": "1.12.0", "c": "test", "f": "json"}
        reply = httpx.get(f"{url}/rest/{method}.view", params=login | params, trust_env=False)
        return reply.json()["subsonic-response"]

    with supysonic(tmp_path, music) as url:
        words = ["connect", "subsonic", url, "--user", USER]
        assert "refused" in run(*words, stdin="wrong", code=2).stderr
        monkeypatch.setenv("TUNEHELM_PASSWORD", PASSWORD)
        run(*words)
        ids = [song["id"] for song in call("search3", query="")["searchResult3"]["song"]]
        call("createPlaylist", name="Mine", songId=ids[:4])
        call("star", id=ids[0])
        assert (
            json.loads(run("sync", "--json").stdout)["connections"][0]["counts"]["ratings"]["added"]
            == 1
        )
        assert library.analyze(workers=1).analyzed == TRACKS

        seen = []
        for seed in (1, 2):
            titles = pushed_titles(run, "subsonic", seed)
            [ours] = [
                it for it in call("getPlaylists")["playlists"]["playlist"] if it["name"] == NAME
            ]
            entries = call("getPlaylist", id=ours["id"])["playlist"]["entry"]
            assert ([it["title"] for it in entries], ours["public"]) == (titles, False)
            seen.append((ours["id"], titles))
        assert seen[0][0] == seen[1][0]
        assert seen[0][1] != seen[1][1]
        run("sync")

    run("import", music)
    status = library.status()
    assert (status.tracks, status.playlists, status.analyzed) == (TRACKS, 1, TRACKS)
    with closing(sqlite3.connect(tmp_path / "supysonic.db")) as its:
        assert its.execute("SELECT sum(play_count) FROM track").fetchone() == (0,)


def test_mpd_playlists(music, tmp_path, run, library):
    port, locked = free_port(), f'password "{PASSWORD}@read,add,control,admin"'
    with mpd_server(tmp_path, music, port, locked) as mpd:
        assert "password" in run("connect", "mpd", f"127.0.0.1:{port}", stdin="no", code=2).stderr
        run("connect", "mpd", f"127.0.0.1:{port}", stdin=PASSWORD)
        mpd.playlistadd("Mine", "Artist 1/Song 1.flac")
        mpd.sticker_set("song", "Artist 2/Song 2.flac", "playCount", "3")
        run("sync")
        run("import", music)
        assert library.analyze(workers=1).analyzed == TRACKS

        for seed in (1, 2):
            titles = pushed_titles(run, "mpd", seed)
            assert [song["title"] for song in mpd.listplaylistinfo(NAME)] == titles
        assert sorted(it["playlist"] for it in mpd.listplaylists()) == [NAME, "Mine"]
        run("sync")
    status = library.status()
    assert (status.tracks, status.playlists, status.plays) == (TRACKS, 1, 3)


class Listening:
    def __init__(self, library):
        self.library, self.tracks, self.messages = library, [], []

    def report(self, news):
        (self.messages if isinstance(news, str) else self.tracks).append(news)

    @contextmanager
    def radio(self):
        self.library.sync()
        radio, stop = self.library.radio(player="mpd", method="random", seed=1), Event()
        with ThreadPoolExecutor(1) as pool:
            self.playing = pool.submit(
                self.library.play_radio, radio, report=self.report, stop=stop
            )
            try:
                yield radio
            finally:
                stop.set()
                self.playing.result()

    def wait(self, holds):
        return until(lambda: (self.playing.done() and self.playing.result()) or holds())

    def counts(self):
        status = self.library.status()
        return status.plays, status.skips


def coming(mpd):
    return mpd.playlistinfo()[int(mpd.status().get("song", 0)) + 1 :]


def ids(songs):
    return [song["id"] for song in songs]


def test_mpd_radio(music, tmp_path, library):
    port, listening = free_port(), Listening(library)
    with mpd_server(tmp_path, music, port) as mpd:
        library.connect("mpd", f"127.0.0.1:{port}")
        with listening.radio():
            planned = listening.wait(
                lambda: listening.tracks and len(coming(mpd)) == 4 and coming(mpd)
            )
            own = mpd.addid("Artist 3/Song 3.flac")
            mpd.pause(1)
            mpd.pause(0)
            mpd.seekcur(SECONDS - 2)
            listening.wait(lambda: len(listening.tracks) == 2 and len(coming(mpd)) == 5)
            assert listening.counts() == (1, 0)
            assert ids(coming(mpd))[:4] == [*ids(planned)[1:], own]

            planned = coming(mpd)
            mpd.next()
            listening.wait(lambda: listening.counts() == (1, 1) and planned[1] not in coming(mpd))
            listening.wait(lambda: len(coming(mpd)) == 5)
            assert own in ids(coming(mpd))
            assert listening.tracks[-1].title == planned[0]["title"]

            unwanted = coming(mpd)[-1]
            mpd.deleteid(unwanted["id"])
            listening.wait(lambda: len(coming(mpd)) == 5)
            assert unwanted["file"] not in [
                song["file"] for song in coming(mpd) if song["id"] != own
            ]
            mpd.stop()
        assert listening.counts() == (1, 1)


def test_mpd_radio_goes_on_after_a_restart(music, tmp_path, library):
    port, listening = free_port(), Listening(library)
    with mpd_server(tmp_path, music, port):
        library.connect("mpd", f"127.0.0.1:{port}")
        library.sync()
    with pytest.raises(InputError, match="Cannot reach MPD"):
        library.play_radio(library.radio(player="mpd", method="random"))

    first = mpd_server(tmp_path, music, port)
    mpd = first.__enter__()
    with listening.radio():
        try:
            listening.wait(lambda: listening.tracks and len(coming(mpd)) == 4)
        finally:
            first.__exit__(None, None, None)
        with mpd_server(tmp_path, music, port) as mpd:
            listening.wait(lambda: "Connected to MPD again." in listening.messages)
            assert (len(coming(mpd)), listening.counts()) == (4, (0, 0))
            mpd.seekcur(10)
            until(lambda: float(mpd.status()["elapsed"]) > 11)
            mpd.next()
            listening.wait(lambda: listening.counts() == (0, 1) and len(coming(mpd)) == 4)
