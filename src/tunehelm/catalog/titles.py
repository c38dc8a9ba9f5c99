"""What a title says: the song, the version and the guests."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tunehelm.catalog.names import GUESTS, compact, fold, people

_SUFFIX_START = re.compile(r"[(\[【]|\s[-‐–—]\s")
_BARE_GUESTS = re.compile(r"(?:\s(?:feat\.?|featuring)|(?<!\d)\sft\.?)\s")
_GUEST_SUFFIX = re.compile(rf"\s*(?:{GUESTS}[\s.]|w/|with\s(?!(?:you|me|u|us|my|your|a)\b))")
_CREDIT_SUFFIX = re.compile(r"\s*(?:from\s+(?:the\s+)?[\"“']|prod(?:\.|uced by|by| )|theme from\s)")
# Most titles are bare words, and need none of the rules below.
_TELLING = re.compile(r"master|マスター|\b(?:feat|ft\b|part|pt|teil|no[ \d]|vol|act|chapter)")
_YEAR = r"(?:19|20)\d\d"
_REMASTER = (
    rf"(?:{_YEAR} )?(?:(?:\d+ bit|digital|digitally) )*(?:re ?master\w*|リマスター)"
    rf"(?: (?:in |version )?{_YEAR})?(?: version| edition)?"
)
_ANY_REMASTER = re.compile(rf"\b{_REMASTER}\b")
_BARE_REMASTER = re.compile(rf" {_REMASTER}$")
# Words about a release that leave the recording as it is.
_RELEASE_WORDS = re.compile(
    r"\b(?:(?:\d+\w* )?(?:anniversary|deluxe|expanded|special) edition"
    r"|(?:(?:original|album|lp|ep|single|main|studio|explicit|mono|stereo|deluxe|soundtrack) )+"
    r"(?:version|mix)|(?:from|music from) .*(?:soundtrack|motion picture|film|series).*"
    r"|bonus(?: track)?(?: version)?|explicit|deluxe|mono|stereo)\b"
    r"|^(?:original|single|album|main|dirty)$"
)
_VERSION_WORDS = re.compile(
    r"\b(?:re ?mix\w*|rmx|mix|mixed|edit|edited|edition|version|versione|ver|dub|karaoke|cover"
    r"|rework|bootleg|vip|acoustic|acustic[oa]|unplugged|instrumental|a ?cap+ella|demo|stripped"
    r"|extended|re ?recorded|sessions?|soundtrack|outtake|take \d+|sped up|slowed"
    r"|en vivo|ao vivo|en directo|ремикс|версия)\b"
    r"|^(?:live|recorded|radio|clean|vocal)$|\blive$"
    r"|^(?:live|recorded) (?:at|in|on|from|\d)"
    r"|ライブ|ライヴ|リミックス|现场|現場|라이브"
)
_PART = re.compile(
    r"\b(?:part|pt|parte|teil|no|vol|act|chapter) ?(\d+|(?<= )(?:[ivx]+|one|two|three))\b"
)
_NUMBERS = {"one": "1", "two": "2", "three": "3"} | {
    numeral: str(number)
    for number, numeral in enumerate(["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"], 1)
}
_ACCIDENTALS = re.compile(r"(?<=\b[a-g])[#♯♭]")
_NO_TITLE = re.compile(r"unknown(?:title|track)?|untitled|notitle|(?:audio)?track\d+")
_NO_ARTIST = {"unknown", "unknownartist", "noartist"}
_DASHES = "-–—? "


class Title(NamedTuple):
    name: str  # compact, up to the first bracket or dash
    subtitle: str = ""  # folded: what follows and names the piece, such as "part 2"
    version: str = ""  # folded: "live at the pier", "radio edit"; empty for a remaster
    release: str = ""  # such as "mono" or "single", which only choose between equals
    guests: frozenset[str] = frozenset()

    @property
    def song(self) -> str:
        return self.name + compact(self.subtitle, opening=False)

    @property
    def is_blank(self) -> bool:
        return not self.name.strip(_DASHES) or bool(_NO_TITLE.fullmatch(self.song))

    def song_by(self, artist: str) -> str | None:
        return (
            f"{people(artist)[0]}\n{self.song}" if is_artist(artist) and not self.is_blank else None
        )


def read_title(title: str) -> Title:
    if title.replace(" ", "").isalnum() and not _TELLING.search(words := fold(title)):
        return Title(compact(words))
    text = unicodedata.normalize("NFKC", title).casefold().strip()
    text = _ACCIDENTALS.sub(lambda sign: " flat " if sign[0] == "♭" else " sharp ", text)
    # A title may open with a bracket, and that one is never a suffix.
    name, *suffixes = _SUFFIX_START.split(text[1:])
    pieces = [piece for it in suffixes for piece in it.replace("]", ")").split(")", 1)]
    said: dict[str, list[str]] = {"subtitle": [], "version": [], "release": [], "guests": []}
    name, *credits = _BARE_GUESTS.split(text[:1] + name, maxsplit=1)
    for piece in [f"feat {credit}" for credit in credits] + pieces:
        for kind, words in _suffix_words(piece):
            said[kind].append(words)
    return Title(
        compact(_numbered(_BARE_REMASTER.sub("", fold(name)))),
        " ".join(said["subtitle"]),
        " ".join(said["version"]),
        " ".join(said["release"]),
        frozenset(said["guests"]),
    )


def song_key(title: str, artist: str) -> str | None:
    """What all versions of a song share, or None where the names say too little."""
    return read_title(title).song_by(artist)


@lru_cache(maxsize=2**16)
def is_artist(name: str) -> bool:
    return bool(name.strip(_DASHES)) and people(name)[0] not in _NO_ARTIST


@lru_cache(maxsize=2**12)
def _suffix_words(suffix: str) -> list[tuple[str, str]]:
    return [(kind, words) for kind, words in _read_suffix(suffix) if words]


def _read_suffix(suffix: str) -> Iterator[tuple[str, str]]:
    """Its words, each under the field of `Title` that it belongs to."""
    if not any(letter.isalnum() for letter in suffix):
        return
    if (opening := _GUEST_SUFFIX.match(suffix)) or _CREDIT_SUFFIX.match(suffix):
        last = _numbered(fold(suffix.rpartition(",")[2]))
        if "," in suffix and _PART.fullmatch(last):  # "feat. Zoë, Pt. 2"
            yield "subtitle", last
            suffix = suffix.rpartition(",")[0]
        if opening:
            yield from (("guests", name) for name in people(suffix[opening.end() :]))
        return
    suffix, *credits = _BARE_GUESTS.split(suffix, maxsplit=1)
    yield from (("guests", name) for credit in credits for name in people(credit))
    words = _ANY_REMASTER.sub("", unicodedata.normalize("NFC", fold(suffix))).strip()
    yield from (("release", found[0].split()[0]) for found in _RELEASE_WORDS.finditer(words))
    words = _numbered(" ".join(_RELEASE_WORDS.sub("", words).split()))
    if _VERSION_WORDS.search(words):
        yield from (("subtitle", part[0]) for part in _PART.finditer(words))
        yield "version", _PART.sub("", words).strip()
    else:
        yield "subtitle", unicodedata.normalize("NFD", words)


def _numbered(words: str) -> str:
    return _PART.sub(lambda part: f"part {_NUMBERS.get(part[1], part[1])}", words)
