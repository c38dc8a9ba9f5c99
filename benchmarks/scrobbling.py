"""What one scrobble costs in a library with a long, simulated history.

python benchmarks/scrobbling.py [--listens N]
"""

import argparse
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from histories import TRACKS, listenbrainz, simulated
from tables import table

from tunehelm import Library
from tunehelm.services.scrobbles import Receiver

SCROBBLES, COMMANDS = 100, 3
METHOD = "markov"  # quick to fit. Whether a model goes stale does not depend on its method


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(name: str, work: Callable[[int], object], times: int) -> list[str]:
    clock, cpu = [], []
    for turn in range(times):
        started, used = time.perf_counter(), cpu_seconds()
        work(turn)
        clock.append(time.perf_counter() - started)
        cpu.append(cpu_seconds() - used)
    return [name, f"{1000 * median(clock):,.1f}", f"{1000 * median(cpu):,.1f}"]


def measure(library: Library, receiver: Receiver) -> list[list[str]]:
    times = iter(range(int(time.time()) - 600 * 4 * SCROBBLES, 2**40, 600))

    def scrobble(track: int) -> None:
        song = {"track_name": f"Sång {track}", "artist_name": f"Artist {track // 30}"}
        receiver.submit("me", "token", [{"listened_at": next(times), "track_metadata": song}])

    def command(*words: str) -> None:
        line = [sys.executable, "-m", "tunehelm", "--home", str(library.home), *words]
        subprocess.run(line, check=True, capture_output=True)

    def mix(turn: int) -> None:
        command("mix", "--method", METHOD)

    return [
        timed("`mix`, before any scrobble", mix, COMMANDS),
        timed("A track's first scrobble", scrobble, SCROBBLES),
        timed("A later one", scrobble, SCROBBLES),
        timed("One of a track that is new", lambda turn: scrobble(TRACKS + turn), SCROBBLES),
        timed("`mix`, after them", mix, COMMANDS),
        timed("`status`, which counts again", lambda turn: command("status"), 1),
        timed("`status`, a second time", lambda turn: command("status"), 1),
    ]


def main(listens: int) -> None:
    with TemporaryDirectory() as folder, Library.open(Path(folder, "home")) as library:
        export = Path(folder, "listens.jsonl")
        export.write_text(listenbrainz(simulated(listens)), encoding="utf-8")
        library.import_path(export)
        library.train(METHOD)
        with closing(library.scrobble_receiver()) as receiver:
            print(table(["Median", "Clock, ms", "CPU, ms"], measure(library, receiver)))
        print(f"\nThe model is stale afterwards: {library.is_due(METHOD)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--listens", type=int, default=500_000)
    main(parser.parse_args().listens)
