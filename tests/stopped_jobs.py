"""The jobs that `stopping` stops, each with the simulated home that it starts from."""

import shutil
import sys
from collections.abc import Callable
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from fake_players import USER, FakeSubsonic, serving, songs
from homes import RING, ring_home, write_table
from music import music_folder

from tunehelm import Library
from tunehelm.cli import main

START = 1_600_000_000
RADIO_STEPS = 25


class Job(NamedTuple):
    start: Path | None  # the home that it begins with
    run: Callable[[Path], None]  # on a copy of that


def command(*words):
    return partial(_run_command, list(map(str, words)))


def _run_command(words, home):
    sys.argv = ["tunehelm", "--home", str(home), *(it.replace("HOME", str(home)) for it in words)]
    main()


def _listen(radio_id, home):
    """Each track is printed once its feedback has been taken. A second run sends all again."""
    with Library.open(home) as library:
        radio = library.resume_radio(radio_id)
        for step in range(RADIO_STEPS):
            track = radio.next(key=f"next {step}")
            radio.feedback(track.id, "finish", key=f"finish {step}")
            print("heard", track.id, flush=True)


def _listens(path, count, listener):
    rows = [
        {"listener": listener, "track_id": f"t{n * 7 % RING}", "time": START + 300 * n}
        for n in range(count)
    ]
    return write_table(path, rows)


@contextmanager
def jobs_in(folder, listens=20_000, files=12):
    """The jobs by name. listens: how many an import brings. files: how many are analysed."""
    base = ring_home(folder)
    history = _listens(folder / "more.csv", listens, "bo")
    with Library.open(base) as library:
        library.import_path(_listens(folder / "listens.csv", 200, "ann"))
        library.train("markov")
        radio = library.radio(method="markov", seed=1, listener="ann")
    music_folder(folder / "music", files)
    with Library.open(shutil.copytree(base, folder / "with music")) as library:
        library.import_path(folder / "music")
    with Library.open(shutil.copytree(base, folder / "larger")) as library:
        library.import_path(history)
        library.train("markov")
        library.backup(folder / "backup.zip")
    with serving(_server()) as server:
        with Library.open(shutil.copytree(base, folder / "connected")) as library:
            library.connect(server.kind, server.url, user=USER, secret=server.secret)
        yield {
            "first import": Job(None, command("import", folder / "tracks.csv", history)),
            "import": Job(base, command("import", history, folder / "music")),
            "analysis": Job(folder / "with music", command("analyze", "--workers", 1)),
            "training": Job(folder / "larger", command("train", "--method", "markov", "--seed", 7)),
            "default training": Job(base, command("train")),
            "sync": Job(folder / "connected", command("sync")),
            "feedback": Job(base, partial(_listen, radio.id)),
            "backup": Job(folder / "larger", command("backup", "HOME/../copy.zip")),
            "restore": Job(base, command("restore", folder / "backup.zip")),
        }


def _server():
    server = FakeSubsonic(songs(300), page=50)
    for number, song in enumerate(server.songs[:100]):
        server.accounts[USER].plays[song.id] += [START + 400 * number] * (1 + number % 3)
    server.add_list("Walks", [song.id for song in server.songs[:20]])
    return server
