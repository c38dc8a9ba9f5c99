import tempfile

import numpy as np

from tunehelm.services.demo_library import write_library


def test_the_demo_leaves_nothing_behind(run, tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    monkeypatch.setenv("TUNEHELM_HOME", str(tmp_path / "mine"))
    shown = run("demo --method knn --home also-mine").stdout
    assert shown.startswith("A simulated library: 448 invented tracks, 300 playlists and 560")
    assert {path.name for path in tmp_path.iterdir()} == {"home", "scratch"}
    assert list((tmp_path / "scratch").iterdir()) == []


def test_each_steering_of_the_demo_leads_on_its_own_measure(run):
    rows = run("demo --method knn").stdout.partition("Smoothness\n")[2].splitlines()[:4]
    means = np.array([row.split()[-3:] for row in rows], float)
    # After the unsteered mix, the rows are the sliders in the order of their measures.
    assert means.argmax(axis=0).tolist() == [1, 2, 3]


def test_the_simulated_library_is_the_same_every_time(tmp_path):
    def written():
        return [path.read_bytes() for path in write_library(tmp_path, np.random.default_rng(0))]

    assert written() == written()
