"""Wall time and peak memory of each command, and of warm mixes from Python, in a new home.

python benchmarks/speed.py PATH...
python benchmarks/speed.py --simulated 1000000 2000000
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from importing import input_options, simulate
from tables import table

from tunehelm import Library

COMMAND = Path(sys.executable).with_name("tunehelm")
WARM_MIXES, COLD_MIXES, BATCH_LINES = 200, 9, 1000


def timed(home: Path, *arguments: object) -> tuple[float, int]:
    """The seconds and the peak megabytes of one command."""
    start = time.perf_counter()
    command = [COMMAND, *map(str, arguments), "--home", home]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed.")
    return time.perf_counter() - start, usage.ru_maxrss // 1024  # KiB on Linux


def warm(library: Library, histories: list[list[str]], **fields: object) -> str:
    seconds = []
    for seeds in histories:
        start = time.perf_counter()
        library.mix(seeds, length=20, **fields)
        seconds.append(time.perf_counter() - start)
    return "{:.0f} ms, and {:.0f} ms".format(*1000 * np.percentile(seconds, [50, 95]))


def measure(home: Path, paths: list[Path]) -> str:
    runs = {"`import`": timed(home, "import", *paths), "`train`": timed(home, "train")}
    with Library.open(home) as library:
        # Histories that the engine itself wrote, from the tracks that it thinks likeliest.
        starts = [pick.id for pick in library.next(top=5000).tracks]
        starts = np.random.default_rng(0).choice(starts, WARM_MIXES)
        long = [[pick.id for pick in library.mix([id], length=30).tracks] for id in starts]
        short = [seeds[:3] for seeds in long]
        mixes = [
            ["3 seeds", warm(library, short)],
            ["30 seeds", warm(library, long)],
            ["30 seeds, `popular` 0.5", warm(library, long, steer={"popular": 0.5})],
        ]
    cold = sorted(timed(home, "mix", *seeds) for seeds in short[:COLD_MIXES])
    runs[f"`mix`, the median of {COLD_MIXES}"] = cold[COLD_MIXES // 2]
    lines = (json.dumps({"seeds": long[line % WARM_MIXES]}) for line in range(BATCH_LINES))
    (home / "batch").write_text("\n".join(lines), encoding="utf-8")
    runs[f"`next --batch`, {BATCH_LINES:,} lines"] = timed(home, "next", "--batch", home / "batch")
    rows = [[name, f"{seconds:.2f} s", f"{peak:,} MB"] for name, (seconds, peak) in runs.items()]
    commands = table(["Command", "Time", "Memory"], rows)
    return f"{commands}\n\n{table(['Warm 20-track mix', 'Median, and 95th percentile'], mixes)}"


def main() -> None:
    options = input_options(__doc__)
    with TemporaryDirectory() as scratch:
        paths = simulate(Path(scratch), *options.simulated) if options.simulated else options.paths
        print(measure(Path(scratch, "home"), paths))


if __name__ == "__main__":
    main()
