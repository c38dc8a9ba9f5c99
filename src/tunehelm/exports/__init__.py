"""A mix as a file that a player, a spreadsheet or a program can read."""

import os
from os import PathLike
from pathlib import Path

from tunehelm.atomic import check_writable, replace_file
from tunehelm.errors import InputError, MissingDataError
from tunehelm.exports.m3u import as_m3u
from tunehelm.exports.spiff import as_jspf, as_xspf
from tunehelm.exports.tables import as_csv, as_json
from tunehelm.mixing.request import Mix

# Each takes a mix and its name.
FORMATS = {
    ".m3u8": as_m3u,
    ".m3u": as_m3u,
    ".xspf": as_xspf,
    ".jspf": as_jspf,
    ".csv": as_csv,
    ".json": as_json,
}
_WITHOUT_PATHS = "A .xspf, .jspf, .csv or .json file can hold tracks that have none."


def write_playlist(mix: Mix, path: str | PathLike[str], *, name: str | None = None) -> list[str]:
    """Write `mix` in the format of the path's extension. Returns notes on what was left out.

    The playlist is named after the file unless `name` is given.
    """
    path = Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib fails on ~old.csv)
    if not mix.tracks:
        raise InputError(" ".join([f"{path} was not written: there are no tracks.", *mix.notes]))
    pathless = sum(not track.path for track in mix.tracks)
    check_destination(path, has_paths=pathless < len(mix.tracks))
    replace_file(path, FORMATS[path.suffix.lower()](mix, name or path.stem))
    if pathless and lists_only_paths(path):
        return [
            f"{path.name} leaves out {pathless} of {len(mix.tracks)} tracks, for lack of a path. "
            f"{_WITHOUT_PATHS}"
        ]
    return []


def lists_only_paths(path: Path) -> bool:
    return FORMATS.get(path.suffix.lower()) is as_m3u


def check_destination(path: Path, *, has_paths: bool = True) -> None:
    """Raise `InputError` if a playlist could not be written there."""
    if path.suffix.lower() not in FORMATS:
        raise InputError(
            f"The name {path.name!r} does not tell the format. End it in one of: "
            f"{', '.join(FORMATS)}."
        )
    check_writable(path)
    if lists_only_paths(path) and not has_paths:
        raise MissingDataError(
            f"A {path.suffix} playlist lists files, and these tracks have no path. "
            f"{_WITHOUT_PATHS} Or import a table of tracks with a path column."
        )
