"""What the entrants of peers.py share. It runs in both environments, so it needs only NumPy."""

import json
import re
import runpy
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np

SECTIONS = "repeats", "no_repeats"
CUTOFF = 10
TIMED_QUERIES = 200

Settings = dict[str, Any]

# By its path, since the peers' environment cannot import our package.
climb = runpy.run_path(Path(__file__).parents[1] / "src/tunehelm/evaluation/tuning.py")["climb"]


@dataclass(frozen=True)
class Outcome:
    """What an entrant chose and what it cost. Its file marks the entrant as finished."""

    settings: dict[str, Settings]  # by section
    seconds: float
    query_ms: float
    peak_mb: int
    strikes_history: bool = False  # even where repeats count, since validation data favoured it
    improving: bool = False  # its budget ended before it stopped improving
    checks: Sequence[Settings] = ()  # its figures on validation data, in the order they came
    shipped_seconds: float | None = None  # the same training, without our speed-ups

    def save(self, folder: Path) -> None:
        (folder / "outcome.json").write_text(json.dumps(asdict(self)))

    @classmethod
    def load(cls, folder: Path) -> Self | None:
        path = folder / "outcome.json"
        return cls(**json.loads(path.read_text())) if path.exists() else None


def validated(repeats: np.ndarray, no_repeats: np.ndarray) -> dict[str, Any]:
    """Mean nDCG by section, from each case's. A repeat is NaN in `no_repeats`."""
    plain, struck = float(repeats.mean()), float(np.nan_to_num(no_repeats).mean())
    return {
        "repeats": max(plain, struck),
        "no_repeats": float(np.nanmean(no_repeats)),
        "strikes_history": struck > plain,
    }


def tuned(
    grid: dict[str, tuple],
    trials: int,
    validate: Callable[[Settings], Settings],
    test: Callable[[Settings, str], tuple[float, float]],
) -> Outcome:
    """Search once for each section. `test` gives the seconds of its fit and the query time."""
    checks = []

    @cache
    def check(*settings: tuple[str, Any]) -> Settings:
        checks.append(dict(settings) | validate(dict(settings)))
        return checks[-1]

    def best_for(section: str) -> Settings:
        return climb(grid, trials, lambda settings: check(*settings.items())[section])[0]

    chosen = {section: best_for(section) for section in SECTIONS}
    costs = np.mean([test(settings, section) for section, settings in chosen.items()], axis=0)
    strikes = check(*chosen["repeats"].items())["strikes_history"]
    return Outcome(chosen, *costs, peak_mb(), strikes, checks=checks)


def query_ms(answer: Callable[[Any], Any], queries: Iterable[Any]) -> float:
    """The median CPU time to score every track for one history."""
    queries, seconds = list(queries), []
    for query in queries[:: max(len(queries) // TIMED_QUERIES, 1)]:
        began = time.process_time()
        answer(query)
        seconds.append(time.process_time() - began)
    return 1000 * float(np.median(seconds))


def peak_mb() -> int:
    # `getrusage` would count the memory of the parent that started this process.
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) // 1024
