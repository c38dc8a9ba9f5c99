"""Stops jobs at seeded random moments, and checks each home that is left. The data is simulated.

    python benchmarks/kills.py
    python benchmarks/kills.py --by ctrl-c --stops 60
    python benchmarks/kills.py --by full-disk --stops 60 --disk FOLDER

FOLDER is on a small disk of its own, which is filled to the brim: `mount -t tmpfs -o size=32m`.
A run that ends before its stop is checked too, but is not counted.
"""

import argparse
import random
import shutil
import signal
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from tables import table

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from stopped_jobs import jobs_in
from stopping import Trials

SIGNALS = {"kill": signal.SIGKILL, "ctrl-c": signal.SIGINT}
# Each job's part of the stops. Those that take longest have fewer.
PARTS = {
    "first import": 3,
    "import": 3,
    "analysis": 3,
    "training": 2,
    "default training": 1,
    "sync": 4,
    "feedback": 4,
}
LARGEST_DISK_BYTES = 2**28
LEAST_ROOM, MOST_ROOM = 2**14, 2**22  # bytes that a full disk leaves for the job
DRAWS_PER_STOP = 10
COLUMNS = ["Stopped", "Ended first", "Acknowledged listens", "Faults"]


def on_a_full_disk(trials, draws):
    room = int(LEAST_ROOM * (MOST_ROOM / LEAST_ROOM) ** draws.random())
    filler = trials.folder / "filler"
    filler.write_bytes(bytes(max(shutil.disk_usage(trials.folder).free - room, 0)))
    ended = trials.run()
    filler.unlink()
    return ended


def stop_repeatedly(trials, by, stops, draws):
    counts = Counter()
    for _ in range(DRAWS_PER_STOP * stops):
        trials.reset()
        if by in SIGNALS:
            ended = trials.run(SIGNALS[by], draws.random() * trials.seconds)
        else:
            ended = on_a_full_disk(trials, draws)
        counts["Stopped" if ended.status else "Ended first"] += 1
        counts["Acknowledged listens"] += ended.output.count("heard ")
        try:
            trials.check(ended)
        except Exception as fault:
            counts["Faults"] += 1
            print(
                f"{ended.status}: {ended.output[-1000:]}\n{fault!r:.500}",
                file=sys.stderr,
                flush=True,
            )
        if counts["Stopped"] == stops:
            break
    shutil.rmtree(trials.folder)
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--by", choices=[*SIGNALS, "full-disk"], default="kill")
    parser.add_argument("--stops", type=int, default=200)
    parser.add_argument("--jobs", nargs="+", choices=[*PARTS, "backup", "restore"])
    parser.add_argument("--disk", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    is_small = options.disk and shutil.disk_usage(options.disk).total <= LARGEST_DISK_BYTES
    if options.by == "full-disk" and not is_small:
        parser.error("--disk must name a folder on a disk of at most 256 MiB")
    parts = dict.fromkeys(options.jobs, 1) if options.jobs else PARTS
    draws, results = random.Random(options.seed), {}
    with (
        TemporaryDirectory() as scratch,
        TemporaryDirectory(dir=options.disk) as disk,
        jobs_in(Path(scratch)) as jobs,
    ):
        for name, part in parts.items():
            trials = Trials(jobs[name], Path(disk, "trial"), Path(scratch, "trials", name))
            stops = round(options.stops * part / sum(parts.values()))
            results[name] = stop_repeatedly(trials, options.by, stops, draws)
            print(name, f"{trials.seconds:.1f} s", dict(results[name]), file=sys.stderr, flush=True)
    results["all"] = sum(results.values(), Counter())
    rows = [[name, *(str(counts[it]) for it in COLUMNS)] for name, counts in results.items()]
    print(table(["Job", *COLUMNS], rows))
    return bool(results["all"]["Faults"])


if __name__ == "__main__":
    sys.exit(main())
