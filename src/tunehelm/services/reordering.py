"""Reorder a playlist file, a stored playlist or some track ids."""

import os
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from tunehelm.catalog.names import song_key, split_credits
from tunehelm.catalog.tracks import Catalog
from tunehelm.errors import InputError
from tunehelm.mixing.reordering import Entry, ReorderRequest, entries_of, reordered, stranger
from tunehelm.mixing.request import Mix
from tunehelm.mixing.search import tracks_titled
from tunehelm.services.models import Models
from tunehelm.sources.playlists import entries as listed
from tunehelm.sources.playlists.formats import PARSERS
from tunehelm.sources.playlists.reading import read_playlist

Playlist = str | PathLike[str] | Iterable[str | int] | ReorderRequest


def reorder(models: Models, playlist: Playlist, *, keep_first: bool, method: str) -> Mix:
    if (path := _as_file(playlist)) is not None:
        written = _read(path)
        fitted = models.engine(method).method
        return reordered(fitted, _found(fitted.data.catalog, written), keep_first=keep_first)
    if not isinstance(playlist, ReorderRequest):
        field = "playlist" if isinstance(playlist, str) else "tracks"
        playlist = ReorderRequest(**{field: playlist}, keep_first=keep_first, method=method)
    fitted = models.engine(playlist.method).method
    return reordered(fitted, entries_of(fitted.data, playlist), keep_first=playlist.keep_first)


def _as_file(playlist: Playlist) -> Path | None:
    """Text names a file if there is one, or if it ends as a playlist file does."""
    if not isinstance(playlist, str | PathLike):
        return None
    path = Path(os.path.expanduser(playlist))  # noqa: PTH111 (pathlib fails on ~old.m3u)
    if not isinstance(playlist, str) or os.path.isfile(path):  # noqa: PTH113 (or on a long name)
        return path
    return path if path.suffix.lower() in PARSERS and not playlist.startswith("playlist:") else None


def _read(path: Path) -> list[listed.Entry]:
    try:
        entries = read_playlist(path, keep_urls=True).entries
    except InputError as error:
        raise InputError(f"Cannot read {path}: {error}") from error
    if not entries:
        raise InputError(f"{path} lists no tracks, so there is nothing to reorder.")
    return entries


def _found(catalog: Catalog, entries: list[listed.Entry]) -> list[Entry]:
    wanted = {path for entry in entries for path in entry.paths}
    at_place = {
        (path, int(catalog.spans[row, 0])): row
        for row, path in enumerate(catalog.paths)
        if path in wanted
    }
    return [_entry(catalog, at_place, entry) for entry in entries]


def _entry(catalog: Catalog, at_place: dict[tuple[str, int], int], entry: listed.Entry) -> Entry:
    """By its place, else by our id, else by its names. It keeps the path that the list gave."""
    rows = [at_place.get((path, entry.start_ms or 0)) for path in entry.paths]
    rows.append(catalog.ids.find(entry.track_id))
    row = next((row for row in rows if row is not None), None)
    row = _by_names(catalog, entry) if row is None else row
    said = stranger(
        title=entry.title or Path(*entry.paths[:1]).stem,
        artists=[entry.artist] if entry.artist else [],
        album=entry.album or None,
        duration_ms=entry.duration_ms,
        path=next(iter(entry.paths), None),
        start_ms=entry.start_ms,
    )
    return Entry(row, said)


def _by_names(catalog: Catalog, entry: listed.Entry) -> int | None:
    if not (entry.title and (artists := split_credits(entry.artist))):
        return None
    wanted = song_key(entry.title, artists[0])
    for row in tracks_titled(catalog, entry.title).tolist():
        if wanted in (song_key(entry.title, name) for name in catalog.artists.names_of(row)):
            return row
    return None
