"""Whether two mentions are one recording, and how strongly."""

import re
from enum import IntEnum
from typing import NamedTuple

from rapidfuzz import fuzz

from tunehelm.matching.paths import Overlap, overlap
from tunehelm.matching.profiles import Profile, Rank

# Two rips or masters of one recording differ by their silences. Edits differ by more.
CLOSE_MS = 2_500
APART_MS = 10_000
APART_SHARE = 0.04
# A shorter length is a stub, a preview or the wrong unit, and tells nothing.
LEAST_TELLING_MS = 10_000
# RapidFuzz's likeness, out of 100, of two spellings of a title that has the same id.
_RESPELT = 85

_COMMON_TITLES = {"intro", "outro", "interlude", "skit", "prelude", "introduction", "reprise"}
_OTHER_PIECE = re.compile(r"\d|\b(?:[ivx]+$|part|reprise|interlude|intro|outro|skit|prelude)")
_LIVE = re.compile(r"\b(?:live|vivo|directo|unplugged)\b|ライブ|ライヴ|现场|現場|라이브")
_CUTS = frozenset(["radio", "single", "edit", "edited", "short", "clean", "original", "album"])
_REWORKINGS = frozenset(["remix", "demo", "acoustic", "instrumental", "karaoke", "edit"])
_FILLERS = frozenset(["version", "ver", "mix", "remix", "rmx", "the", "and", "at", "in", "from"])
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


class Agreement(IntEnum):
    NO = 0
    IF_CONFIRMED = 1  # by the length or the album
    YES = 2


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
    names = _names_agree(one, other)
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
        _is_live(one) == _is_live(other),
        one.title.release == other.title.release,
        _everyone(one) == _everyone(other),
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
    if scripts_differ(one.song, other.song):
        return _close_length(one, other)
    if one.title.version != other.title.version and not _confirmed(one, other):
        return False
    same_artist = _artists_agree(one, other) or not (one.people and other.people)
    if one.song == other.song:
        return bool(
            same_artist or _confirmed(one, other) or scripts_differ(one.people[0], other.people[0])
        )
    # "Part I" and "Part II" are alike too, but one is the other with more at its end.
    extended = one.song.startswith(other.song) or other.song.startswith(one.song)
    return bool(same_artist) and not extended and fuzz.ratio(one.song, other.song) >= _RESPELT


def _tail_holds(one: Profile, other: Profile, path: Overlap) -> bool:
    """Many artists have a "Greatest Hits/01 Intro", but a longer end outweighs stale tags."""
    return path.parts > 2 or bool(_artists_agree(one, other))


def _names_agree(one: Profile, other: Profile) -> Agreement:
    if not one.named or not other.named:
        return Agreement.NO
    return _titles_agree(one, other) and min(_titles_agree(one, other), _artists_agree(one, other))


def _titles_agree(one: Profile, other: Profile) -> Agreement:
    if _other_albums(one, other) and (one.song in _COMMON_TITLES or one.title.is_blank):
        return Agreement.NO
    if one.song == other.song:
        return _versions_agree(one, other)
    if one.wording == other.wording:
        return Agreement.YES
    shorter, longer = sorted([one.title.subtitle, other.title.subtitle], key=len)
    if one.title.name != other.title.name or shorter or _OTHER_PIECE.search(longer):
        return Agreement.NO
    return min(Agreement.IF_CONFIRMED, _versions_agree(one, other))


def _versions_agree(one: Profile, other: Profile) -> Agreement:
    mine, theirs = _version_words(one), _version_words(other)
    if mine == theirs or one.wording == other.wording:
        # Two albums, of which one is a concert, hold two performances.
        if not mine and _other_albums(one, other) and (one.on_live_album or other.on_live_album):
            return Agreement.IF_CONFIRMED if _is_live(one) == _is_live(other) else Agreement.NO
        return Agreement.YES
    if _is_live(one) and _is_live(other):
        # One may name the place and the other not.
        vaguer = (mine <= theirs or theirs <= mine) and _REWORKINGS.isdisjoint(mine ^ theirs)
        return Agreement.IF_CONFIRMED if vaguer else Agreement.NO
    return Agreement.IF_CONFIRMED if mine ^ theirs <= _CUTS else Agreement.NO


def _version_words(profile: Profile) -> frozenset[str]:
    words = frozenset(profile.title.version.split())
    telling = words - _FILLERS
    remixed = not words.isdisjoint(["remix", "rmx"])
    # A "Club Mix" is a "Club Remix", but a "Radio Mix" is only cut.
    remixed |= "mix" in words and not telling <= _CUTS
    return telling | {"remix"} if remixed else telling or words


def _artists_agree(one: Profile, other: Profile) -> Agreement:
    if not one.people or not other.people:
        return Agreement.NO
    mine, theirs = _everyone(one), _everyone(other)
    if one.bands & other.bands and one.people[0] != other.people[0]:
        return Agreement.YES
    if one.people[0] == other.people[0]:
        guests, others = mine - {one.people[0]}, theirs - {one.people[0]}
        # With other guests it is another recording.
        apart = guests and others and guests.isdisjoint(others)
        alike = (
            not apart or fuzz.partial_ratio("".join(sorted(guests)), "".join(sorted(others))) > 80
        )
        return Agreement.YES if alike else Agreement.NO
    leads_credited = (one.people[0] in theirs) + (other.people[0] in mine)
    return Agreement(leads_credited)


def _everyone(profile: Profile) -> frozenset[str]:
    return profile.title.guests.union(profile.people)


def _is_live(profile: Profile) -> bool:
    return profile.on_live_album or bool(_LIVE.search(profile.title.version))


def _same_album(one: Profile, other: Profile) -> bool:
    return bool(one.album) and one.album == other.album


def _other_albums(one: Profile, other: Profile) -> bool:
    return bool(one.album and other.album) and one.album != other.album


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
