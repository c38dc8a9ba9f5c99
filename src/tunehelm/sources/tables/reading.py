"""From a table's rows to a batch."""

from pathlib import Path

import numpy as np

from tunehelm.catalog.arrays import Bools, Floats, Ints, Ragged
from tunehelm.catalog.batch import (
    SKIP_UNDER_MS,
    TABLES,
    Batch,
    Listens,
    Outcome,
    Playlists,
    Tallies,
)
from tunehelm.catalog.names import fold
from tunehelm.errors import InputError
from tunehelm.sources.tables.columns import read_role
from tunehelm.sources.tables.layout import Layout
from tunehelm.sources.tables.ratings import scaled_ratings
from tunehelm.sources.tables.table import Cells
from tunehelm.sources.tables.times import read_times
from tunehelm.sources.tables.tracks import TrackCells, read_tracks


def read_batch(layout: Layout, path: Path, source: str = TABLES) -> Batch:
    table = layout.table
    batch = Batch(path, table.format, source, report=table.report)
    rows = _Rows(layout)
    batch.mentions, tracks = read_tracks(layout, rows.named, rows.used, path.absolute().parent)
    if layout.has_playlists:
        batch.playlists = _playlists(layout, rows, tracks)
    if layout.has("time", "plays", "rating"):
        _add_history(batch, layout, rows, tracks)
    elif not layout.has_playlists:
        _check_tracks(batch, layout, int(rows.used.sum()))
    if not batch.mentions and table.report.left_out and not table.is_part:
        reason, count = table.report.left_out.most_common(1)[0]
        details = " ".join([f"({reason}: {count:,}).", *table.report.notes])
        raise InputError(f"None of its rows can be used {details} Check it, or use --column.")
    if not len(table) and not table.is_part:
        table.report.notes.append("It has a header but no rows.")
    return batch


