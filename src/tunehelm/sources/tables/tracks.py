"""The tracks that a table's rows name."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from tunehelm.catalog.arrays import Bools, Ints
from tunehelm.catalog.mentions import Codes, Location, Mention
from tunehelm.catalog.names import split_credits
from tunehelm.catalog.records import Standing
from tunehelm.sources.codes import as_isrc, as_mbid, as_spotify_id
from tunehelm.sources.file_urls import path_of_url
from tunehelm.sources.tables.columns import NUMERIC_ROLES, Value, as_values, read_extra, read_role
from tunehelm.sources.tables.layout import CODE_ROLES, Layout
from tunehelm.sources.tables.roles import column_name
from tunehelm.sources.tables.table import Cells

# A URL or URI, a Windows drive, or a network share.
_ABSOLUTE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:[/\\]|spotify:|\\\\")


@dataclass(frozen=True)
class TrackCells:
    """The columns that identify a row's track."""

    ids: Cells
    titles: Cells
    artists: Cells
    albums: Cells

    @classmethod
    def of(cls, layout: Layout) -> "TrackCells":
        return cls(*(layout.cells(role) for role in ("track_id", "title", "artist", "album")))

    @property
    def identified(self) -> Bools:
        credited = self.artists.spread([bool(split_credits(a)) for a in self.artists.texts], bool)
        return self.ids.filled | (self.titles.filled & credited)

    def groups(self, rows: Bools) -> Ints:
        """A number for each of these rows, shared by those with one id, or no id and one name."""
        names = self.artists.codes[rows].astype(np.int64) * len(self.titles.texts)
        names += self.titles.codes[rows]
        if len(self.albums.texts) > 1:
            names = np.unique(names, return_inverse=True)[1] * len(self.albums.texts)
            names += self.albums.codes[rows]
        names += len(self.ids.texts)
        keys = np.where(self.ids.filled[rows], self.ids.codes[rows], names)
        return np.unique(keys, return_inverse=True)[1].astype(np.int32)


def read_tracks(
    layout: Layout, named: TrackCells, rows: Bools, folder: Path
) -> tuple[list[Mention], Ints]:
    """The tracks of these rows, and each row's place among them (-1 for any other row)."""
    groups = _Groups(layout, rows, named.groups(rows))
    places: dict[str, int] = {}
    mentions: list[Mention] = []
    place_of_group = []
    for mention in _mentions(groups, named, folder):
        place = places.setdefault(mention.id, len(mentions))
        if place == len(mentions):
            mentions.append(mention)
        else:  # another spelling of the same names
            mentions[place] = mentions[place].updated_by(mention)
        place_of_group.append(place)
    tracks = np.full(len(rows), -1, np.int32)
    tracks[rows] = np.array(place_of_group, np.int32)[groups.of_row]
    return mentions, tracks


class _Groups:
    """A table's rows, grouped by track. Where they disagree, the last one that speaks wins."""

    def __init__(self, layout: Layout, rows: Bools, of_row: Ints) -> None:
        self.layout, self.rows, self.of_row = layout, rows, of_row
        self.count = int(of_row.max(initial=-1)) + 1

    def cells(self, column: Cells) -> Cells:
        return column.take(self.rows).last_by(self.of_row, self.count)

    def texts(self, column: Cells | str) -> list[str]:
        if isinstance(column, str):
            if not self.layout.has(column):
                return [""] * self.count
            column = self.layout.cells(column)
        return self.cells(column).at(np.arange(self.count))

    def numbers(self, role: str) -> list[Value]:
        if not self.layout.has(role):
            return [None] * self.count
        cells = self.cells(self.layout.cells(role))
        numbers = read_role(self.layout.table, role, self.layout.header(role), cells.texts)
        return cells.spread(as_values(numbers), object).tolist()


