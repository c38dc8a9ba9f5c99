"""Finding the few mentions that one is worth comparing with."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping

from tunehelm.matching.profiles import Profile

# Under one key. Beyond it, as with one ISRC on a whole collection, the album must agree too.
_MOST_CANDIDATES = 50


class Index:
    def __init__(self, profiles: Mapping[int, Profile], *, among_copies: bool = False) -> None:
        """among_copies: all are one source's files or the like, which few things can join."""
        self._profiles, self._among_copies = profiles, among_copies
        self._buckets: dict[Hashable, dict[Hashable, int]] = defaultdict(dict)

    def add(self, id_: int, track: Hashable) -> None:
        """A track's mentions that say the same take one place between them."""
        profile = self._profiles[id_]
        said = track, profile.mention.title, profile.people, profile.album, profile.length_ms
        for key in self._keys(profile):
            if len(bucket := self._buckets[key]) >= _MOST_CANDIDATES:
                bucket = self._buckets[key, profile.album]
            if len(bucket) < _MOST_CANDIDATES:
                bucket.setdefault(said, id_)

    def near(self, id_: int) -> list[int]:
        """The most senior first."""
        profile, found = self._profiles[id_], set[int]()
        for key in self._keys(profile):
            if bucket := self._buckets.get(key):
                found.update(bucket.values(), self._buckets.get((key, profile.album), {}).values())
        return sorted(found, key=lambda other: self._profiles[other].seniority)

    def _keys(self, profile: Profile) -> Iterable[Hashable]:
        if not self._among_copies:
            # A whole path is found however many others end as it does.
            return [*profile.keys, *(path.parts for path in profile.paths)]
        marks = filter(None, [profile.mention.place_on_album, *profile.mention.codes])
        return [(key, profile.album, mark) for mark in marks for key in profile.keys]
