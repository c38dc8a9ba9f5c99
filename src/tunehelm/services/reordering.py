"""Reorder a playlist file, a stored playlist or some track ids."""

import os
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from tunehelm.catalog.arrays import Texts
from tunehelm.catalog.names import fold, split_credits
from tunehelm.catalog.tracks import Catalog
from tunehelm.errors import InputError
from tunehelm.mixing.queries import request_of
from tunehelm.mixing.reordering import Entry, ReorderRequest, entries_of, reordered, stranger
from tunehelm.mixing.request import Mix, Pick
from tunehelm.paths import typed_path
from tunehelm.services.models import Models
from tunehelm.sources.codes import as_spotify_id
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
        playlist = request_of(
            ReorderRequest, {field: playlist, "keep_first": keep_first, "method": method}
        )
    fitted = models.engine(playlist.method).method
    return reordered(fitted, entries_of(fitted.data, playlist), keep_first=playlist.keep_first)


def _as_file(playlist: Playlist) -> Path | None:
    """Text names a file if there is one, or if it ends as a playlist file does."""
    if not isinstance(playlist, str | PathLike):
        return None
    path = typed_path(playlist)
    if not isinstance(playlist, str) or os.path.isfile(path):  # noqa: PTH113 (or on a long name)
        return path
    return path if path.suffix.lower() in PARSERS and not playlist.startswith("playlist:") else None


def _read(path: Path) -> list[listed.Entry]:
    try:
        entries = read_playlist(path).entries
    except InputError as error:
        raise InputError(f"Cannot read {path}: {error}") from error
    if not entries:
        raise InputError(f"{path} lists no tracks, so there is nothing to reorder.")
    return entries


def _found(catalog: Catalog, entries: list[listed.Entry]) -> list[Entry]:
    """Each entry's track: by its place, else by our id or Spotify's, else by its names."""
    spotify_ids = [max(map(as_spotify_id, it.identifiers), default="") for it in entries]
    words = [f" {' '.join(map(fold, [*split_credits(it.artist), it.title]))} " for it in entries]
    paths = {path for entry in entries for path in entry.paths}
    at_path = _rows_with(catalog.paths, paths)
    for path, copies in _rows_with(catalog.other_paths, paths).items():
        at_path[path] += catalog.other_path_tracks[copies].tolist()
    with_id = _rows_with(catalog.spotify_ids, set(spotify_ids))
    named = _rows_with(catalog.search_words, set(words))
    found = []
    for entry, spotify_id, names in zip(entries, spotify_ids, words, strict=True):
        in_files = [row for path in entry.paths for row in at_path[path]]
        rows = [
            *(row for row in in_files if catalog.spans[row, 0] == (entry.start_ms or 0)),
            catalog.ids.find(entry.track_id),
            *with_id[spotify_id],
            *(named[names] if entry.artist and entry.title else []),
        ]
        track = next((row for row in rows if row is not None), None)
        found.append(Entry(track, _said(entry, spotify_id)))
    return found


def _rows_with(texts: Texts, wanted: set[str]) -> dict[str, list[int]]:
    rows: dict[str, list[int]] = {text: [] for text in wanted}
    for row, text in enumerate(texts):
        if text and text in rows:
            rows[text].append(row)
    return rows


def _said(entry: listed.Entry, spotify_id: str) -> Pick:
    spotify_uri = f"spotify:track:{spotify_id}" if spotify_id else None
    return stranger(
        title=entry.title or Path(*entry.paths[:1]).stem or spotify_id,
        artists=[entry.artist] if entry.artist else [],
        album=entry.album or None,
        duration_ms=entry.duration_ms,
        path=next(iter(entry.paths), spotify_uri),
        start_ms=entry.start_ms,
        spotify_uri=spotify_uri,
    )
