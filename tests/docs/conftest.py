"""What the manual supposes that a reader has. All of it is invented."""

import json
import shutil
from itertools import count
from zipfile import ZipFile

import numpy as np
import pytest
from homes import write_table
from manual import ROOT
from music import tune, write_audio

from tunehelm import Library
from tunehelm.catalog.tracks import ACOUSTIC_COLUMNS
from tunehelm.methods import METHODS

SIZE, FILES = 120, 6
NAMED = {1: ("So What", "Miles Davis"), 2: ("Sinnerman", "Nina Simone")}
SLOW_METHODS = ("default", "kgrl", "phrr")
ROUNDS = [[(5 * start + step) % SIZE for step in range(8)] for start in range(48)]


def names(n):
    return NAMED.get(n, (f"Song {n}", f"Artist {n % 60}"))


def write_tables(folder):
    sounds = np.random.default_rng(0).random((SIZE, len(ACOUSTIC_COLUMNS))) * 0.8
    tracks = [
        dict(zip(("title", "artist", *ACOUSTIC_COLUMNS), (*names(n), *sounds[n]), strict=True))
        | {"track_id": f"t{n}", "genres": "jazz" if n % 2 else "soul", "year": 1950 + n % 70}
        | {"duration_ms": 150_000 + 1000 * n, "popularity": n % 100, "tempo": 70 + n}
        | {"path": folder / "elsewhere" / f"{n}.flac"}
        for n in range(SIZE)
    ]
    lists = [{"playlist_id": p, "track_id": f"t{n}"} for p, it in enumerate(ROUNDS) for n in it]
    return write_table(folder / "tracks.csv", tracks), write_table(folder / "playlists.csv", lists)


def write_music(folder):
    (folder / "Music").mkdir()
    for n in range(FILES):
        title, artist = names(n)
        write_audio(folder / "Music" / f"{n}.flac", tune(n, 2), title=title, artist=artist)
    plays = [
        {
            "ts": f"2020-01-0{day}T12:{5 * n:02}:00Z",
            "ms_played": 60_000,
            "master_metadata_track_name": names(n)[0],
            "master_metadata_album_artist_name": names(n)[1],
            "spotify_track_uri": f"spotify:track:{n:022}",
        }
        for day in (1, 2)
        for n in range(FILES // 2)
    ]
    with ZipFile(folder / "my_spotify_data.zip", "w") as archive:
        archive.writestr("Streaming_History_Audio_2020.json", json.dumps(plays))


def write_data_set(folder):
    folder.mkdir(parents=True)
    songs = ["\t".join((str(n), *names(n))) for n in range(SIZE)]
    lists = [" ".join(map(str, it)) for it in [range(SIZE), range(SIZE), *ROUNDS]]
    (folder / "song_hash.txt").write_text("\n".join(songs))
    (folder / "train.txt").write_text("\n".join(lists))


@pytest.fixture(scope="module")
def stand_ins():
    """The methods that are slow to fit have their own tests."""
    with pytest.MonkeyPatch.context() as patch:
        for name in SLOW_METHODS:
            patch.setitem(METHODS, name, METHODS["markov"])
        yield


@pytest.fixture(scope="module")
def belongings(tmp_path_factory, stand_ins):
    folder = tmp_path_factory.mktemp("belongings")
    write_music(folder)
    write_data_set(folder / "data" / "yes" / "yes_small")
    (folder / "Playlists").mkdir()
    (folder / "benchmarks").symlink_to(ROOT / "benchmarks")
    with Library.open(folder / "library") as library:
        library.import_path(*write_tables(folder))
        library.train()
    return folder


@pytest.fixture
def seeded(monkeypatch):
    """The examples give no seed, and a strict hour in so small a library fails on some draws."""
    make, seeds = np.random.default_rng, count()
    monkeypatch.setattr(
        np.random, "default_rng", lambda seed=None: make(next(seeds) if seed is None else seed)
    )


@pytest.fixture
def folder(belongings, tmp_path, seeded):
    """A reader's own folder. The home `library` has the tables, and a model."""
    return shutil.copytree(belongings, tmp_path / "reader", symlinks=True)
