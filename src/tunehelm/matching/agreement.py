"""Whether two mentions' names are those of one recording."""

import re
from enum import IntEnum

from rapidfuzz import fuzz

from tunehelm.matching.profiles import Profile

# RapidFuzz's likeness, out of 100, of two spellings of the same guests.
_SAME_GUESTS = 80
_COMMON_TITLES = {"intro", "outro", "interlude", "skit", "prelude", "introduction", "reprise"}
_OTHER_PIECE = re.compile(r"\d|\b(?:[ivx]+$|part|reprise|interlude|intro|outro|skit|prelude)")
_LIVE = re.compile(r"\b(?:live|vivo|directo|unplugged)\b|ライブ|ライヴ|现场|現場|라이브")
_CUTS = frozenset(["radio", "single", "edit", "edited", "short", "clean", "original", "album"])
_REWORKINGS = frozenset(["remix", "demo", "acoustic", "instrumental", "karaoke", "edit"])
_FILLERS = frozenset(["version", "ver", "mix", "remix", "rmx", "the", "and", "at", "in", "from"])


class Agreement(IntEnum):
    NO = 0
    IF_CONFIRMED = 1  # by the length or the album
    YES = 2


def names_agree(one: Profile, other: Profile) -> Agreement:
    if not one.named or not other.named:
        return Agreement.NO
    return min(_titles_agree(one, other), artists_agree(one, other))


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
            return Agreement.IF_CONFIRMED if is_live(one) == is_live(other) else Agreement.NO
        return Agreement.YES
    if is_live(one) and is_live(other):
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


def artists_agree(one: Profile, other: Profile) -> Agreement:
    if not one.people or not other.people:
        return Agreement.NO
    if one.people[0] == other.people[0]:
        return Agreement.NO if other_guests(one, other) else Agreement.YES
    if one.bands & other.bands:
        return Agreement.YES
    leads_credited = (one.people[0] in everyone(other)) + (other.people[0] in everyone(one))
    return Agreement(leads_credited)


def other_guests(one: Profile, other: Profile) -> bool:
    """Whether one artist is joined by different people, which makes another recording."""
    if not one.people or one.people[:1] != other.people[:1]:
        return False
    mine, theirs = (everyone(it) - {one.people[0]} for it in (one, other))
    if not mine or not theirs or mine & theirs:
        return False
    return fuzz.partial_ratio("".join(sorted(mine)), "".join(sorted(theirs))) <= _SAME_GUESTS


def everyone(profile: Profile) -> frozenset[str]:
    return profile.title.guests.union(profile.people)


def is_live(profile: Profile) -> bool:
    return profile.on_live_album or bool(_LIVE.search(profile.title.version))


def _other_albums(one: Profile, other: Profile) -> bool:
    return bool(one.album and other.album) and one.album != other.album
