"""From a playlist's entry to the file that it means."""

import os
import posixpath
import re
import unicodedata
from contextlib import suppress
from pathlib import Path

from tunehelm.sources.file_urls import path_of_url
from tunehelm.sources.folders.path_names import readable

_DRIVE = re.compile(r"[A-Za-z]:/")


def comparable(name: str) -> str:
    """Equal for names that Windows or macOS would take for one."""
    return unicodedata.normalize("NFC", readable(name)).casefold()


class Locator:
    """It lists a folder at most once, and only where a name is not found as it is written."""

    def __init__(self) -> None:
        self._listings: dict[str, dict[str, str]] = {}

    def locate(self, location: str, folder: Path) -> tuple[str, bool]:
        """The path that `location` means in a playlist in `folder`, and whether a file is there."""
        location = path_of_url(location) or location
        spellings = dict.fromkeys([location, location.replace("\\", "/")])
        paths = [_absolute(spelling, folder) for spelling in spellings]
        for path in paths:
            if (found := self._on_disk(path)) and os.path.isfile(found):  # noqa: PTH113
                return found, True
        return readable(paths[-1]), False

    def _on_disk(self, path: str) -> str | None:
        if os.path.exists(path):  # noqa: PTH110 (pathlib raises on a name that is too long)
            return path
        parent, name = posixpath.split(path)
        if not (parent and name) or (folder := self._on_disk(parent)) is None:
            return None
        if folder not in self._listings:
            self._listings[folder] = {}
            with suppress(OSError):
                names = sorted(it.name for it in Path(folder).iterdir())
                self._listings[folder] = {comparable(it): it for it in names}
        spelt = self._listings[folder].get(comparable(name))
        return spelt and posixpath.join(folder, spelt)


def _absolute(path: str, folder: Path) -> str:
    if path.startswith("~/"):
        path = Path.home().as_posix() + path[1:]
    if not _DRIVE.match(path):
        path = posixpath.join(folder.as_posix(), path)
    return posixpath.normpath(path)
