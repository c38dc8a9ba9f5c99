"""Stops a job in a child process at a chosen moment, and checks the home that it leaves.

The children are forked from a process that has done the imports, so a stop lands in real work.
"""

import multiprocessing
import os
import resource
import shutil
import signal
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from typing import NamedTuple

from stores import view

from tunehelm import Library
from tunehelm.catalog.batch import LIVE
from tunehelm.store import Store
from tunehelm.store.copying import find_damage

_PROCESSES = multiprocessing.get_context("forkserver")
_SERVICES = ("importing", "analysis", "syncing", "radio", "restoring")
_PROCESSES.set_forkserver_preload(
    [
        *(f"tunehelm.services.{name}" for name in _SERVICES),
        *("tunehelm.cli.app", "tunehelm.players.subsonic", "tunehelm.methods.default"),
        *("scipy.sparse", "av", "pandas", "pytest"),
    ]
)
_LISTENS = """
    SELECT sources.name, listeners.name, track_id, time FROM listens
    JOIN sources ON sources.id = source_id JOIN listeners ON listeners.id = listener_id
    JOIN identities USING (mention_id)
"""


class Ended(NamedTuple):
    status: int  # the exit status, or minus the signal
    output: str
    seconds: float


class Trials:
    """Runs one job again and again, each time on a fresh copy of its home in `folder`."""

    def __init__(self, job, folder, scratch):
        self.job, self.folder, self.home = job, folder, folder / "home"
        self._output, self._temporary = scratch / "output.txt", scratch / "temporary"
        self._temporary.mkdir(parents=True)
        self.reset()
        self._before = listens_in(self.home)
        whole = self.run()
        assert whole.status == 0, whole.output
        self.seconds, self._finished = whole.seconds, _content(self.home)

    def reset(self):
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        if self.job.start:
            shutil.copytree(self.job.start, self.home)

    def run(self, stop=None, after=0.0, largest_file=None):
        """stop: a signal, sent `after` seconds. largest_file: bytes, past which a write fails."""
        started, starting = _PROCESSES.Pipe()
        places = self.home, self._output, self._temporary
        child = _PROCESSES.Process(
            target=_child, args=(self.job.run, *places, largest_file, starting)
        )
        child.start()
        starting.close()
        started.recv()
        since = time.monotonic()
        if stop:
            child.join(after)
            if child.is_alive():
                with suppress(ProcessLookupError):
                    os.kill(child.pid, stop)
        child.join()
        return Ended(child.exitcode, self._output.read_text(), time.monotonic() - since)

    def check(self, ended):
        """The home is sound, has lost nothing and serves. A second run then finishes the job."""
        is_command = "Traceback" not in ended.output or "_listen" in ended.output
        assert is_command, ended.output
        if self.job.start or (self.home / "store.sqlite").exists():
            assert find_damage(self.home / "store.sqlite") is None
            self._check_nothing_lost(ended)
            with Library.open(self.home) as library:
                assert len(library.mix(length=2, method="markov").tracks) == 2
        if ended.status == 0:
            assert _content(self.home) == self._finished, "it claimed success"
        again = self.run()
        assert again.status == 0, again.output
        assert _content(self.home) == self._finished
        assert self._strays() == []

    def _check_nothing_lost(self, ended):
        kept = listens_in(self.home)
        assert self._before <= kept
        lines = ended.output.split("\n")[:-1]
        acknowledged = Counter(it.split()[1] for it in lines if it.startswith("heard "))
        assert acknowledged <= Counter(track for source, _, track, _ in kept if source == LIVE)

    def _strays(self):
        drafts = [*self.folder.rglob(".tunehelm-*"), *self._temporary.iterdir()]
        # An empty one, from the instant before its lock, is swept only a minute later.
        drafts = [it for it in drafts if it.is_file() or (it / "work").exists()]
        shelves = [list(shelf.glob("*/")) for shelf in self.home.glob("models/*/")]
        return drafts + [model for models in shelves for model in models[1:]]


def listens_in(home):
    if not home.exists():
        return set()
    with closing(Store.open(home)) as store:
        return set(store.fetch(_LISTENS))


def _content(home):
    """What any finished run gives. A radio's tracks and times vary, so they are only counted."""
    with Library.open(home) as library, closing(Store.open(home)) as store:
        status, held = library.status(), view(store.dataset()[0])
    return {
        "counts": status.model_dump(exclude={"home", "models", "notes"}),
        "models": {(it.method, it.seed) for it in status.models} - {("markov", 0)},
        "listens": {listen for listen in listens_in(home) if listen[0] != LIVE},
        **{part: held[part] for part in ("tracks", "playlists", "plays")},
    }


def _child(job, home, output, temporary, largest_file, starting):
    with output.open("w") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    tempfile.tempdir = str(temporary)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    if largest_file:
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
    starting.send(True)
    job(home)
