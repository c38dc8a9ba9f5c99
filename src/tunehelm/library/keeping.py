"""Data out and back."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from tunehelm.library.base import Base

if TYPE_CHECKING:
    from tunehelm.services.backup import Backup
    from tunehelm.services.exporting import Exported
    from tunehelm.services.restoring import Restored


class Keeping(Base):
    def backup(self, path: str | PathLike[str] = ".") -> "Backup":
        """Write the store and the models to one file, which holds no password.

        In a folder, the file is named after the time. Others may use the home meanwhile.
        """
        from tunehelm.services.backup import back_up

        return back_up(self._home, Path(path), self._progress)

    def restore(self, path: str | PathLike[str]) -> "Restored":
        """Replace the home's content with a backup's. What it held is backed up first."""
        from tunehelm.services.restoring import restore

        return restore(self._home, Path(path), self._progress)

    def export(self, folder: str | PathLike[str]) -> "Exported":
        """Write tracks, listens, counts, ratings and playlists as CSV that `import_path` reads."""
        from tunehelm.services.exporting import export

        return export(self._home.store(), Path(folder), self._progress)