class _Rows:
    """Which rows can be used, and for what. The others are counted with their reason."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.named = TrackCells.of(layout)
        self._identified = self.named.identified
        reason = "no track id" if layout.has("track_id") else "no artist or no title"
        layout.table.report.leave_out(reason, (~self._identified).sum())
        self.listeners = layout.cells("listener")
        # Among named listeners, a blank is a stranger and not the home's owner.
        is_named = layout.has("listener") if layout.table.is_part else any(self.listeners.texts)
        self._owned = self.listeners.filled | (not is_named)
        self.playlists = _playlist_ids(layout, self.listeners)
        self.numbers = {role: _numbers(layout, role) for role in ("time", "plays", "rating")}
        if layout.has("rating"):
            said, header = self.numbers["rating"], layout.header("rating")
            self.numbers["rating"] = scaled_ratings(said, header, layout.table.report)
        usable = {
            "playlist_id": self.playlists.filled,
            "time": self._owned & (self.numbers["time"] >= 0),
            "plays": self._owned & (self.numbers["plays"] >= 0),
            "rating": self._owned & ~np.isnan(self.numbers["rating"]),
        }
        self.of_kind = {role: rows & self._identified for role, rows in usable.items()}
        self.used = self._used()

    def _used(self) -> Bools:
        layout = self._layout
        kinds = ["playlist id"] * layout.has_playlists
        kinds += [role for role in self.numbers if layout.has(role)]
        # A row with names is still a track where it is in no playlist or was never played.
        if not kinds or (layout.has_names and not layout.is_history):
            return self._identified
        used = np.logical_or.reduce(list(self.of_kind.values()))
        unused = self._identified & ~used
        layout.table.report.leave_out("no listener", (unused & ~self._owned).sum())
        layout.table.report.leave_out(f"no valid {kinds[0]}", (unused & self._owned).sum())
        return used


def _numbers(layout: Layout, role: str) -> Floats:
    """A number for each row, or NaN."""
    if not layout.has(role):
        return np.broadcast_to(np.nan, len(layout.table))
    if role == "time":
        return read_times(layout.table, layout.columns[role])
    cells = layout.cells(role)
    return read_role(layout.table, role, layout.header(role), cells.texts)[cells.codes]


def _playlist_ids(layout: Layout, listeners: Cells) -> Cells:
    if layout.has("playlist_id") or not layout.has_playlists:
        return layout.cells("playlist_id")
    names = layout.cells("playlist_name")
    if not layout.has("listener"):
        return names
    # Many listeners have a "Favourites".
    pairs = listeners.codes.astype(np.int64) * len(names.texts) + names.codes
    _, firsts, codes = np.unique(pairs, return_index=True, return_inverse=True)
    both = zip(listeners.at(firsts), names.at(firsts), strict=True)
    return Cells([name and f"{listener}/{name}" for listener, name in both], codes)


def _playlists(layout: Layout, rows: _Rows, tracks: Ints) -> Playlists:
    table, entries = layout.table, np.flatnonzero(rows.of_kind["playlist_id"])
    ordered = layout.has("position") or not layout.is_spotify_songs
    if not ordered:
        pairs = rows.playlists.codes[entries].astype(np.int64) * len(tracks) + tracks[entries]
        firsts = np.sort(np.unique(pairs, return_index=True)[1])
        table.report.leave_out("repeats a track in its playlist", len(entries) - len(firsts))
        table.report.notes.append("Its rows are not known to be in playing order.")
        entries = entries[firsts]
    # An entry with no position goes last.
    entries = entries[np.argsort(_numbers(layout, "position")[entries], kind="stable")]
    ids = rows.playlists.take(entries)
    count = len(ids.texts)
    names = layout.cells("playlist_name").take(entries).last_by(ids.codes, count)
    listed = Ragged.grouped(ids.codes, tracks[entries], count)
    in_order = np.full(count, ordered)
    in_order[ids.codes[_numbers(layout, "in_order")[entries] == 0]] = False
    return Playlists(ids.texts, names.at(np.arange(count)), listed, in_order.tolist())


def _add_history(batch: Batch, layout: Layout, rows: _Rows, tracks: Ints) -> None:
    timed, counted, rated = (rows.of_kind[role] for role in ("time", "plays", "rating"))
    theirs = timed | counted | rated
    listeners = rows.listeners.take(theirs)
    batch.listeners = listeners.texts
    _note_lookalikes(batch)
    whose = np.zeros(len(tracks), np.int32)
    whose[theirs] = listeners.codes
    if layout.has("time"):
        ms_played = _numbers(layout, "ms_played")[timed]
        outcomes = _outcomes(_numbers(layout, "skipped")[timed], ms_played)
        times = rows.numbers["time"][timed]
        shuffled = _numbers(layout, "shuffled")[timed] if layout.has("shuffled") else None
        batch.listens = Listens(whose[timed], tracks[timed], times, outcomes, ms_played, shuffled)
    if layout.has("plays"):
        plays = rows.numbers["plays"][counted].round()
        batch.play_counts = Tallies(whose[counted], tracks[counted], plays).summed()
        if repeats := len(plays) - len(batch.play_counts.values):
            batch.report.notes.append(
                f"{repeats:,} rows repeat a pair, and their plays were added."
            )
    if layout.has("skips"):
        skips = _numbers(layout, "skips").round()
        skipped = counted & (skips > 0)
        batch.skip_counts = Tallies(whose[skipped], tracks[skipped], skips[skipped]).summed()
    if layout.has("rating"):
        # The store keeps the first of a pair's ratings, and the last row should win.
        last_first = np.flatnonzero(rated)[::-1]
        ratings = rows.numbers["rating"][last_first]
        batch.ratings = Tallies(whose[last_first], tracks[last_first], ratings)


def _note_lookalikes(batch: Batch) -> None:
    spellings: dict[str, str] = {}
    for name in batch.listeners:
        if (other := spellings.setdefault(fold(name), name)) != name:
            batch.report.notes.append(f"{other!r} and {name!r} were kept as different listeners.")
            return


def _outcomes(skipped: Floats, ms_played: Floats) -> Floats:
    """The table's own word, or else what the time played suggests."""
    skipped = np.where(np.isnan(skipped) & (ms_played >= 0), ms_played < SKIP_UNDER_MS, skipped)
    return np.select([skipped == 1, skipped == 0], [Outcome.SKIPPED, Outcome.PLAYED], np.nan)


def _check_tracks(batch: Batch, layout: Layout, row_count: int) -> None:
    """Tell a table that adds columns to known tracks from one whose headers were not understood."""
    repeats = row_count - len(batch.mentions)
    if repeats and not layout.has("title", "artist", "available"):
        raise InputError(layout.lacks("playlist_id", "time", "plays"))
    batch.report.leave_out("repeats a track; the last row's values were kept", repeats)
    if repeats and layout.extras:
        batch.report.notes.append(
            "It was read as a table of tracks. If it holds playlists or listens, "
            "add --column playlist_id=HEADER or --column time=HEADER."
        )
    if layout.has_names or layout.has("path") or not batch.mentions:
        return
    if layout.has("title", "artist") or layout.extras or len(layout.columns) == 1:
        missing = [role for role in ("title", "artist") if not layout.has(role)]
        batch.refusal_unless_known = f"{batch.path}: {layout.lacks(*missing)}"
