"""Wall time, CPU time and peak memory of a command or a call, on Linux."""

import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple

import numpy as np

COMMAND = Path(sys.executable).with_name("tunehelm")
# A call is repeated up to this often, for as long as its patience lasts.
MOST_CALLS, FEWEST_CALLS = 100, 3


class Cost(NamedTuple):
    wall: float  # seconds
    cpu: float
    megabytes: float  # resident, with the pages of a mapped model that were touched

    def __str__(self) -> str:
        return f"{_duration(self.wall)}, {_duration(self.cpu)}, {self.megabytes:,.0f} MB"


def _duration(seconds: float) -> str:
    number, unit = (seconds, "s") if seconds >= 1 else (1000 * seconds, "ms")
    return f"{number:.{int(number < 10)}f} {unit}"


def run(home: Path, *words: object, typed: str = "") -> tuple[Cost, bytes]:
    """One run of `tunehelm`, and its output. Its peak starts from that of this process."""
    command = [COMMAND, "--home", home, *map(str, words)]
    with TemporaryFile() as keys, TemporaryFile() as errors:
        keys.write(typed.encode())
        keys.seek(0)
        start = time.perf_counter()
        with subprocess.Popen(command, stdin=keys, stdout=subprocess.PIPE, stderr=errors) as child:
            output = child.stdout.read()
            _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        if status:
            errors.seek(0)
            raise RuntimeError(f"{command} failed: {errors.read().decode()}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024), output


def median_of(runs: int, measure: Callable[[], Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*(measure() for _ in range(runs)), strict=True)))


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
