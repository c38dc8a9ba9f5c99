"""A music file's cover art."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tinytag import TinyTag, TinyTagException

from tunehelm.sources.folders.path_names import DISC_FOLDER

MAX_COVER_BYTES = 20 * 2**20
# The best first.
_NAMES = ("cover", "folder", "front", "album")
_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif")
# A tag may claim any type, and SVG can hold a script, so the bytes decide.
_STARTS = {
    "image/jpeg": re.compile(rb"\xff\xd8\xff"),
    "image/png": re.compile(rb"\x89PNG"),
    "image/gif": re.compile(rb"GIF8"),
    "image/webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
}


class Cover(NamedTuple):
    data: bytes
    media_type: str


def cover_of(path: str) -> Cover | None:
    """The picture in the file, or else the cover.jpg or the like beside it."""
    for data in _pictures(Path(path)):
        for media_type, start in _STARTS.items():
            if start.match(data):
                return Cover(data, media_type)
    return None


def _pictures(path: Path) -> Iterator[bytes]:
    with suppress(OSError, TinyTagException), path.open("rb") as file:
        if image := TinyTag.get(file_obj=file, duration=False, image=True).images.any:
            yield image.data
    for folder in path.parents[: 2 if DISC_FOLDER.fullmatch(path.parent.name) else 1]:
        with suppress(OSError):
            pictures = sorted(it for it in folder.iterdir() if it.suffix.lower() in _SUFFIXES)
            named = [it for name in _NAMES for it in pictures if name in it.stem.lower()]
            named.sort(key=lambda it: it.stem.lower() not in _NAMES)
            for picture in named or (pictures if len(pictures) == 1 else []):
                if picture.is_file() and picture.stat().st_size <= MAX_COVER_BYTES:
                    yield picture.read_bytes()
