"""The Million Song Dataset, on invented files in its layout."""

import shutil
import sys

import h5py
import numpy as np
import pytest
from numpy.testing import assert_allclose

from tunehelm import Library
from tunehelm.catalog.timbres import TIMBRE_STEPS
from tunehelm.errors import InputError

# Some of the columns of its hdf5_descriptors.py, which PyTables lays out by name.
METADATA = [("artist_name", "S1024"), ("release", "S1024"), ("song_id", "S32"), ("title", "S1024")]
ANALYSIS = [("duration", "<f8"), ("idx_segments_timbre", "<i4"), ("track_id", "S32")]


def song_id(number):
    return f"SO{number:016d}"


def write_songs(path, timbres, *, summary=False):
    """timbres: {song number: (segments, 12)}."""
    path.parent.mkdir(parents=True, exist_ok=True)
    names = [(f"Bänd {n}".encode(), b"Record", song_id(n), f"Tune {n}") for n in timbres]
    starts = np.cumsum([0, *map(len, timbres.values())])[:-1]
    with h5py.File(path, "w") as file:
        file["metadata/songs"] = np.array(names, METADATA)
        file["analysis/songs"] = np.array([(200, start, "TR") for start in starts], ANALYSIS)
        if not summary:
            segments = np.vstack(list(timbres.values())).astype(float)
            file.create_dataset("analysis/segments_timbre", data=segments, compression="gzip")
    return path


def ramp(count):
    return np.linspace(0, 60, count)[:, None] * np.r_[1, -3, np.ones(10)]


@pytest.fixture
def library(tmp_path):
    with Library.open(tmp_path / "home") as library:
        yield library


def stored(library, number):
    data = library.train("random").method.data
    return data.timbres.frames[data.timbres.rows[data.catalog.ids.find(song_id(number))]].T


def test_a_song_keeps_its_middle_segments_and_a_short_one_repeats(library, tmp_path):
    path = write_songs(tmp_path / "aggregate.h5", {1: ramp(900), 2: ramp(0), 3: ramp(250)})
    [file] = library.import_path(path).files
    assert (file.counts["timbres"].added, file.left_out) == (2, {"no timbre": 1})
    assert_allclose(stored(library, 1) * TIMBRE_STEPS, ramp(900)[200:700], atol=1)
    assert_allclose(stored(library, 3) * TIMBRE_STEPS, np.tile(ramp(250), (2, 1)), atol=1)


def test_files_go_in_together_and_only_once(library, tmp_path, monkeypatch):
    monkeypatch.setattr("tunehelm.sources.research.million_song.MOST_SONGS", 2)
    for n in range(3):
        write_songs(tmp_path / "data" / "A" / f"TR{n}.h5", {n: ramp(50)})
    archive = shutil.make_archive(tmp_path / "subset", "zip", tmp_path / "data")
    assert [it.counts["timbres"].added for it in library.import_path(archive).files] == [2, 1]
    write_songs(tmp_path / "data" / "A" / "TR0.h5", {0: -ramp(50)})
    counts = library.import_path(tmp_path / "data").files[0].counts["timbres"]
    assert (counts.added, counts.updated, counts.known) == (0, 1, 1)
    assert stored(library, 0)[49, 0] == -120


def test_phrr_learns_from_the_taste_profile_and_places_a_playlists_unplayed_songs(
    library, tmp_path
):
    rng, count = np.random.default_rng(0), 50
    for n in range(count):
        timbre = rng.normal(0, 10, (40, 12)) + 60 * (n % 2) * (np.arange(12) == 3)
        write_songs(tmp_path / "msd" / f"TR{n}.h5", {n: timbre})
    plays = [(fan, n) for fan in range(100) for n in range(fan % 2, 40, 2)]
    triplets = tmp_path / "train_triplets.txt"
    triplets.write_text("".join(f"fan{fan}\t{song_id(n)}\t2\n" for fan, n in plays))
    table = tmp_path / "tracks.csv"
    rows = "".join(f"mine{n},Tune {n},Bänd {n}\n" for n in range(40, count))
    table.write_text(f"track_id,title,artist\n{rows}", encoding="utf-8")
    for path in triplets, tmp_path / "msd", table:
        library.import_path(path)
    method = library.train("phrr").method
    assert "play counts of 100 listeners" in method.coverage
    assert "10 from sound, by the CNN" in method.coverage
    find, camps = method.data.catalog.ids.find, method.factors.vectors(method.data)[:, 0] > 0
    for n in range(40, count):
        assert camps[find(f"mine{n}")] == camps[find(song_id(n % 2))]
    assert camps[find(song_id(0))] != camps[find(song_id(1))]


def test_a_bad_file_is_named_and_the_rest_go_in(library, tmp_path):
    good = write_songs(tmp_path / "msd" / "good.h5", {1: ramp(50)})
    good.with_name("cut.h5").write_bytes(good.read_bytes()[:2000])
    write_songs(good.with_name("summary.h5"), {2: ramp(0)}, summary=True)
    with h5py.File(good.with_name("weights.h5"), "w") as file:
        file["layer"] = np.zeros(3)
    summary = library.import_path(good.parent)
    assert summary.files[0].counts["timbres"].added == 1
    assert [it.reason[:15] for it in summary.unread] == ["It is damaged (", "It is a summary"]
    assert summary.passed_over.examples == ["weights.h5"]


def test_without_h5py_it_names_the_extra(library, tmp_path, monkeypatch):
    path = write_songs(tmp_path / "song.h5", {1: ramp(50)})
    monkeypatch.setitem(sys.modules, "h5py", None)
    with pytest.raises(InputError, match=r"tunehelm\[msd\].*pip install .*h5py"):
        library.import_path(path)
