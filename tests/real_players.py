"""Real Supysonic and MPD servers on loopback, with nothing that reaches outside."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

USER, PASSWORD = "tester", "pässword 1"


def program(name):
    found = shutil.which(
        name, path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    )
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return found


def until(holds, seconds=60):
    """The first true result."""
    deadline = time.monotonic() + seconds
    while not (result := holds()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def _running(command, folder, port):
    def is_up():
        assert process.poll() is None, (folder / "log").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as process,
    ):
        try:
            until(is_up)
            yield
        finally:
            process.terminate()


@contextmanager
def supysonic(folder, music):
    """Its URL."""
    cli, port = program("supysonic-cli"), free_port()
    (folder / "supysonic.conf").write_text(
        f"[base]\ndatabase_uri = sqlite:///{folder}/supysonic.db\n"
        f"[webapp]\ncache_dir = {folder}/cache\nmount_webui = no\nonline_lyrics = no\n"
        f"[daemon]\nsocket = {folder}/daemon.sock\nrun_watcher = no\n"
        f"[listenbrainz]\napi_url = http://127.0.0.1:{port}/disabled\n"
    )
    for words in (
        ["user", "add", USER, "-p", PASSWORD],
        ["folder", "add", "music", music],
        ["folder", "scan", "--foreground", "music"],
    ):
        subprocess.run([cli, *words], cwd=folder, check=True, capture_output=True)
    server = [program("supysonic-server"), "-S", "waitress", "-h", "127.0.0.1", "-p", str(port)]
    with _running(server, folder, port):
        yield f"http://127.0.0.1:{port}"


@contextmanager
def mpd_server(folder, music, port, more=""):
    """A client of it. Started again in the same folder, it goes on where it was."""
    server = [program("mpd"), "--no-daemon", "--stderr", "mpd.conf"]
    from mpd import MPDClient

    (folder / "playlists").mkdir(exist_ok=True)
    (folder / "mpd.conf").write_text(
        f'music_directory "{music}"\nplaylist_directory "{folder}/playlists"\n'
        f'db_file "{folder}/db"\nsticker_file "{folder}/stickers"\nstate_file "{folder}/state"\n'
        f'bind_to_address "127.0.0.1"\nport "{port}"\nzeroconf_enabled "no"\n{more}\n'
        'input {\n plugin "curl"\n enabled "no"\n}\n'
        'audio_output {\n type "null"\n name "null"\n mixer_type "none"\n}\n'
    )
    with _running(server, folder, port):
        client = MPDClient()
        client.connect("127.0.0.1", port)
        if "password" in more:
            client.password(PASSWORD)
        client.update()
        until(lambda: "updating_db" not in client.status())
        yield client
        client.disconnect()
