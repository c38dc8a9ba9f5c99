"""One walk over a folder, which sorts its files by kind."""

import os
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from tunehelm.progress import Progress, silent
from tunehelm.sources.folders.cues import Sheets
from tunehelm.sources.folders.ignoring import Ignores, is_system_folder
from tunehelm.sources.folders.kinds import Kind, kind_of

_FOLDERS_A_REPORT = 200


@dataclass
class Found:
    """Each file's path comes with a stamp, which changes whenever the file does."""

    root: Path  # absolute, with links resolved
    is_file: bool = False
    music: dict[str, str] = field(default_factory=dict)
    sheets: dict[str, str] = field(default_factory=dict)
    playlists: dict[str, str] = field(default_factory=dict)
    others: list[Path] = field(default_factory=list)
    # The paths that could not be looked at, by reason.
    faults: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    ignored: Counter[str] = field(default_factory=Counter)

    def add(self, path: str, kind: Kind, status: os.stat_result) -> None:
        # Taggers can keep both the size and the time of modification, but not the time of change.
        stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        if kind is Kind.MUSIC:
            self.music[path] = stamp
        elif kind is Kind.SHEET:
            self.sheets[path] = stamp
        elif kind is Kind.PLAYLIST:
            self.playlists[path] = stamp
        elif kind is Kind.OTHER:
            self.others.append(Path(path))


def walk(path: Path, progress: Progress = silent) -> Found:
    """What lies at `path`, which may be a folder, a file or nothing."""
    root = Path(os.path.realpath(path))
    if root.is_dir():
        return _Walk(root, progress).run()
    kind = kind_of(str(root)) if root.is_file() else Kind.OTHER
    if kind in (Kind.OTHER, Kind.COMPANION):
        return Found(root, is_file=root.exists(), others=[path])
    if kind is Kind.PLAYLIST:
        found = Found(root, is_file=True)
        found.add(str(root), kind, root.stat())
        return found
    return _with_its_sheets(root, kind)


def _with_its_sheets(file: Path, kind: Kind) -> Found:
    """A music file or a CUE sheet that was named alone. Each needs the other."""
    found, beside = Found(file, is_file=True), sorted(os.listdir(file.parent))  # noqa: PTH208
    sheets = [str(file.with_name(name)) for name in beside if name.lower().endswith(".cue")]
    files = filter(Path.is_file, map(file.with_name, beside if sheets else []))
    music = [path for path in map(str, files) if kind_of(path) is Kind.MUSIC]
    found.add(str(file), kind, file.stat())
    for sheet in filter(os.path.isfile, sheets):
        described = Sheets([sheet], music, defaultdict(list)).by_file
        if str(file) in described:
            found.add(sheet, Kind.SHEET, Path(sheet).stat())
        for path in described if sheet == str(file) else ():
            found.add(path, Kind.MUSIC, Path(path).stat())
    return found


class _Walk:
    def __init__(self, root: Path, progress: Progress) -> None:
        self._found = Found(root)
        self._progress = progress
        self._waiting = [(str(root), Ignores())]
        self._seen: set[str] = set()
        self._companions: list[Path] = []

    def run(self) -> Found:
        found, done = self._found, 0
        while self._waiting:
            folder, ignores = self._waiting.pop()
            try:
                self._list(folder, ignores)
            except OSError as error:
                if not done:
                    raise
                found.faults[f"folder not read: {error.strerror}"].append(folder)
            except ValueError:
                found.faults["folder not read: its .ndignore is malformed"].append(folder)
            if (done := done + 1) % _FOLDERS_A_REPORT == 0:
                self._progress(f"Listing {found.root.name}", done / (done + len(self._waiting)))
        if done >= _FOLDERS_A_REPORT:
            self._progress(f"Listing {found.root.name}", 1)
        found.others = sorted(found.others + ([] if found.music else self._companions))
        return found

    def _list(self, folder: str, above: Ignores) -> None:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
        ignores = above.within(folder, {entry.name for entry in entries})
        if ignores is None:
            self._found.ignored["folders"] += 1
            return
        folders = []
        for entry in entries:
            try:
                if self._is_wanted(entry, ignores):
                    if entry.is_dir():
                        folders.append((entry.path, ignores))
                    else:
                        self._add(entry)
            except OSError as error:
                self._found.faults[error.strerror or "not read"].append(entry.path)
        self._waiting += reversed(folders)

    def _is_wanted(self, entry: os.DirEntry[str], ignores: Ignores) -> bool:
        is_folder = entry.is_dir()
        # macOS keeps a file's attributes in a twin whose name starts with "._".
        if is_system_folder(entry.name) if is_folder else entry.name.startswith("._"):
            return False
        if ignores.cover(entry.path, is_folder=is_folder):
            self._found.ignored["folders" if is_folder else "files"] += 1
            return False
        if entry.is_symlink():
            entry.stat()  # a broken link is reported
            target, root = Path(entry.path).resolve(), self._found.root
            if target.is_relative_to(root) or root.is_relative_to(target):
                return False
        if is_folder:
            status = entry.stat()
            place = f"{status.st_dev} {status.st_ino}" if status.st_ino else entry.path
            is_new = place not in self._seen
            self._seen.add(place)
            return is_new
        return entry.is_file()

    def _add(self, entry: os.DirEntry[str]) -> None:
        kind = kind_of(entry.path)
        if kind is Kind.COMPANION:
            self._companions.append(Path(entry.path))
        else:
            self._found.add(entry.path, kind, entry.stat())
