"""CPU time and peak memory of an import, of repeating it, and of reading the store back.

python benchmarks/importing.py PATH...
python benchmarks/importing.py --simulated 1000000 20000000
"""

import argparse
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from tunehelm.catalog.tracks import ACOUSTIC_COLUMNS
from tunehelm.services.importing import import_paths
from tunehelm.services.status import library_status
from tunehelm.store import Store


def simulate(folder: Path, tracks: int, listens: int) -> list[Path]:
    """Tables of meaningless tracks, and of listens by one listener for each 2,000."""
    duckdb.sql("SET enable_progress_bar = false")
    sound = ", ".join(f"hash(i, '{name}') % 1000 / 1000 AS {name}" for name in ACOUSTIC_COLUMNS)
    duckdb.sql(
        f"""SELECT 't' || i AS track_id, 'Song ' || i AS title, 'Artist ' || i // 20 AS artist,
        'Album ' || i // 10 AS album, 'Genre ' || i % 50 AS genres, 1960 + i % 60 AS year, {sound}
        FROM range({tracks}) r(i)"""
    ).write_csv(str(folder / "tracks.csv"))
    duckdb.sql(
        f"""SELECT 'u' || i % {listens // 2000 + 1} AS listener,
        't' || hash(i) % {tracks} AS track_id,
        TIMESTAMP '2020-01-01' + to_seconds(i) AS time, hash(i, 1) % 300000 AS ms_played
        FROM range({listens}) r(i)"""
    ).write_csv(str(folder / "listens.csv"))
    return [folder / "tracks.csv", folder / "listens.csv"]


def measure(step: str, home: Path, paths: list[Path]) -> str:
    start = time.process_time()
    store = Store.open(home)
    if step == "status":
        library_status(store)
    elif step == "read back":
        store.dataset()
    else:
        import_paths(store, paths)
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024  # KiB on Linux
    return f"{step:<14}{time.process_time() - start:7.1f} s{peak_mb:7,} MB"


def input_options(description: str) -> argparse.Namespace:
    """What to import: `paths`, or the sizes of `simulated` tables."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--simulated", nargs=2, type=int, metavar=("TRACKS", "LISTENS"))
    return parser.parse_args()


def main() -> None:
    options = input_options(__doc__)
    # A process for each step, so that each has its own peak.
    pool = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with TemporaryDirectory() as scratch, pool:
        paths = options.paths
        if options.simulated:
            paths = pool.submit(simulate, Path(scratch), *options.simulated).result()
        for step in ("import", "import again", "status", "read back"):
            print(pool.submit(measure, step, Path(scratch, "home"), paths).result(), flush=True)


if __name__ == "__main__":
    main()
