"""The folder that holds one library's store and models."""

import os
import shutil
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from os import PathLike
from pathlib import Path
from typing import Self, TypeVar

from tunehelm.errors import EmptyLibraryError, InputError
from tunehelm.paths import typed_path
from tunehelm.store.place import MARK_NAME, open_store, url_for
from tunehelm.store.store import FILE_NAME, Store

IMPORT_FIRST = "Add your music first, with tunehelm import PATH, or with connect and then sync."

T = TypeVar("T")


class Home:
    def __init__(self, path: Path) -> None:
        self.path = typed_path(path).absolute()
        self.models = self.path / "models"
        self.backups = self.path / "backups"
        self._store: Store | None = None
        self._url: str | None = None  # of a store in PostgreSQL
        if not self._nearest_existing().is_dir():
            raise InputError(f"The home {self.path} is a file, or inside one. Name a folder.")

    @classmethod
    def find(cls, path: str | PathLike[str] | None) -> Self:
        """The home at `path`, or else at TUNEHELM_HOME, or else in the user's data folder.

        Only a home that is found so heeds TUNEHELM_STORE_URL. A scratch one must not.
        """
        if not (path := path or os.environ.get("TUNEHELM_HOME")):
            from platformdirs import user_data_path

            path = user_data_path("tunehelm", appauthor=False)
        home = cls(Path(path))
        home._url = url_for(home.path)
        return home

    @property
    def has_store(self) -> bool:
        return bool(self._url) or (self.path / FILE_NAME).exists()

    def store(self, *, create: bool = False) -> Store:
        """The open store. Only an import creates one, so a mistyped home leaves nothing behind."""
        if not (self._store or create or self.has_store):
            raise EmptyLibraryError(f"The library in {self.path} is empty. {IMPORT_FIRST}")
        self._store = self._store or open_store(self.path, self._url)
        return self._store

    def change(self, write: Callable[[Store], T]) -> T:
        """Call `write` on the store. A new store appears only once that has succeeded.

        It is built aside and moved in, since removing a failed one could take another command's
        import with it. If another command makes the store first, `write` is called again on that.
        """
        self._sweep()
        # Where it cannot be written, opening it names the cause.
        if not self.has_store and os.access(self._nearest_existing(), os.W_OK):
            with self.draft() as folder:
                # An import deletes nothing, and checking each listen's keys doubles its cost.
                with closing(Store(folder / FILE_NAME, checks_keys=False)) as draft:
                    draft.prepare()
                    result = write(draft)
                if draft.move_to(self.path):
                    return result
        is_new = not self.path.exists()
        try:
            return write(self.store(create=True))
        except BaseException:
            if is_new and [path.name for path in self.path.glob("*")] == [MARK_NAME]:
                self.close()
                shutil.rmtree(self.path)  # made for a store in PostgreSQL, and holding nothing
            raise

    def draft(self) -> AbstractContextManager[Path]:
        """A folder on the home's disk, which does not make the home exist."""
        from tunehelm.drafts import draft_folder

        self._sweep()
        return draft_folder(self._nearest_existing())

    def _sweep(self) -> None:
        from tunehelm.drafts import sweep_drafts

        sweep_drafts(self.path)
        sweep_drafts(self.path.parent)  # of a command that was killed before the home existed

    def _nearest_existing(self) -> Path:
        return next(part for part in [self.path, *self.path.parents] if part.exists())

    def close(self) -> None:
        if self._store is not None:
            self._store.close()
            self._store = None
