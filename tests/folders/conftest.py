import json
import shutil
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
from commands import invoke

from tunehelm.catalog.records import Standing
from tunehelm.mixing.picks import describe
from tunehelm.store import Store
from tunehelm.store.files import Ledger

SAMPLES = Path(__file__).parents[1] / "samples"


class User:
    """Someone at the command line, with a home of their own."""

    def __init__(self, home):
        self.home = home

    def run(self, *words, code=0):
        return invoke(["--home", self.home, *words], code=code)

    def imports(self, *paths):
        """The summary's files, added up."""
        files = json.loads(self.run("import", *paths, "--json").stdout)["files"]
        counts = Counter()
        for file in files:
            for kind, count in file["counts"].items():
                counts.update({f"{kind} {how}": number for how, number in count.items()})
        return {
            "counts": +counts,
            "left_out": sum((Counter(file["left_out"]) for file in files), Counter()),
            "notes": "\n".join(note for file in files for note in file["notes"]),
        }

    def mix(self, *words, code=0):
        return self.run("mix", *words, "--method", "random", code=code)

    def data(self):
        with closing(Store.open(self.home)) as store:
            return store.dataset()[0]

    def revision(self):
        with closing(Store.open(self.home)) as store:
            return store.revision()

    def files(self):
        """What the scans saw, by mention id."""
        with closing(Store.open(self.home)) as store, store.transaction() as connection:
            return Ledger.of_music(connection).at(["/"])

    def ids(self, folder):
        """The mention id of each file that is there, by its path within the folder."""
        there = {id_: Path(it.path) for id_, it in self.files().items() if it.stamp}
        return {str(it.relative_to(folder)): id_ for id_, it in there.items()}

    def playable(self):
        catalog = self.data().catalog
        rows = (catalog.standing == Standing.PLAYABLE).nonzero()[0]
        picks = [describe(catalog, int(row), 0, "") for row in rows]
        return sorted(picks, key=lambda pick: (pick.path, pick.start_ms or 0))

    def playlists(self):
        """The titles in each, by its name."""
        data = self.data()
        named = (
            (name, data.sequences.tracks[row]) for row, name in enumerate(data.sequences.names)
        )
        return {name: [data.catalog.titles[it] for it in tracks] for name, tracks in named if name}


@pytest.fixture
def user(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return User(tmp_path / "home")


@pytest.fixture
def other_user(tmp_path):
    return User(tmp_path / "other home")


@pytest.fixture
def music(tmp_path):
    (tmp_path / "Music").mkdir()
    return tmp_path / "Music"


@pytest.fixture
def samples(tmp_path):
    for name in ("audio", "playlists"):
        shutil.copytree(SAMPLES / name, tmp_path / "samples" / name)
    return tmp_path / "samples"
