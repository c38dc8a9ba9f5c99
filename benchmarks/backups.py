"""CPU time and size of a backup, a restore and an export, on a simulated history.

python benchmarks/backups.py [--tracks N] [--listens N]
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from tables import table

from tunehelm import Library


def write_history(folder, tracks, listens):
    named = (f"t{n},Song {n},Artist {n // 10}\n" for n in range(tracks))
    (folder / "tracks.csv").write_text("track_id,title,artist\n" + "".join(named))
    played = np.random.default_rng(0).integers(tracks, size=listens).tolist()
    rows = (f"u{n % 3},t{track},{1_500_000_000 + 90 * n}\n" for n, track in enumerate(played))
    (folder / "listens.csv").write_text("listener,track_id,time\n" + "".join(rows))
    return folder / "tracks.csv", folder / "listens.csv"


def timed(name, step, path):
    started = time.process_time()
    step(path)
    seconds = time.process_time() - started
    size = sum(it.stat().st_size for it in (path.iterdir() if path.is_dir() else [path]))
    return [name, f"{seconds:.1f}", f"{size / 1e6:.1f}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tracks", type=int, default=60_000)
    parser.add_argument("--listens", type=int, default=300_000)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with Library.open(folder / "home") as library, Library.open(folder / "copy") as copy:
            library.import_path(*write_history(folder, options.tracks, options.listens))
            rows = [
                timed("backup", library.backup, folder / "backup.zip"),
                timed("restore", copy.restore, folder / "backup.zip"),
                timed("export", copy.export, folder / "export"),
            ]
            assert copy.status().plays == options.listens
    print(table(["Command", "CPU seconds", "MB in its files"], rows))


if __name__ == "__main__":
    main()
