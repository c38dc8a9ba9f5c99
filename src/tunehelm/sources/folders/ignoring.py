"""What a scan passes over."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from pathspec import GitIgnoreSpec

from tunehelm.sources.text import read_lines

NOT_MUSIC = ".notmusic"
PATTERNS = ".ndignore"
# Hidden folders, though not ".38 Special" or "...And Justice for All", and what Synology, QNAP,
# Windows, macOS and Linux keep thumbnails, snapshots and deleted files in.
_SYSTEM_FOLDER = re.compile(
    r"\.[a-z_@].*|@eaDir|@Recycle|@Recently-Snapshot|#recycle|#snapshot|\$RECYCLE\.BIN|RECYCLER"
    r"|System Volume Information|Network Trash Folder|__MACOSX|lost\+found",
    re.IGNORECASE | re.DOTALL,
)


def is_system_folder(name: str) -> bool:
    return _SYSTEM_FOLDER.fullmatch(name) is not None


@dataclass(frozen=True)
class Ignores:
    """The .ndignore files above a place, innermost first, each with its folder."""

    specs: tuple[tuple[str, GitIgnoreSpec], ...] = ()

    def within(self, folder: str, names: set[str]) -> "Ignores | None":
        """The rules in a folder that holds these names, or None if all of it is ignored.

        As in Navidrome, a .ndignore is in the syntax of .gitignore, and a blank one ignores all.
        """
        if NOT_MUSIC in names:
            return None
        if PATTERNS not in names:
            return self
        lines = map(str.strip, read_lines(Path(folder, PATTERNS)))
        patterns = [line for line in lines if line and not line.startswith("#")]
        if not patterns:
            return None
        return Ignores(((folder.rstrip(os.sep), GitIgnoreSpec.from_lines(patterns)), *self.specs))

    def cover(self, path: str, *, is_folder: bool) -> bool:
        for folder, spec in self.specs:
            ignored = spec.check_file(path[len(folder) + 1 :] + "/" * is_folder).include
            if ignored is not None:
                return ignored
        return False
