"""Playlists from Exportify: one CSV file for each, from exportify.app or exportify.net."""

import math
import re
from collections.abc import Iterator

from tunehelm.catalog.names import fold
from tunehelm.catalog.records import Standing
from tunehelm.catalog.tracks import ACOUSTIC_COLUMNS
from tunehelm.sources.codes import as_spotify_id
from tunehelm.sources.histories.exportify_columns import columns_of, is_english, is_header
from tunehelm.sources.histories.fields import NO_NAMES, NOT_MUSIC, LeftOutError, tidy
from tunehelm.sources.histories.reader import Reader
from tunehelm.sources.histories.rows import csv_rows, find_header, header_with, is_json
from tunehelm.sources.histories.songs import Song
from tunehelm.sources.histories.spotify_saved import LOCAL, local_song
from tunehelm.sources.members import Member
from tunehelm.sources.tables import values
from tunehelm.sources.tables.columns import as_values

_WHOLE_NUMBERS = ("duration_ms", "disc_number", "track_number")
_UNESCAPED_COMMA = re.compile(r"(?<!\\),")
_LIKED = {"liked", "liked songs"}


class Exportify(Reader):
    source, format = "exportify", "Exportify"

    @staticmethod
    def recognises(head: str) -> bool:
        header = find_header(head, is_header)
        if header is None or is_json(head):
            return False
        return is_english(header.cells) or "spotify:" in head

    def read(self, member: Member) -> None:
        text = member.text()
        header = header_with(text, is_header)
        cells = list(csv_rows(text, header, range(len(header.cells)), self.history.report))
        columns = columns_of(header, cells).items()
        rows = [{field: "" if at is None else row[at] for field, at in columns} for row in cells]
        described = zip(rows, _numbers(rows), strict=True)
        tracks = self.history.each(described, lambda pair: self.history.track(_song(*pair)))
        name = member.path.stem.replace("_", " ")
        liked = fold(name) in _LIKED
        if liked:
            self.history.ratings |= dict.fromkeys(tracks, 1.0)
        self.history.playlist(name, name, tracks, ordered=not liked)


def _numbers(rows: list[dict[str, str]]) -> Iterator[dict[str, float | str]]:
    """Each row's numbers. A spreadsheet may have respelt them, so columns are read whole."""
    columns = {"year": values.years([row["year"] for row in rows])}
    for field in (*_WHOLE_NUMBERS, "popularity", *ACOUSTIC_COLUMNS):
        whole = field in _WHOLE_NUMBERS
        numbers = values.numbers(
            values.without_units(row[field] for row in rows), whole=whole, decimal_comma=True
        )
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
