"""The facade's part for music folders and playlist files."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from tunehelm.library.base import Base
from tunehelm.mixing.request import Mix

if TYPE_CHECKING:
    from tunehelm.services.importing import ImportSummary


class Folders(Base):
    def music_folders(self) -> list[Path]:
        """The folders that have been imported."""
        from tunehelm.services.playlist_writing import music_folders

        return music_folders(self._home)

    def rescan(self) -> "ImportSummary":
        """Import what has changed in every music folder."""
        from tunehelm.services.rescanning import rescan

        return rescan(self._home.store(), self._progress)

    def write_playlist(
        self,
        mix: Mix,
        path: str | PathLike[str],
        *,
        name: str | None = None,
        relative: bool = False,
        prefix: str | None = None,
    ) -> list[str]:
        """As `tunehelm.write_playlist`, but it knows the music folders.

        So `prefix` may be just the folder on the other device, and it says if files are missing.
        """
        from tunehelm.services.playlist_writing import write_mix

        return write_mix(self._home, mix, Path(path), name, relative, prefix)
