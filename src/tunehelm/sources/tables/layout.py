"""What kinds of row a table holds, as its columns show."""

import re
from collections import Counter
from dataclasses import dataclass

from tunehelm.errors import InputError
from tunehelm.sources.names import LONGEST_NAME
from tunehelm.sources.tables.footers import drop_footers
from tunehelm.sources.tables.roles import Roles, header_key
from tunehelm.sources.tables.table import LONGEST_CELL, Cells, Table
from tunehelm.sources.text import UnknownFormatError

_TRACK_LENGTH = re.compile(r"\d{1,3}(:\d\d){1,2}|\d{1,7}([.,]\d+)?")
_MOMENT = re.compile(r".*\d:\d\d.*|\d{9,}")
_YEAR = re.compile(r"\d{4}")
_REPEATED_SHARE = 0.1  # of the tracks. A library may hold a few in two editions.
_SHOWN_HEADERS = 30
CODE_ROLES = ("mbid", "isrc", "spotify_id")
# TidyTuesday's spotify_songs.csv.
_SPOTIFY_SONGS = {"playlistgenre", "playlistsubgenre", "trackpopularity", "trackalbumid"}
# Ids and paths are not among these, since they must match to the byte.
_NAMES = ("title", "artist", "album", "genres", "label", "listener", "playlist_name")
_LONGEST_WHOLE = {"track_id": LONGEST_NAME, "playlist_id": LONGEST_NAME, "path": 4096}


@dataclass(frozen=True)
class Layout:
    table: Table
    columns: dict[str, int]  # by role

    def has(self, *roles: str) -> bool:
        """Whether the table has any of the roles."""
        return any(role in self.columns for role in roles)

    def header(self, role: str) -> str:
        return self.table.headers[self.columns[role]]

    def cells(self, role: str) -> Cells:
        """A role's column, which is all blank if the table lacks it."""
        if not self.has(role):
            return Cells.blank(len(self.table))
        column = self.columns[role]
        if role in _NAMES:
            longest = LONGEST_CELL if role == "genres" else LONGEST_NAME
            return self.table.column(column, longest).tidied()
        cells = self.table.column(column)
        if role in _LONGEST_WHOLE and max(map(len, cells.texts), default=0) > _LONGEST_WHOLE[role]:
            raise InputError(
                f"A cell of {self.header(role)!r} has over {_LONGEST_WHOLE[role]:,} characters. "
                "Shorten it, or check that its quotation marks pair up."
            )
        return cells

    @property
    def has_playlists(self) -> bool:
        return self.has("playlist_id", "playlist_name")

    @property
    def has_names(self) -> bool:
        return self.has("title") and self.has("artist")

    @property
    def is_history(self) -> bool:
        """Whether its tracks are there only because someone played or rated them."""
        return self.has("listener", "time") and not self.has_playlists

    @property
    def is_spotify_songs(self) -> bool:
        return set(map(header_key, self.table.headers)) >= _SPOTIFY_SONGS

    @property
    def extras(self) -> list[int]:
        """The named columns that have no role."""
        taken = set(self.columns.values())
        return [at for at, name in enumerate(self.table.headers) if name and at not in taken]

    def lacks(self, *roles: str) -> str:
        """A message for a table that has none of these roles, and needs one."""
        wanted = " or ".join([", ".join(roles[:-1]), roles[-1]] if roles[1:] else roles)
        found = ", ".join(repr(header[:40]) for header in self.table.headers[:_SHOWN_HEADERS])
        return (
            f"It has no {wanted} column; its headers are {found}. "
            f"If one of them is that column, say so with --column {roles[0]}=HEADER."
        )


def find_layout(table: Table, roles: Roles) -> Layout:
    layout = Layout(table, roles.assign(table.headers))
    _settle_time(layout, roles)
    _settle_vague_headers(layout, roles)
    if not layout.has_playlists and layout.has_names:
        layout.columns.pop("position", None)  # a track's place on its album, or in a chart
    _check(layout)
    if table.format in ("CSV", "TSV"):
        drop_footers(table, layout.columns.get("track_id"))
    return layout


