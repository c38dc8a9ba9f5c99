"""One size of simulated library, and the ways to measure work on it."""

import json
import os
import random
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple

import numpy as np

COMMAND = Path(sys.executable).with_name("tunehelm")
# A call is repeated up to this often, for as long as its patience lasts.
MOST_CALLS, FEWEST_CALLS = 100, 3
LISTENERS = 20  # the smallest library has as many


class Cost(NamedTuple):
    wall: float  # seconds
    cpu: float
    megabytes: float  # resident, with the pages of the mapped model that were touched


Rows = Iterator[tuple[str, Cost]]


@dataclass
class Bench:
    folder: Path
    size: int
    method: str

    @property
    def home(self) -> Path:
        return self.folder / "home"

    @cached_property
    def _tracks(self) -> list[dict[str, Any]]:
        """The best known, which is what people seed with."""
        command = [COMMAND, "next", "--top", "500", "--json", "--method", self.method]
        ranking = subprocess.run([*command, "--home", self.home], capture_output=True, check=True)
        return json.loads(ranking.stdout)["tracks"]

    def track(self) -> dict[str, Any]:
        return random.choice(self._tracks)

    def ids(self, count: int = 3) -> list[str]:
        return [track["id"] for track in random.sample(self._tracks, count)]

    def words(self) -> str:
        track = self.track()
        return f"{track['artists'][0]} {track['title']}".lower()

    def listener(self) -> str:
        return f"u{random.randrange(LISTENERS)}"

    def command(self, *words: object, home: Path | None = None, typed: str = "") -> Cost:
        """One run of `tunehelm`, from a cold start."""
        command = [COMMAND, "--home", home or self.home, *map(str, words)]
        with TemporaryFile() as keys, TemporaryFile() as errors:
            keys.write(typed.encode())
            keys.seek(0)
            start = time.perf_counter()
            child = subprocess.Popen(command, stdin=keys, stdout=subprocess.DEVNULL, stderr=errors)
            _, status, usage = os.wait4(child.pid, 0)
            wall = time.perf_counter() - start
            if status:
                errors.seek(0)
                raise RuntimeError(f"{command} failed: {errors.read().decode()}")
        return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def median_of(runs: int, run: Callable[[], Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*(run() for _ in range(runs)), strict=True)))


def warm(
    call: Callable[..., object],
    pid: int,
    patience: float = 0.5,
    given: Callable[[], tuple[Any, ...]] = tuple,
) -> Cost:
    """The 95th percentile of wall time, and the mean CPU time of the process that does the work.

    given: makes each call's arguments, outside the measurement.
    """
    call(*given())
    Path(f"/proc/{pid}/clear_refs").write_text("5")  # starts the peak afresh
    walls, cpus = [], []
    while len(walls) < FEWEST_CALLS or (len(walls) < MOST_CALLS and sum(walls) < patience):
        arguments = given()
        cpu, start = _cpu_seconds(pid), time.perf_counter()
        call(*arguments)
        walls.append(time.perf_counter() - start)
        cpus.append(_cpu_seconds(pid) - cpu)
    peak = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    return Cost(float(np.percentile(walls, 95)), statistics.mean(cpus), int(peak[1]) / 1024)


def _cpu_seconds(pid: int) -> float:
    return time.clock_gettime(~pid << 3 | 2)  # the id that clock_getcpuclockid(3) gives on Linux
