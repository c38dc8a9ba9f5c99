"""A mix's paths as another folder or another device sees them."""

import os
import re
from collections.abc import Callable
from pathlib import Path, PurePath
from urllib.parse import quote

from tunehelm.errors import InputError
from tunehelm.exports.text import URL
from tunehelm.mixing.request import Mix
from tunehelm.paths import typed_path

_WINDOWS = re.compile(r"[A-Za-z]:$|.*\\")


def relative_to(mix: Mix, folder: Path) -> Mix:
    # The system follows ".." from where a link leads, not from where it lies.
    start = folder.resolve()

    def relative(path: str) -> str:
        place = PurePath(path)
        return (
            PurePath(os.path.relpath(path, start)).as_posix()
            if place.anchor == start.anchor
            else path
        )

    return _with_paths(mix, relative)


def with_prefix(mix: Mix, prefix: str) -> tuple[Mix, list[str]]:
    """`prefix` is "FROM=TO". Returns the mix, and a note if some of its files are not in FROM."""
    old, sign, new = prefix.partition("=")
    if not (old and sign):
        raise InputError(f"A path prefix is FROM=TO, such as /music=/sdcard/Music, not {prefix!r}.")
    given = typed_path(old)
    folders = [given, given.resolve()]
    paths = [track.path for track in mix.tracks if track.path]
    moved = {
        path: _joined(new, PurePath(path).relative_to(folder))
        for path in paths
        for folder in folders
        if PurePath(path).is_relative_to(folder)
    }
    outside = [path for path in paths if path not in moved]
    if outside and not moved:
        raise InputError(
            f"None of these files is in {old}: the first is {outside[0]}. Give the path prefix "
            "as FROM=TO, where FROM is how their paths begin."
        )
    note = f"Files that are not in {old}, and so keep their paths: {len(outside)}."
    return _with_paths(mix, lambda path: moved.get(path, path)), [note] if outside else []


def _joined(prefix: str, rest: PurePath) -> str:
    if URL.match(prefix):
        return f"{prefix.removesuffix('/')}/{quote(rest.as_posix(), errors='surrogateescape')}"
    slash = "\\" if _WINDOWS.match(prefix) else "/"
    return slash.join([prefix.rstrip("/\\"), *rest.parts] if prefix else rest.parts)


def _with_paths(mix: Mix, change: Callable[[str], str]) -> Mix:
    tracks = [it.model_copy(update={"path": it.path and change(it.path)}) for it in mix.tracks]
    return mix.model_copy(update={"tracks": tracks})
