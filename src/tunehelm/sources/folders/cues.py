"""CUE sheets, which say where the tracks of an album lie within one file."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

from tunehelm.sources.text import UnreadableError, decode

_FRAMES_A_SECOND = 75
_MAX_BYTES = 2**20  # a sheet has at most 99 tracks
# Rippers write in the system's code page, and Russian and Japanese rips are common.
_OTHER_SCRIPTS = ["cp1251", "cp932", "gb18030"]
# Whole words outside ASCII. Without any, a sheet's few accents would be taken for Cyrillic.
_OTHER_SCRIPT = re.compile(rb"(?:[\x80-\xff].){3}|[\x80-\xff]{3}")
_LINE = re.compile(
    r"^[ \t]*+(?:REM[ \t]++)?(\w++)[ \t]++(.{0,1100}\S)", re.MULTILINE | re.IGNORECASE
)
_START = re.compile(r"0?1\s+(\d{1,4}):(\d\d?):(\d\d?)")
_FILE = re.compile(r'"(.*)"|(.*?)(?:\s+\w+)?$')
_OF_ALBUM = {
    "TITLE": "album",
    "PERFORMER": "albumartist",
    "DATE": "year",
    "GENRE": "genre",
    "DISCNUMBER": "disc",
}
_OF_TRACK = {"TITLE": "title", "PERFORMER": "artist", "ISRC": "isrc", "GENRE": "genre"}


@dataclass
class Cue:
    """One track of a sheet."""

    tags: dict[str, list[str]] = field(default_factory=dict)
    file: str = ""
    start_ms: int | None = None


def parse_sheet(text: str) -> list[Cue]:
    """The audio tracks that have a start. A pregap stays with the track before it."""
    album: dict[str, list[str]] = {}
    cues: list[Cue] = []
    file, is_audio = "", False
    for word, value in _LINE.findall(text.replace("\r", "\n")):
        command, unquoted = word.upper(), value.removeprefix('"').removesuffix('"')
        if command == "FILE" and (name := _FILE.match(value)):
            file = name[1] or name[2] or ""
        elif command == "TRACK":
            is_audio = value.upper().endswith("AUDIO")
            cues.append(Cue(album | {"track": value.split()[:1]}))
        elif not cues and command in _OF_ALBUM:
            album[_OF_ALBUM[command]] = [unquoted]
        elif cues and command in _OF_TRACK:
            cues[-1].tags[_OF_TRACK[command]] = [unquoted]
        elif command == "INDEX" and is_audio and (start := _START.match(value)):
            minutes, seconds, frames = map(int, start.groups())
            cues[-1].file = file
            cues[-1].start_ms = round(1000 * (60 * minutes + seconds + frames / _FRAMES_A_SECOND))
    return [cue for cue in cues if cue.start_ms is not None]


class Sheets:
    """What the sheets in one folder say of its music files."""

    def __init__(
        self, sheets: Iterable[str], music: Sequence[str], faults: defaultdict[str, list[str]]
    ) -> None:
        self.by_file: dict[str, list[Cue]] = {}
        for sheet in sheets:
            try:
                cues = parse_sheet(_text_of(Path(sheet)))
            except (OSError, UnreadableError) as error:
                cause = error.strerror if isinstance(error, OSError) else "it is not text"
                faults[f"CUE sheet not read: {cause}"].append(sheet)
                continue
            if not self._assign(cues, Path(sheet), music):
                reason = "names no file beside it" if cues else "has no tracks"
                faults[f"CUE sheet {reason}"].append(sheet)

    def _assign(self, cues: list[Cue], sheet: Path, music: Sequence[str]) -> bool:
        names = list(dict.fromkeys(cue.file for cue in cues))
        assigned = False
        for name in names:
            for file in _files_named(name, sheet if len(names) == 1 else None, music):
                self.by_file.setdefault(file, [cue for cue in cues if cue.file == name])
                assigned = True
        return assigned


def _text_of(sheet: Path) -> str:
    with sheet.open("rb") as file:
        content = file.read(_MAX_BYTES)
    return decode(content, _OTHER_SCRIPTS if _OTHER_SCRIPT.search(content) else ())


def _files_named(name: str, sole_sheet: Path | None, music: Sequence[str]) -> list[str]:
    """A rip is often compressed or renamed after its sheet was written."""
    stems = [PureWindowsPath(name).stem]
    if sole_sheet:
        stems += [sole_sheet.stem, Path(sole_sheet.stem).stem]  # as in Album.flac.cue
    for stem in map(_comparable, stems):
        if files := [path for path in music if _comparable(Path(path).stem) == stem]:
            return files
    return list(music) if sole_sheet and len(music) == 1 else []


def _comparable(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
