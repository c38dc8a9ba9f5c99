"""Reading many music files at once."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import NamedTuple

from tunehelm.catalog.mentions import Location, Mention
from tunehelm.errors import InputError
from tunehelm.progress import Progress
from tunehelm.sources.folders.cues import Cue, Sheets, parse_sheet
from tunehelm.sources.folders.fingerprints import digest
from tunehelm.sources.folders.path_names import tags_from_path
from tunehelm.sources.folders.probing import Probe, Tags, probe
from tunehelm.sources.folders.tags import mention_of
from tunehelm.sources.folders.walking import Found

# Reading tags is mostly waiting for a disk or a network, so threads serve.
_THREADS = 4
_FILES_A_TASK = 50
# Artist/Album/Disc: a folder further up does not name a track.
_NAMING_FOLDERS = 3
# In a file that holds a whole album, these tags are not true of any one track.
_OF_WHOLE_FILE = ("title", "track", "isrc", "ufid", "musicbrainz_trackid", "musicbrainz track id")


@dataclass(frozen=True)
class Read:
    """A track as its file describes it. The mention has no id yet."""

    mention: Mention
    fingerprint: str

    @property
    def path(self) -> str:
        return self.mention.locations[0].path


class _Outcome(NamedTuple):
    tracks: list[Read]
    fault: str


class MusicFiles:
    """The music that a walk found. `library` is the folder within which paths name tracks."""

    def __init__(self, found: Found, library: Path) -> None:
        self._found = found
        self._depth = str(library).rstrip(os.sep).count(os.sep) + 1
        self._sheets = _by_folder(found.sheets)
        self.stamps = {path: self._stamp(path, stamp) for path, stamp in found.music.items()}

    def read(self, paths: Sequence[str], progress: Progress) -> list[Read]:
        """The tracks in these files. Those that cannot be read join the walk's faults."""
        cues, stage = self._cues(paths), f"Reading {self._found.root.name}"
        tasks = [paths[at : at + _FILES_A_TASK] for at in range(0, len(paths), _FILES_A_TASK)]
        tracks: list[Read] = []
        pool = ThreadPoolExecutor(_THREADS)
        try:
            results = pool.map(lambda task: [self._read(it, cues.get(it)) for it in task], tasks)
            for done, (task, outcomes) in enumerate(zip(tasks, results, strict=True), 1):
                for path, outcome in zip(task, outcomes, strict=True):
                    tracks += outcome.tracks
                    if outcome.fault:
                        self._found.faults[outcome.fault].append(path)
                progress(stage, done / len(tasks))
        finally:
            pool.shutdown(cancel_futures=True)  # so that Ctrl-C need not wait for the rest
        return tracks

    def _stamp(self, path: str, own: str) -> str:
        """It covers all that a reading depends on: the file, its sheets and its naming folders."""
        sheets = self._sheets.get(path.rpartition(os.sep)[0])
        of_sheets = digest(*map(self._found.sheets.get, sheets)) if sheets else ""
        return f"{own} {self._naming_folders(path)} {of_sheets}"

    def _naming_folders(self, path: str) -> int:
        return min(max(path.count(os.sep) - self._depth, 0), _NAMING_FOLDERS)

    def _cues(self, paths: Sequence[str]) -> dict[str, list[Cue]]:
        music, changed = _by_folder(self._found.music), _by_folder(paths)
        cues: dict[str, list[Cue]] = {}
        for folder, sheets in self._sheets.items():
            if folder in changed or folder not in music:
                cues |= Sheets(sheets, music.get(folder, []), self._found.faults).by_file
        return cues

    def _read(self, path: str, cues: list[Cue] | None) -> _Outcome:
        try:
            file = probe(path)
        except InputError as error:
            return _Outcome([], str(error))
        cues = cues or parse_sheet("\n".join(file.tags.get("cuesheet", ())))
        parts = list(_parts(path, file, cues)) or [(Location(path), file.tags)]
        fault = "CUE tracks that start after its end" if len(parts) < len(cues) else ""
        return _Outcome([self._track(file, location, tags) for location, tags in parts], fault)

    def _track(self, file: Probe, at: Location, tags: Tags) -> Read:
        mention = mention_of(tags)
        if not (mention.title and mention.artists):
            place = PurePath(at.path)
            folders = place.parts[-1 - self._naming_folders(at.path) : -1]
            mention = _filled_from_path(mention, mention_of(tags_from_path(folders, place.stem)))
        columns = dict(mention.columns)
        if end_ms := at.end_ms or file.duration_ms:
            columns["duration_ms"] = float(end_ms - at.start_ms)
        is_whole = at == Location(at.path)
        return Read(
            replace(mention, locations=(at,), available=True, columns=columns),
            file.fingerprint if is_whole else digest(file.fingerprint, at.start_ms, at.end_ms),
        )


def _filled_from_path(tagged: Mention, guessed: Mention) -> Mention:
    return replace(
        tagged,
        title=tagged.title or guessed.title,
        artists=tagged.artists or guessed.artists,
        album=tagged.album or guessed.album,
        columns={**guessed.columns, **tagged.columns},
    )


def _parts(path: str, file: Probe, cues: list[Cue]) -> Iterator[tuple[Location, Tags]]:
    """Each track that the cues place within the file."""
    if len(cues) == 1:  # a sheet for an album that is already split: the file's tags are better
        yield Location(path), {**cues[0].tags, **file.tags}
        return
    by_start = {cue.start_ms or 0: cue for cue in cues}
    starts = sorted(at for at in by_start if file.duration_ms is None or at < file.duration_ms)
    if len(starts) < 2:  # the sheet is for some longer file
        return
    shared = {name: values for name, values in file.tags.items() if name not in _OF_WHOLE_FILE}
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        tags = by_start[start].tags
        untitled = {"title": [f"Track {tags['track'][0]}"]}
        performer = {"artist": tags["albumartist"]} if "albumartist" in tags else {}
        yield Location(path, start, end), {**shared, **untitled, **performer, **tags}


def _by_folder(paths: Iterable[str]) -> dict[str, list[str]]:
    folders = defaultdict(list)
    for path in paths:
        folders[path.rpartition(os.sep)[0]].append(path)
    return dict(folders)
