"""What one source said about one track. Tracks are derived from these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import reduce
from hashlib import blake2b
from operator import attrgetter
from pathlib import PurePath
from typing import NamedTuple, Self

from tunehelm.catalog.names import fold
from tunehelm.catalog.records import Standing, Track

BY_NAMES = "n-"  # opens an id that is made of names
DISC_STEP = 1000
_TRUST = {True: 0, None: 1, False: 2}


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


_NO_CODES = Codes()
_NOWHERE = Location("")


@dataclass(frozen=True, slots=True)
class Mention:
    """An empty field means that the source did not say."""

    id: str
    standing: Standing = Standing.PLACEHOLDER  # PLAYABLE only for a track on a music server
    title: str = ""
    artists: tuple[str, ...] = ()
    album: str = ""
    genres: tuple[str, ...] = ()
    locations: tuple[Location, ...] = ()
    available: bool | None = None
    columns: Mapping[str, float | str] = field(default_factory=dict)
    has_id: bool = True  # False where the source gave only names, from which `id` is made
    codes: Codes = _NO_CODES
    # Paths by which a playlist or another program's library knows it, and which may not exist.
    points_to: tuple[str, ...] = ()

    def known_by_names(self) -> Self:
        """The album is part of the id, since it tells which copy of a song was heard."""
        album = f".{_digest(fold(self.album), 4)}" if self.album else ""
        return replace(self, id=f"{BY_NAMES}{self.name_key}{album}", has_id=False)

    @property
    def name_key(self) -> str | None:
        """Equal for mentions whose artists and title fold to the same words."""
        if not self.title or not self.artists:
            return None
        return _digest("\n".join(map(fold, (*self.artists, self.title))), 8)

    @property
    def wanted_id(self) -> str:
        """The id of a track that is named after this mention, unless another has taken it."""
        return (
            self.id.partition(".")[0]
            if self.id.startswith(BY_NAMES) and not self.has_id
            else self.id
        )

    @property
    def is_bare(self) -> bool:
        """Whether it is an id and nothing else, as in a table of listens."""
        return _said(self) == _NOTHING

    @property
    def is_copy(self) -> bool:
        """Whether it stands for a file or a server's track, even one that has gone missing."""
        return bool(self.locations) or self.standing == Standing.PLAYABLE

    @property
    def is_playable(self) -> bool:
        return self.is_copy and self.available is not False

    @property
    def length_ms(self) -> int:
        return self._whole_number("duration_ms")

    @property
    def place_on_album(self) -> int:
        """Rises by one with each track, and leaps between discs. 0 where it is not known."""
        number = self._whole_number("track_number")
        return number and number + DISC_STEP * max(self._whole_number("disc_number") - 1, 0)

    def _whole_number(self, column: str) -> int:
        value = self.columns.get(column, 0)
        return 0 if isinstance(value, str) or not 0 < value < 2**31 else int(value)

    def filled_from(self, other: "Mention") -> "Mention":
        """This mention, with `other` speaking where it is silent."""
        mine, its = self.codes, other.codes
        return Mention(
            self.id,
            max(self.standing, other.standing),
            self.title or other.title,
            self.artists or other.artists,
            self.album or other.album,
            self.genres or other.genres,
            self.locations or other.locations,
            other.available if self.available is None else self.available,
            {**other.columns, **self.columns},
            self.has_id or other.has_id,
            Codes(mine.mbid or its.mbid, mine.isrc or its.isrc, mine.spotify or its.spotify),
            self.points_to or other.points_to,
        )

    def updated_by(self, later: "Mention") -> "Mention":
        """The later word wins, except that a history never overrules a table of tracks."""
        if later.standing == Standing.HEARD:
            worse_spelt = not self.has_id and self._spelling < later._spelling
            if self.standing == Standing.LISTED or worse_spelt:
                return self.filled_from(later)
        return later.filled_from(self)

    @property
    def _spelling(self) -> tuple[bool, str]:
        """Ranks spellings of the same names, so that the order of imports does not choose."""
        names = " ".join((*self.artists, self.title))
        return names.isupper() or names.islower(), names


_said = attrgetter(*(it.name for it in fields(Mention) if it.name != "id"))
_NOTHING = _said(Mention(""))


def track_of(public_id: str, members: Sequence[Mention], *, own: bool) -> Track:
    """One track from its mentions, head first. `own`: the head is a row of the user's table."""
    said, places = reduce(Mention.filled_from, members), _places(members)
    path, start_ms, end_ms = places[0] if places else _NOWHERE
    return Track(
        public_id,
        said.title or (path and PurePath(path).stem),
        said.artists,
        said.album,
        said.genres,
        path,
        standing_of(members, own=own),
        said.columns,
        start_ms,
        end_ms,
        said.codes.spotify,
        tuple(place.path for place in places[1:] if place.path != path) if places else (),
    )


def standing_of(members: Sequence[Mention], *, own: bool) -> Standing:
    """Of the track that `track_of` gives."""
    is_withheld = members[0].available is False
    if not (copies := _copies(members)):
        standing = max([it.standing for it in members])
        return min(standing, Standing.WITHDRAWN) if is_withheld else standing
    file_missing = any(it.locations and it.available is False for it in copies)
    gone = not copies[0].is_playable or (file_missing and not copies[0].available)
    return Standing.WITHDRAWN if gone or (is_withheld and own) else Standing.PLAYABLE


def _copies(members: Sequence[Mention]) -> list[Mention]:
    """A scanned file comes before a path in a table, and that before a missing file."""
    copies = [it for it in members if it.is_copy]
    return sorted(copies, key=lambda it: _TRUST[it.available]) if len(copies) > 1 else copies


def _places(members: Sequence[Mention]) -> list[Location]:
    if not (copies := _copies(members)):
        return []
    if copies[0].available:
        copies = [it for it in copies if it.is_playable]
    return [it.locations[0] for it in copies if it.locations]


def _digest(text: str, size: int) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=size).hexdigest()
