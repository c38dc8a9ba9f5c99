"""One track, with everything that is known about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum


class Standing(IntEnum):
    """How firmly a track belongs to the library."""

    ARTIST = -1  # no song at all: it carries play counts that name only an artist
    PLACEHOLDER = 0  # an id with no names
    WITHDRAWN = 1  # marked as not available
    HEARD = 2  # named only in someone's history
    LISTED = 3  # in a table of tracks
    PLAYABLE = 4  # has a location


@dataclass(frozen=True, slots=True)
class Track:
    id: str
    title: str = ""
    artists: tuple[str, ...] = ()
    album: str = ""
    genres: tuple[str, ...] = ()
    path: str = ""
    standing: Standing = Standing.LISTED
    # year, duration_ms, popularity, label, the acoustic columns and the user's own columns
    columns: Mapping[str, float | str] = field(default_factory=dict)
    start_ms: int = 0  # within the file, where one file holds several tracks
    end_ms: int | None = None
    spotify_id: str = ""
    other_paths: tuple[str, ...] = ()  # of copies, such as the same rip in another format
