"""Playlists from Exportify: one CSV file for each, from exportify.app or exportify.net."""

import math
import re
from collections.abc import Iterator

from tunehelm.catalog.names import fold
from tunehelm.catalog.records import Standing
from tunehelm.catalog.tracks import ACOUSTIC_COLUMNS
from tunehelm.sources.codes import as_spotify_id
from tunehelm.sources.histories.fields import (
    NO_NAMES,
    NOT_MUSIC,
    LeftOutError,
    tidy,
)
from tunehelm.sources.histories.reader import Reader
from tunehelm.sources.histories.rows import (
    Header,
    csv_rows,
    find_header,
    header_name,
    header_with,
    is_json,
    named_columns,
)
from tunehelm.sources.histories.songs import Song
from tunehelm.sources.histories.spotify_saved import LOCAL, local_song
from tunehelm.sources.members import Member
from tunehelm.sources.tables import values
from tunehelm.sources.tables.columns import as_values

# For each field: its English headers, and its place in exportify.app's files in any language.
_FIELDS = {
    "uri": ("Track URI|Spotify ID|Track ID", 0),
    "title": ("Track Name", 1),
    "artist_uris": ("Artist URI(s)|Artist IDs", 2),
    "artists": ("Artist Name(s)", 3),
    "album": ("Album Name", 5),
    "year": ("Album Release Date|Release Date", 8),
    "disc_number": ("Disc Number", 10),
    "track_number": ("Track Number", 11),
    "duration_ms": ("Track Duration (ms)|Duration (ms)", 12),
    "popularity": ("Popularity", 15),
    "isrc": ("ISRC", 16),
}
_OPTIONAL = {"genres": "Artist Genres|Genres", "label": "Label|Record Label"}
_OPTIONAL |= {name: name for name in ACOUSTIC_COLUMNS}
# After its fixed columns, exportify.app may have any of these groups, in this order.
_FIXED_COLUMNS = 19
_FEATURES = "danceability energy key loudness mode speechiness acousticness instrumentalness liveness valence tempo time_signature"  # noqa: E501
_GROUPS = (["genres"], _FEATURES.split(), ["album_genres", "label", "copyrights"])
_WHOLE_NUMBERS = ("duration_ms", "disc_number", "track_number")
_UNESCAPED_COMMA = re.compile(r"(?<!\\),")
_LIKED = {"liked", "liked songs"}


class Exportify(Reader):
    source, format = "exportify", "Exportify"

    @staticmethod
    def recognises(head: str) -> bool:
        header = find_header(head, _is_header)
        if header is None or is_json(head):
            return False
        return _is_english(header.cells) or "spotify:" in head

    def read(self, member: Member) -> None:
        text = member.text()
        header = header_with(text, _is_header)
        columns = _columns(header)
        cells = csv_rows(text, header, list(columns.values()), self.history.report)
        rows = [dict(zip(columns, row, strict=True)) for row in cells]
        described = zip(rows, _numbers(rows), strict=True)
        tracks = self.history.each(described, lambda pair: self.history.track(_song(*pair)))
        name = member.path.stem.replace("_", " ")
        liked = fold(name) in _LIKED
        if liked:
            self.history.ratings |= dict.fromkeys(tracks, 1.0)
        self.history.playlist(name, name, tracks, ordered=not liked)


def _is_english(cells: list[str]) -> bool:
    names = set(map(header_name, cells))
    # A table that has gained a playlist column is no longer one playlist.
    joined = any(name.startswith("playlist") for name in names)
    has_ids = not names.isdisjoint(("trackuri", "spotifyid", "trackid"))
    return {"trackname", "artistnames", "addedat"} <= names and has_ids and not joined


def _is_header(cells: list[str]) -> bool:
    isrc = _FIELDS["isrc"][1]
    translated = "".join(cells[isrc : isrc + 1]).upper() == "ISRC" and "URI" in cells[0].upper()
    return _is_english(cells) or (translated and len(cells) >= _FIXED_COLUMNS)


def _columns(header: Header) -> dict[str, int | None]:
    if _is_english(header.cells):
        names = {field: english for field, (english, _) in _FIELDS.items()} | _OPTIONAL
        return dict(zip(names, named_columns(header, *names.values()), strict=True))
    spare = len(list(filter(None, header.cells))) - _FIXED_COLUMNS
    present: list[list[str]] = []
    # Each group is longer than all the shorter ones together, so their number tells which.
    for group in sorted(_GROUPS, key=len, reverse=True):
        if len(group) <= spare:
            present.append(group)
            spare -= len(group)
    extras = [field for group in _GROUPS if group in present and not spare for field in group]
    places = {field: at for at, field in enumerate(extras, _FIXED_COLUMNS)}
    fixed = {field: place for field, (_, place) in _FIELDS.items()}
    return {**fixed, **{field: places.get(field) for field in _OPTIONAL}}


def _numbers(rows: list[dict[str, str]]) -> Iterator[dict[str, float | str]]:
    """Each row's numbers. A spreadsheet may have respelt them, so columns are read whole."""
    columns = {"year": values.years([row["year"] for row in rows])}
    for field in (*_WHOLE_NUMBERS, "popularity", *ACOUSTIC_COLUMNS):
        whole = field in _WHOLE_NUMBERS
        numbers = values.numbers([row[field] for row in rows], whole=whole, decimal_comma=True)
        numbers[(numbers <= 0) & whole] = math.nan
        columns[field] = numbers
    for row in zip(*map(as_values, columns.values()), strict=True):
        yield {name: value for name, value in zip(columns, row, strict=True) if value is not None}


def _song(row: dict[str, str], numbers: dict[str, float | str]) -> Song:
    if row["uri"].startswith(LOCAL):
        return local_song(row["uri"])
    if row["uri"].startswith(("spotify:episode:", "spotify:chapter:")):
        raise LeftOutError(NOT_MUSIC)
    code = as_spotify_id(row["uri"], bare=True)
    if not row["title"]:
        raise LeftOutError(NO_NAMES)
    # exportify.net writes this word for text that it lacks.
    said = {field: "" if text == "undefined" else text for field, text in row.items()}
    label = {"label": tidy(said["label"])} if said["label"] else {}
    return Song(
        row["title"],
        _artists(said),
        said["album"],
        code and f"spotify:track:{code}",
        Standing.LISTED,
        code,
        isrc=said["isrc"],
        genres=tuple(said["genres"].split(",")),
        columns=tuple((numbers | label).items()),
    )


def _artists(row: dict[str, str]) -> tuple[str, ...]:
    """exportify.app joins them with commas, and escapes a name's own; the other uses ";"."""
    several = "," in row["artist_uris"]
    names = _UNESCAPED_COMMA.split(row["artists"]) if several else row["artists"].split(";")
    return tuple(name.replace("\\,", ",") for name in names)
