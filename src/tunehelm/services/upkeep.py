"""One round of what keeps a library fresh: rescan, sync, analyse, retrain, and the saved mixes."""

import threading
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from filelock import FileLock, Timeout

from tunehelm.catalog.batch import Count
from tunehelm.methods import METHODS
from tunehelm.mixing.filters import counted
from tunehelm.services.home import Home
from tunehelm.services.saved_delivery import Mixer
from tunehelm.services.saved_refresh import refresh_saved
from tunehelm.services.steps import Refreshed, Step, attempt

if TYPE_CHECKING:
    from tunehelm.services.analysis import AnalysisSummary
    from tunehelm.services.connections import Connection
    from tunehelm.services.importing import ImportSummary
    from tunehelm.services.syncing import SyncSummary

# A first analysis takes hours, and the morning's mixes must not wait. The next round goes on.
ANALYSIS_SECONDS = 20 * 60
_LAST_ROUND = "refreshed"  # an empty file, for its date


class Kept(Mixer, Protocol):
    """What a round needs of the library."""

    def music_folders(self) -> list[Path]: ...

    def rescan(self) -> "ImportSummary": ...

    def connections(self) -> "list[Connection]": ...

    def sync(self) -> "SyncSummary": ...

    def analyze(self, *, stop: threading.Event) -> "AnalysisSummary": ...

    def has_model(self, method: str) -> bool: ...

    def is_due(self, method: str) -> bool: ...

    def refresh(self, method: str) -> None: ...


def keep_up(home: Home, library: Kept, *, learn: bool, every_mix: bool) -> Refreshed:
    """A mix that failed last time is tried again, even before it is due."""
    home.store()  # an empty home is refused before a lock is made in it
    with _held_if_free(home.path / "refresh.lock") as is_ours:
        if not is_ours:
            return Refreshed(notes=["Another refresh is running, so this one did nothing."])
        (home.path / _LAST_ROUND).touch()
        steps = [*_take_in(library), *(_learn(home, library) if learn else ())]
        mixes = refresh_saved(home, library, lambda it: every_mix or it.is_due or bool(it.error))
    return Refreshed(steps=steps + mixes.steps)


def seconds_since_round(home: Path) -> float:
    stamp = home / _LAST_ROUND
    return abs(time.time() - (stamp.stat().st_mtime if stamp.exists() else 0))


@contextmanager
def _held_if_free(path: Path) -> Iterator[bool]:
    try:
        held = FileLock(path).acquire(blocking=False)
    except Timeout:
        held = None
    with held or nullcontext():
        yield held is not None


def _take_in(library: Kept) -> Iterator[Step]:
    if library.music_folders():
        yield attempt("rescan", partial(_rescan, library))
    if library.connections():
        yield attempt("sync", partial(_sync, library))


def _learn(home: Home, library: Kept) -> Iterator[Step]:
    yield attempt("analyse", partial(_analyse, home, library))
    for method in list(filter(library.has_model, METHODS)) or ["default"]:
        yield attempt(f"{method} model", partial(_retrain, library, method))


def _rescan(library: Kept, step: Step) -> None:
    summary = library.rescan()
    step.result = _news(file.counts for file in summary.files)
    step.error = " ".join(f"{it.path}: {it.reason}" for it in summary.unread) or None


def _sync(library: Kept, step: Step) -> None:
    synced = library.sync().connections
    step.result = _news(it.counts for it in synced)
    step.error = " ".join(f"{it.name}: {it.error}" for it in synced if it.error) or None


def _analyse(home: Home, library: Kept, step: Step) -> None:
    with _held_if_free(home.path / "analysis.lock") as is_free:
        if not is_free:
            step.result = "left to the analysis that is running"
            return
    stop = threading.Event()
    timer = threading.Timer(ANALYSIS_SECONDS, stop.set)
    timer.start()
    try:
        summary = library.analyze(stop=stop)
    finally:
        timer.cancel()
    step.result = counted(summary.analyzed, "track") if summary.analyzed else "nothing new"
    if summary.left:
        step.notes = [f"{summary.left:,} are left for the next refresh, or for tunehelm analyze."]


def _retrain(library: Kept, method: str, step: Step) -> None:
    is_due = library.is_due(method)
    if is_due:
        library.refresh(method)
    step.result = "brought up to date" if is_due else "nothing new"


def _news(counts: Iterable[Mapping[str, Count]]) -> str:
    changed: Counter[str] = Counter()
    for of_one in counts:
        changed += {kind: count.added + count.updated for kind, count in of_one.items()}
    news = ", ".join(counted(count, kind.removesuffix("s")) for kind, count in changed.items())
    return f"{news} new or changed" if news else "nothing new"