def _claim(layout: Layout, roles: Roles, role: str, *keys: str) -> None:
    free = {header_key(layout.table.headers[at]): at for at in layout.extras}
    found = [free[key] for key in keys if key in free]
    if found and not layout.has(role) and roles.chosen.get(role) != "":
        layout.columns[role] = found[0]


def _settle_time(layout: Layout, roles: Roles) -> None:
    """In a table of tracks, "time" is a length and "date" is the release."""
    _claim(layout, roles, "time", "date")
    if not layout.has("time") or "time" in roles.chosen:
        return
    key = header_key(layout.header("time"))
    sample = layout.table.sample(layout.columns["time"])
    if not layout.has("listener", "ms_played", "skipped"):
        described = layout.has("title", "artist") or layout.has_playlists
        if described and key in ("time", "playtime") and all(map(_TRACK_LENGTH.fullmatch, sample)):
            layout.columns.setdefault("duration_ms", layout.columns.pop("time"))
        elif layout.has_playlists:
            del layout.columns["time"]
        elif described and key == "date" and _holds_releases(layout, sample):
            layout.columns.setdefault("year", layout.columns.pop("time"))
            if not all(map(_YEAR.fullmatch, sample)):
                layout.table.report.notes.append(
                    "Few tracks have two dates, so 'date' was read as the release. "
                    "If it is when the track was played, add --column time=date."
                )
    elif key == "time" and sample and ":" in sample[0] and _TRACK_LENGTH.fullmatch(sample[0]):
        raise InputError("Its time column has no dates. Put the date and time in one column.")
    if layout.has("plays"):
        layout.columns.pop("time", None)  # it is of the last play, or of the count


def _holds_releases(layout: Layout, dates: list[str]) -> bool:
    """A release has no clock time, and a track has one. In a log, tracks come round again."""
    if any(map(_MOMENT.fullmatch, dates)):
        return False
    if all(map(_YEAR.fullmatch, dates)):
        return True
    time = layout.columns["time"]
    others = ", ".join(f"c{at}" for at in range(len(layout.table.headers)) if at != time)
    repeated = f"SELECT count(DISTINCT c{time}) > 1 AS is_repeated FROM cells GROUP BY {others}"
    return layout.table.value(f"SELECT avg(is_repeated::INT) FROM ({repeated})") < _REPEATED_SHARE


def _settle_vague_headers(layout: Layout, roles: Roles) -> None:
    if layout.has("artist"):
        _claim(layout, roles, "title", "track", "song", "name")
    elif layout.has_playlists:
        _claim(layout, roles, "playlist_name", "name")
    _claim(layout, roles, "track_id", "track", "song", "item")
    if layout.has("listener") and not layout.has("time"):
        _claim(layout, roles, "plays", "count")
    # Beside a playlist or a listener, "id" is as likely to number the row.
    if not layout.has_playlists and not layout.is_history:
        _claim(layout, roles, "track_id", "id")
    _claim(layout, roles, "track_id", "uri")
    if not layout.has("track_id") and not layout.has_names and layout.has(*CODE_ROLES):
        layout.columns["track_id"] = layout.columns[next(filter(layout.has, CODE_ROLES))]


def _check(layout: Layout) -> None:
    headers = Counter(map(header_key, layout.table.headers))
    for role in layout.columns:
        if headers[header_key(layout.header(role))] > 1:
            raise InputError(f"Two columns are called {layout.header(role)!r}. Rename one.")
    if not layout.has("track_id") and not layout.has_names:
        related = layout.has("title", "artist", "playlist_id", "time", "plays") and len(headers) > 1
        if layout.has("title") != layout.has("artist"):
            wanted = "title" if layout.has("artist") else "artist"
            raise (InputError if related else UnknownFormatError)(layout.lacks(wanted, "track_id"))
        raise (InputError if related else UnknownFormatError)(layout.lacks("track_id"))
    if layout.has_playlists or layout.has("time", "plays", "rating"):
        return
    if layout.has("listener", "ms_played", "skipped"):
        raise InputError(layout.lacks("time", "plays"))
    if layout.has("position"):
        raise InputError(layout.lacks("playlist_id"))