def _mentions(groups: _Groups, named: TrackCells, folder: Path) -> Iterator[Mention]:
    credits, genres = cache(split_credits), cache(_split_genres)
    columns = _columns(groups)
    fields = zip(
        *map(groups.texts, (named.ids, named.titles, named.artists, named.albums)),
        groups.texts("genres"),
        _locations(groups, folder),
        *map(groups.numbers, ("available", "heard_only")),
        _codes(groups, named),
        strict=True,
    )
    is_history = groups.layout.is_history
    for at, row in enumerate(fields):
        id_, title, artist, album, genre, locations, available, heard_only, codes = row
        standing = Standing.HEARD if is_history or heard_only else Standing.LISTED
        if not (title or (artist and not heard_only)):
            standing = Standing.PLACEHOLDER
        mention = Mention(
            id_,
            Standing.LISTED if locations else standing,
            title,
            credits(artist),
            album,
            genres(genre),
            locations,
            None if available is None else bool(available),
            {name: value for name, of in columns.items() if (value := of[at]) is not None},
            codes=codes,
        )
        yield mention if id_ else mention.known_by_names()


def _locations(groups: _Groups, folder: Path) -> Iterator[tuple[Location, ...]]:
    spans = map(groups.numbers, ("start_ms", "end_ms"))
    for path, *span in zip(groups.texts("path"), *spans, strict=True):
        start, end = (it if isinstance(it, int) and 0 < it < 2**31 else None for it in span)
        yield (Location(_resolve(path, folder), start or 0, end),) if path else ()


def _codes(groups: _Groups, named: TrackCells) -> Iterator[Codes]:
    layout = groups.layout
    # Spotify's audio features come only with Spotify's ids.
    has_features = layout.has("danceability") and layout.has("speechiness")
    columns = groups.texts(named.ids), *map(groups.texts, CODE_ROLES)
    for id_, mbid, isrc, spotify in zip(*columns, strict=True):
        code = spotify and as_spotify_id(spotify, bare=True)
        code = code or as_spotify_id(id_, bare=has_features)
        yield Codes(mbid and as_mbid(mbid), isrc and as_isrc(isrc), code)


def _columns(groups: _Groups) -> dict[str, list[Value]]:
    layout = groups.layout
    columns = {role: groups.numbers(role) for role in NUMERIC_ROLES if layout.has(role)}
    for role in filter(layout.has, ("label", "isrc")):
        columns[role] = [text or None for text in groups.texts(role)]
    if layout.has_names and not layout.has("listener"):
        totals = filter(layout.has, ("plays", "skips", "rating"))
        columns |= {role: groups.numbers(role) for role in totals}
    passed_over = []
    for at in layout.extras:
        header = layout.table.headers[at]
        cells = layout.table.column(at)
        if column_name(header) in columns or not _describes_tracks(groups, header, cells):
            passed_over.append(repr(header))
        else:
            cells = groups.cells(cells)
            extra = read_extra(layout.table, header, cells.texts)
            columns[column_name(header)] = cells.spread(extra, object).tolist()
    if passed_over:
        layout.table.report.notes.append(
            f"Not kept, since they do not describe a track: {', '.join(passed_over)}."
        )
    return dict(sorted(columns.items()))


def _describes_tracks(groups: _Groups, header: str, cells: Cells) -> bool:
    """In a flat table, a column may be about the playlist, the listener or the row instead."""
    layout, name = groups.layout, column_name(header)
    if not layout.has_playlists and not layout.is_history:
        return True
    if not layout.has_names or name.startswith(("playlist", "listener", "user")) or name == "id":
        return False
    cells = cells.take(groups.rows)
    if cells.varies_within(groups.of_row, groups.count):
        return False
    # Where no track comes twice, a device or an address would pass the test above.
    if layout.is_history and not name.startswith("track"):
        listeners = layout.cells("listener").take(groups.rows)
        repeats = groups.count < len(groups.of_row)
        return repeats and cells.varies_within(listeners.codes, len(listeners.texts))
    return True


def _split_genres(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, text.split(";")))))


def _resolve(path: str, folder: Path) -> str:
    if from_url := path_of_url(path):
        return from_url
    if _ABSOLUTE.match(path) or path.startswith("/"):
        return path
    relative = path.replace("\\", "/")
    return os.path.normpath(Path.home() / relative[2:] if path[:2] == "~/" else folder / relative)
