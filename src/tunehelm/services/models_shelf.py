"""Where one method's model is kept: a folder that never changes, behind an atomic pointer.

    models/<method>/current      the name of the folder in use
    models/<method>/<name>/      arrays, a manifest and checksums
    models/<method>/*.lock

A reader takes no lock. Whoever holds `changing()` may add a folder and remove the others.
"""

import os
import shutil
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import TypeVar

from tunehelm.atomic import replace_file
from tunehelm.engine import Engine
from tunehelm.locks import turn_at
from tunehelm.model.folder import read_about
from tunehelm.services.models_seal import is_intact, seal

T = TypeVar("T")

# What reading raises if a file is missing, cut short, or of another version's layout.
_UNREADABLE = (OSError, EOFError, ValueError, LookupError, TypeError, AttributeError)
# NumPy reads headers with `ast`, which fails in Python 3.11 if two threads use it at once.
_LOADING = threading.Lock()


@dataclass(frozen=True)
class Origin:
    """What a model was made from."""

    revision: str  # of the store, as the model now knows it
    trained_revision: str  # of the store, when the weights were fitted
    trained_at: float  # Unix seconds
    sizes: dict[str, int]  # of the library, as the model now knows it
    trained_sizes: dict[str, int]


@dataclass(frozen=True)
class Label:
    method: str
    seed: int
    origin: Origin


@dataclass(frozen=True)
class Model:
    name: str
    engine: Engine
    origin: Origin


@dataclass(frozen=True)
class Shelf:
    folder: Path

    def current_name(self) -> str | None:
        try:
            return (self.folder / "current").read_text(encoding="ascii", errors="replace")
        except FileNotFoundError:
            return None

    def load(self) -> Model | None:
        """The current model. None if it is missing or damaged."""
        return self._read(lambda name, label: self._mapped(name, label.origin))

    def label(self) -> Label | None:
        """What `load` would give, without mapping its arrays."""
        return self._read(lambda _, label: label)

    def _read(self, take: Callable[[str, Label], T]) -> T | None:
        tried = None
        # It may be replaced while it is being read.
        while (name := self.current_name()) and name != tried:
            with suppress(*_UNREADABLE):
                if is_intact(self.folder / name):
                    about = read_about(self.folder / name)
                    origin = Origin(**{field.name: about[field.name] for field in fields(Origin)})
                    return take(name, Label(about["method"], about["seed"], origin))
            tried = name
        return None

    def publish(self, engine: Engine, origin: Origin) -> Model:
        """Make this the current model. The caller holds `changing()`."""
        name = os.urandom(8).hex()
        self.folder.mkdir(parents=True, exist_ok=True)
        self._sweep()  # what a killed command left may be what fills the disk
        try:
            engine.save(self.folder / name, **asdict(origin))
            seal(self.folder / name)
            replace_file(self.folder / "current", name.encode())
        finally:
            self._sweep()
        # Mapped from disk, it shares its memory with every other process that serves it.
        return self._mapped(name, origin)

    def clear(self) -> None:
        """Leave no model. The caller holds `changing()`."""
        (self.folder / "current").unlink(missing_ok=True)
        self._sweep()

    def changing(self) -> AbstractContextManager[None]:
        """Held briefly, to replace the model."""
        return self._lock("changing", "updating")

    def training(self) -> AbstractContextManager[None]:
        """Held for a whole fit, and never waited for while there is a model to answer from."""
        return self._lock("training", "training")

    def _mapped(self, name: str, origin: Origin) -> Model:
        with _LOADING:
            return Model(name, Engine.load(self.folder / name), origin)

    def _lock(self, name: str, job: str) -> AbstractContextManager[None]:
        self.folder.mkdir(parents=True, exist_ok=True)
        return turn_at(self.folder / f"{name}.lock", f"{job} the {self.folder.name} model")

    def _sweep(self) -> None:
        """Remove replaced and half-written models."""
        current = self.current_name()
        for path in self.folder.iterdir():
            if path.is_dir() and path.name != current:
                # Open maps outlive their files on POSIX. Windows refuses, until a later sweep.
                shutil.rmtree(path, ignore_errors=True)
            elif path.suffix == ".part":
                path.unlink()
