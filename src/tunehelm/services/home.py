"""The folder that holds one library's store and models."""

import os
from os import PathLike
from pathlib import Path
from typing import Self

from tunehelm.errors import EmptyLibraryError, InputError
from tunehelm.store.store import FILE_NAME, Store

IMPORT_FIRST = "Import your tracks and playlists first: tunehelm import PATH..."


class Home:
    def __init__(self, path: Path) -> None:
        # pathlib's expanduser fails on a name such as ~old.
        self.path = Path(os.path.expanduser(path)).absolute()  # noqa: PTH111
        self.models = self.path / "models"
        self._store: Store | None = None
        if not next(part for part in [self.path, *self.path.parents] if part.exists()).is_dir():
            raise InputError(f"The home {self.path} is a file, or inside one. Name a folder.")

    @classmethod
    def find(cls, path: str | PathLike[str] | None) -> Self:
        """The home at `path`, or else at TUNEHELM_HOME, or else in the user's data folder."""
        if path := path or os.environ.get("TUNEHELM_HOME"):
            return cls(Path(path))
        from platformdirs import user_data_path

        return cls(user_data_path("tunehelm", appauthor=False))

    @property
    def has_store(self) -> bool:
        return (self.path / FILE_NAME).exists()

    def store(self, *, create: bool = False) -> Store:
        """The open store. Only an import creates one, so a mistyped home leaves nothing behind."""
        if not (create or self.has_store):
            raise EmptyLibraryError(f"The library in {self.path} is empty. {IMPORT_FIRST}")
        self._store = self._store or Store.open(self.path)
        return self._store

    def close(self) -> None:
        if self._store is not None:
            self._store.close()
            self._store = None
