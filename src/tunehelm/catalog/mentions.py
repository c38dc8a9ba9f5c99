"""What one source said about one track. Tracks are derived from these."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from pathlib import PurePath
from typing import NamedTuple, Self

from tunehelm.catalog.names import fold
from tunehelm.catalog.records import Standing, Track


class Location(NamedTuple):
    """Where a track can be played. One file may hold several tracks."""

    path: str
    start_ms: int = 0
    end_ms: int | None = None


class Codes(NamedTuple):
    """Ids that mean the same in every source."""

    mbid: str = ""  # of the MusicBrainz recording, in lower case
    isrc: str = ""  # twelve capitals and digits
    spotify: str = ""  # the part after "spotify:track:"


@dataclass(frozen=True, slots=True)
class Mention:
    """An empty field means that the source did not say."""

    id: str
    standing: Standing = Standing.PLACEHOLDER  # at most LISTED: the rest follows from the fields
    title: str = ""
    artists: tuple[str, ...] = ()
    album: str = ""
    genres: tuple[str, ...] = ()
    locations: tuple[Location, ...] = ()
    available: bool | None = None
    columns: Mapping[str, float | str] = field(default_factory=dict)
    has_id: bool = True  # False where the source gave only names, from which `id` is made
    codes: Codes = field(default_factory=Codes)
    # Paths by which a playlist or another program's library knows it, and which may not exist.
    points_to: tuple[str, ...] = ()

    def known_by_names(self) -> Self:
        """The album is part of the id, since it tells which copy of a song was heard."""
        album = f".{_digest(fold(self.album), 4)}" if self.album else ""
        return replace(self, id=f"n-{self.name_key}{album}", has_id=False)

    @property
    def name_key(self) -> str | None:
        """Equal for mentions whose artists and title fold to the same words."""
        if not self.title or not self.artists:
            return None
        return _digest("\n".join(map(fold, (*self.artists, self.title))), 8)

    def filled_from(self, other: "Mention") -> Self:
        """This mention, with `other` speaking where it is silent."""
        return replace(
            self,
            standing=max(self.standing, other.standing),
            title=self.title or other.title,
            artists=self.artists or other.artists,
            album=self.album or other.album,
            genres=self.genres or other.genres,
            locations=self.locations or other.locations,
            available=other.available if self.available is None else self.available,
            columns={**other.columns, **self.columns},
            has_id=self.has_id or other.has_id,
            codes=Codes(*(own or its for own, its in zip(self.codes, other.codes, strict=True))),
            points_to=self.points_to or other.points_to,
        )

    def updated_by(self, later: "Mention") -> "Mention":
        """The later word wins, except that a history never overrules a table of tracks."""
        if later.standing == Standing.HEARD:
            worse_spelt = not self.has_id and self._spelling < later._spelling
            if self.standing == Standing.LISTED or worse_spelt:
                return self.filled_from(later)
        return later.filled_from(self)

    def as_track(self, public_id: str) -> Track:
        path, start_ms, end_ms = self.locations[0] if self.locations else Location("")
        standing = Standing.PLAYABLE if path else self.standing
        if self.available is False:
            standing = min(standing, Standing.WITHDRAWN)
        title = self.title or (path and PurePath(path).stem)
        return Track(
            public_id,
            title,
            self.artists,
            self.album,
            self.genres,
            path,
            standing,
            self.columns,
            start_ms,
            end_ms,
            self.codes.spotify,
        )

    @property
    def _spelling(self) -> tuple[bool, str]:
        """Ranks spellings of the same names, so that the order of imports does not choose."""
        names = " ".join((*self.artists, self.title))
        return names.isupper() or names.islower(), names


def _digest(text: str, size: int) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=size).hexdigest()
