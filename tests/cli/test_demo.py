import signal
import tempfile

import numpy as np
import pytest

from tunehelm import Library
from tunehelm.cli import serve
from tunehelm.model.rewards import unit_length
from tunehelm.model.sound_vectors import sound_vectors
from tunehelm.services import demo_library
from tunehelm.sources.folders.covers import cover_of


@pytest.fixture
def artists(monkeypatch):
    """Sets how many artists each genre has, since making their music takes most of the time."""
    return lambda count: monkeypatch.setattr(demo_library, "ARTISTS_PER_GENRE", count)


def test_the_demo_analyses_steers_serves_and_leaves_nothing(run, artists, tmp_path, monkeypatch):
    artists(4)
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    monkeypatch.setenv("TUNEHELM_HOME", str(tmp_path / "mine"))
    served = {}

    def look_at(home, **settings):
        with Library.open(home) as library:
            data = library.train("popular").method.data
            served.update(status=library.status(), data=data, cover=cover_of(data.catalog.paths[0]))

    monkeypatch.setattr(serve, "serve", look_at)
    monkeypatch.setattr(signal, "signal", lambda number, handler: None)
    shown = run("demo --serve --method knn --home also-mine").stdout

    assert shown.startswith("A simulated library: 64 invented tracks")
    rows = shown.partition("Smoothness\n")[2].splitlines()[:4]
    means = np.array([row.split()[-3:] for row in rows], float)
    # After the unsteered mix, the rows are the sliders in the order of their measures.
    assert means.argmax(axis=0).tolist() == [1, 2, 3]

    assert served["status"].playable == served["status"].analyzed == 64
    assert served["cover"].media_type == "image/png"
    sounds, genres = served["data"].sounds, served["data"].catalog.genres.first
    directions = unit_length(sound_vectors(sounds))[sounds.rows]
    nearest = np.argsort(-directions @ directions.T)[:, 1]
    assert (genres[nearest] == genres).all()

    assert {path.name for path in tmp_path.iterdir()} == {"home", "scratch"}
    assert list((tmp_path / "scratch").iterdir()) == []


def test_the_simulated_library_is_the_same_every_time(artists, tmp_path):
    def written():
        demo_library.write_library(tmp_path, np.random.default_rng(0))
        return {path: path.read_bytes() for path in tmp_path.rglob("*.*")}

    artists(1)
    assert written() == written()
