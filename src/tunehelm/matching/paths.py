"""Paths as two machines, or two programs, may spell them."""

import re
import unicodedata
from itertools import takewhile
from typing import NamedTuple

# Folders and files that any album may have.
_COMMON = re.compile(
    r"[\W\d_]*(?:(?:cd|dis[ck]|side|(?:audio )?track|unknown(?: \w+)?|music|media|\w:)[\W\d_]*)?"
)
_ARTIST_AND_TITLE = re.compile(r"[^\W\d_].* - .*[^\W\d_]")
_EXTENSION = re.compile(r"\.\w{2,4}$")
# A file's name and its album's, or the like.
_TELLING_PARTS = 2


class FilePath(NamedTuple):
    text: str
    parts: tuple[str, ...]  # from the file's name upwards; lower case, NFC, with no extension
    start_ms: int | None  # None where the whole file is meant
    is_location: bool  # rather than where the file once was, or where a program believes it is

    @property
    def tail(self) -> str:
        """The shortest end that is unlikely to be another recording's, or else all of it."""
        telling = int(bool(_ARTIST_AND_TITLE.search(self.parts[0])))
        for count, part in enumerate(self.parts, 1):
            telling += not _COMMON.fullmatch(part)
            if telling >= _TELLING_PARTS:
                return "/".join(self.parts[:count])
        return "/".join(self.parts) + "/"


class Overlap(NamedTuple):
    """How alike two paths are. More is better."""

    whole: bool
    parts: int  # the telling ones that they share
    reaches_location: bool
    exact: bool
    same_format: bool


def read_path(text: str, start_ms: int | None = None, *, is_location: bool = False) -> FilePath:
    plain = unicodedata.normalize("NFC", _EXTENSION.sub("", text).casefold()).replace("\\", "/")
    parts = tuple(part for part in reversed(plain.split("/")) if part not in ("", "."))
    return FilePath(text, parts or ("",), start_ms, is_location)


def overlap(one: FilePath, other: FilePath) -> Overlap | None:
    spans_differ = None not in (one.start_ms, other.start_ms) and one.start_ms != other.start_ms
    if spans_differ or one.tail != other.tail:
        return None
    pairs = takewhile(lambda pair: pair[0] == pair[1], zip(one.parts, other.parts, strict=False))
    shared = max(1, sum(not _COMMON.fullmatch(part) for part, _ in pairs))
    same_format = one.text.rpartition(".")[2].lower() == other.text.rpartition(".")[2].lower()
    located = one.is_location or other.is_location
    return Overlap(one.parts == other.parts, shared, located, one.text == other.text, same_format)
