"""A mention, prepared for comparing."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache

from tunehelm.catalog.batch import TABLES
from tunehelm.catalog.mentions import BY_NAMES, Mention
from tunehelm.catalog.names import compact, fold, people
from tunehelm.catalog.records import Standing
from tunehelm.catalog.titles import is_artist, read_title
from tunehelm.matching.paths import FilePath, read_path

# A long list of guests would only join unrelated tracks' candidates.
_KEYED_PEOPLE = 6
_LIVE_ALBUM = re.compile(
    r"(?:^|[(\[:–-]\s*)live(?:\s*[)\]!]|$| (?:at|in|from|on tour|\d))"
    r"|(?<! to)(?<! we)(?<! i)(?<!you)(?<!let) live(?: at .*| in .*)?$"
    r"|\b(?:unplugged|in concert|ao vivo|en vivo|en directo)\b",
    re.IGNORECASE,
)


class Rank(IntEnum):
    """A track takes its id and its names from its mention of the lowest rank."""

    OWN = 0  # a row of the user's tables, under their own id
    FILE = 1
    SERVED = 2  # playable on a music server
    LISTED = 3  # in a library, a playlist or a data set, under that source's id
    PASSING = 4  # in a history, or known only by names


def rank_of(source: str, mention: Mention) -> Rank:
    if source == TABLES and mention.has_id:
        return Rank.OWN
    if mention.locations:
        return Rank.FILE
    if mention.standing == Standing.PLAYABLE:
        return Rank.SERVED
    listed = mention.has_id and mention.standing == Standing.LISTED
    return Rank.LISTED if listed else Rank.PASSING


class Profile:
    def __init__(self, source: str, mention: Mention) -> None:
        self.source = source
        self.mention = mention
        self.rank = rank_of(source, mention)
        self.title = read_title(mention.title)
        self.song = self.title.song
        # With the version too, for a title that has lost its brackets.
        self.wording = self.song + compact(self.title.version, opening=False)
        self.album, self.on_live_album = _read_album(mention.album)
        self.people, self.bands = _read_artists(mention.artists)
        self.named = bool(self.song and self.people)
        self.paths = list(_paths(mention))
        self.length_ms = mention.length_ms
        # Orders any mentions by what they say. The first of a track's is its head.
        self.seniority = (
            self.rank,
            not self.named,
            not mention.has_id,
            source,
            len(mention.id),
            mention.id,
        )
        self.keys = self._keys()

    def _keys(self) -> set[str]:
        """Mentions that share none of these are never compared."""
        titles = {self.title.name, self.song, self.wording} if self.named else ()
        artists = self.bands.union(self.people[:_KEYED_PEOPLE])
        keys = {f"{artist}\n{title}" for artist in artists for title in titles}
        if self.mention.id.startswith(BY_NAMES):
            keys.add(self.mention.wanted_id)
        for at, code in enumerate(self.mention.codes):
            if code:
                keys.add(f"{at}:{code}")
        for path in self.paths:
            keys.add(f"/{path.tail}")
        return keys


def _paths(mention: Mention) -> Iterator[FilePath]:
    for place in mention.locations:
        yield read_path(place.path, place.start_ms, is_location=True)
    start = mention.columns.get("start_ms")
    for path in mention.points_to:
        yield read_path(path, None if start is None or isinstance(start, str) else int(start))


@lru_cache(maxsize=2**16)
def _read_album(album: str) -> tuple[str, bool]:
    """Its name, whatever the edition; and whether it is a concert."""
    title = read_title(album)
    return title.song + title.version, bool(_LIVE_ALBUM.search(album))


@lru_cache(maxsize=2**16)
def _read_artists(artists: tuple[str, ...]) -> tuple[tuple[str, ...], frozenset[str]]:
    """Everyone credited; and the credit as one name, for where its punctuation was lost."""
    if not artists or not is_artist(artists[0]):
        return (), frozenset()
    everyone = tuple(name for artist in artists for name in people(artist))
    lead = artists[0]
    return everyone, frozenset(["".join(people(lead)), compact(fold(lead)), "".join(everyone)])
