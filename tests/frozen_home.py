"""A small simulated home that uses most tables. Each released schema leaves one in `FROZEN`.

    python tests/frozen_home.py

It is kept as a backup, which is a home when unzipped. Later versions must open it both ways, so
never write one again. To add to `build`, add checks that only the later homes must pass.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from fake_players import USER, FakeSubsonic, serving, songs
from homes import ring_home, write_table

from tunehelm import Library
from tunehelm.store.store import SCHEMA_VERSION

FROZEN = Path(__file__).parent / "keeping" / "frozen"
START = 1_600_000_000
AWKWARD = '=1+1, "Björk"\n<b>\x1b[31m'
TABLES = {
    "odd": [{"track_id": "odd", "title": AWKWARD, "artist": "Zoë; Pike", "path": "/music/é.flac"}],
    "listens": [
        {"listener": "ann", "track_id": f"t{n}", "time": START + 200 * n, "skipped": n == 3}
        for n in range(5)
    ],
    "counts": [{"listener": "bo", "track_id": "t9", "plays": 12, "rating": 5}],
}


def build(folder):
    home = ring_home(folder)
    server = FakeSubsonic(songs(2))
    for song in server.songs:
        song.title = f"Served {song.id}"
    with Library.open(home) as library, serving(server):
        library.import_path(*(write_table(folder / f"{it}.csv", TABLES[it]) for it in TABLES))
        library.connect(server.kind, server.url, user=USER, secret=server.secret)
        library.sync()
        library.train("markov")
        library.create_token("ann")
        library.ban("track", "t20", listener="ann")
        library.own_playlists("ann").save("Rainy days", ["t2", "odd", "t2"])
        radio = library.radio("t1", method="markov", listener="ann", seed=1)
        radio.feedback(radio.next().id, "finish")
    return home


def freeze(folder, into):
    with Library.open(build(folder)) as library:
        return library.backup(into / f"schema-{SCHEMA_VERSION}.zip").path


if __name__ == "__main__":
    if (FROZEN / f"schema-{SCHEMA_VERSION}.zip").exists():
        raise SystemExit(f"Schema {SCHEMA_VERSION} has its home already.")
    FROZEN.mkdir(exist_ok=True)
    with TemporaryDirectory() as scratch:
        print(freeze(Path(scratch), FROZEN))
