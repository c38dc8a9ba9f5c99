"""What a file in a music folder is."""

import os
import re
from enum import Enum, auto
from pathlib import PurePath

from tunehelm.sources.personal import is_personal
from tunehelm.sources.playlists.formats import PARSERS, suffix_by_content


class Kind(Enum):
    MUSIC = auto()
    SHEET = auto()
    PLAYLIST = auto()
    COMPANION = auto()  # what comes with an album, and is not worth a word in a summary
    OTHER = auto()


_SUFFIXES = {
    Kind.MUSIC: "mp3 mp2 flac ogg oga opus spx m4a m4b mp4 aac alac wav aif aiff aifc "
    "wma ape wv mpc tta tak dsf dff mka webm",
    Kind.SHEET: "cue",
    Kind.PLAYLIST: " ".join(PARSERS).replace(".", ""),
    Kind.COMPANION: "jpg jpeg png gif webp bmp tif tiff pdf lrc nfo sfv md5 ffp accurip ini url "
    "part tmp crdownload bak ogv",
}
_BY_SUFFIX = {f".{word}": kind for kind, words in _SUFFIXES.items() for word in words.split()}
_MUSIC_START = re.compile(
    rb"ID3[\x02-\x04]\0|fLaC|OggS\0|RIFF....WAVE|FORM....AIF[FC]|....ftypM4A", re.DOTALL
)
HEAD_BYTES = 512


def suffix_of(path: str) -> str:
    return os.path.splitext(path)[1].lower()  # noqa: PTH122 (a Path costs more than the stat)


def kind_of(path: str) -> Kind:
    """By its suffix or, where that says nothing, by how it begins."""
    if kind := _BY_SUFFIX.get(suffix_of(path)):
        return kind
    if is_personal(PurePath(path)):
        return Kind.OTHER
    try:
        with open(path, "rb") as file:  # noqa: PTH123
            head = file.read(HEAD_BYTES)
    except OSError:
        return Kind.OTHER
    if _MUSIC_START.match(head):
        return Kind.MUSIC
    return Kind.PLAYLIST if suffix_by_content(head) else Kind.OTHER
