"""Whether two mentions are one recording, and how strongly."""

import re
from enum import IntEnum
from typing import NamedTuple

from rapidfuzz import fuzz

from tunehelm.matching.agreement import Agreement, artists_agree, everyone, is_live, names_agree
from tunehelm.matching.paths import Overlap, overlap
from tunehelm.matching.profiles import Profile, Rank

# Two rips or masters of one recording differ by their silences. Edits differ by more.
CLOSE_MS = 2_500
APART_MS = 10_000
APART_SHARE = 0.04
# A shorter length is a stub, a preview or the wrong unit, and tells nothing.
LEAST_TELLING_MS = 10_000
# RapidFuzz's likeness, out of 100, of two spellings of a title that has the same id.
_RESPELT = 90

_NUMBERS = re.compile(r"\d+")
_LATIN = re.compile("[a-z]")
_NO_OVERLAP = Overlap(False, 0, False, False, False)


class Basis(IntEnum):
    """Why a mention is taken to be a track. Higher is stronger."""

    SIMILAR_NAMES = 1  # they differ, but the length or the album agrees
    NAMES = 2
    PATH_END = 3
    CODE = 4
    SPOTIFY_ID = 5
    PATH = 6
    TRACK_ID = 7
    USER = 8


class Evidence(NamedTuple):
    """In order of weight, so that the best candidate is the largest."""

    basis: Basis
    path: Overlap
    names: Agreement
    same_album: bool
    same_setting: bool  # both from a concert, or neither
    same_release: bool
    same_guests: bool
    close_length: bool


def compare(one: Profile, other: Profile) -> Evidence | None:
    names = names_agree(one, other)
    overlaps = (overlap(mine, theirs) for mine in one.paths for theirs in other.paths)
    path = max(filter(None, overlaps), default=_NO_OVERLAP)
    if _are_copies(one, other) and not (path.parts and one.source != other.source):
        basis = Basis.NAMES if names == Agreement.YES and _surely_one(one, other) else None
    else:
        basis = _basis(one, other, names, path)
    if basis is None:
        return None
    return Evidence(
        basis,
        path if basis in (Basis.PATH, Basis.PATH_END) else _NO_OVERLAP,
        names,
        _same_album(one, other),
        is_live(one) == is_live(other),
        one.title.release == other.title.release,
        everyone(one) == everyone(other),
        _close_length(one, other),
    )


def lengths_differ(one: Profile, other: Profile) -> bool:
    shorter, longer = sorted([one.length_ms, other.length_ms])
    return shorter >= LEAST_TELLING_MS and longer - shorter > max(APART_MS, APART_SHARE * longer)


def scripts_differ(one: str, other: str) -> bool:
    """Whether one folded name may be the other's translation, and so cannot be compared."""
    return bool(_LATIN.search(one)) != bool(_LATIN.search(other))


def _basis(one: Profile, other: Profile, names: Agreement, path: Overlap) -> Basis | None:
    mine, theirs = one.mention.codes, other.mention.codes
    if path.whole:
        return Basis.PATH
    if mine.spotify and mine.spotify == theirs.spotify:
        return Basis.SPOTIFY_ID
    if lengths_differ(one, other):
        return None
    if _share_a_code(one, other) and (names or _code_is_credible(one, other)):
        return Basis.CODE
    if path.parts and (names or not (one.named and other.named) or _tail_holds(one, other, path)):
        return Basis.PATH_END
    if names == Agreement.YES:
        return Basis.NAMES
    return Basis.SIMILAR_NAMES if names and _confirmed(one, other) else None


def _are_copies(one: Profile, other: Profile) -> bool:
    """Whether the user holds both in one place, and so would see two tracks."""
    if one.mention.locations and other.mention.locations:
        return True
    return one.source == other.source and one.rank == other.rank == Rank.SERVED


def _surely_one(one: Profile, other: Profile) -> bool:
    """One track of one album in two formats. A best-of's copy is kept for its album's sake."""
    mine, theirs = one.mention, other.mention
    if not mine.length_ms or not theirs.length_ms or one.album != other.album:
        return False
    if abs(mine.length_ms - theirs.length_ms) > CLOSE_MS:
        return False
    if any(a and b and a != b for a, b in zip(mine.codes, theirs.codes, strict=True)):
        return False
    same_place = mine.place_on_album == theirs.place_on_album
    return _share_a_code(one, other) or bool(one.album and mine.place_on_album and same_place)


def _share_a_code(one: Profile, other: Profile) -> bool:
    return any(a and a == b for a, b in zip(one.mention.codes, other.mention.codes, strict=True))


def _code_is_credible(one: Profile, other: Profile) -> bool:
    """Whether an id holds although the names differ. Ids go stale, and get stamped on others."""
    if not one.song or not other.song:
        return True
    if _NUMBERS.findall(one.song) != _NUMBERS.findall(other.song):
        return False
    translated = one.named and other.named and scripts_differ(one.people[0], other.people[0])
    if scripts_differ(one.song, other.song):
        return translated or _close_length(one, other)
    if one.title.version != other.title.version and not _confirmed(one, other):
        return False
    same_artist = artists_agree(one, other) or not (one.people and other.people)
    if one.song == other.song:
        return bool(same_artist or translated or _confirmed(one, other))
    # "Part I" and "Part II" are alike too, but one is the other with more at its end.
    extended = one.song.startswith(other.song) or other.song.startswith(one.song)
    return bool(same_artist) and not extended and fuzz.ratio(one.song, other.song) >= _RESPELT


def _tail_holds(one: Profile, other: Profile, path: Overlap) -> bool:
    """Many artists have a "Greatest Hits/01 Intro", but a longer end outweighs stale tags."""
    return path.parts > 2 or bool(artists_agree(one, other))


def _same_album(one: Profile, other: Profile) -> bool:
    return bool(one.album) and one.album == other.album


def _close_length(one: Profile, other: Profile) -> bool:
    shorter, longer = sorted([one.length_ms, other.length_ms])
    return shorter >= LEAST_TELLING_MS and longer - shorter <= CLOSE_MS


def _confirmed(one: Profile, other: Profile) -> bool:
    """By the length, where both have one. An album may hold several versions of a song."""
    if min(one.length_ms, other.length_ms) >= LEAST_TELLING_MS:
        return _close_length(one, other)
    return _same_album(one, other) and (
        one.on_live_album or one.title.version == other.title.version
    )
