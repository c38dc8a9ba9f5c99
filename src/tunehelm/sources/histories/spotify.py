"""Spotify's listens: the extended streaming history, and the year in the account data."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from tunehelm.catalog.records import Standing
from tunehelm.sources.codes import as_spotify_id
from tunehelm.sources.histories.fields import (
    NO_NAMES,
    NOT_MUSIC,
    LeftOutError,
    epoch_seconds,
    is_dated,
    iso_seconds,
    number,
    outcome_of,
)
from tunehelm.sources.histories.reader import Context, Reader
from tunehelm.sources.histories.rows import (
    csv_rows,
    find_header,
    has_columns,
    has_keys,
    header_with,
    holds_json,
    named_columns,
)
from tunehelm.sources.histories.songs import Song
from tunehelm.sources.members import Member
from tunehelm.sources.tables import values
from tunehelm.sources.tables.times import read_time_texts

_TITLE = "master_metadata_track_name"
_ARTIST, _ALBUM = "master_metadata_album_artist_name", "master_metadata_album_album_name"
_IS_EXTENDED = has_columns("ts", "ms_played", _TITLE)
_BY_LISTENER = {"fwdbtn", "backbtn", "endplay"}
_BY_LISTENER |= {"clickrow", "clickside", "playbtn", "popup", "uriopen"}  # until about 2017
_NO_REASON = {"", "unknown", None}
_FLAGS = {True: 1.0, "true": 1.0, False: 0.0, "false": 0.0}
# The fields that are read, by kind, for a history that was turned into CSV.
_TEXTS = (
    _TITLE,
    _ARTIST,
    _ALBUM,
    "spotify_track_uri",
    "episode_name",
    "audiobook_title",
    "reason_end",
)
_NUMBERS = ("ms_played", "offline_timestamp")
_SWITCHES = ("shuffle", "skipped", "offline", "incognito_mode")


@lru_cache(maxsize=2**16)
def song_at(uri: str | None, title: str, artist: str, album: str, standing: Standing) -> Song:
    """A track under its URI, or by its names in an export too old to have one."""
    if not title or not artist:
        raise LeftOutError(NO_NAMES)
    code = as_spotify_id(uri or "")
    return Song(title, artist, album, code and f"spotify:track:{code}", standing, code)


class ExtendedHistory(Reader):
    source, format = "spotify", "Spotify extended history"

    @staticmethod
    def recognises(head: str) -> bool:
        return has_keys(head, _TITLE) or bool(find_header(head, _IS_EXTENDED))

    def read(self, member: Member) -> None:
        rows = self.json_rows(member) if holds_json(member) else self._csv_rows(member.text())
        self.history.each(rows, self._add)

    def _csv_rows(self, text: str) -> Iterator[dict[str, Any]]:
        header = header_with(text, _IS_EXTENDED)
        names = [*_TEXTS, *_NUMBERS, *_SWITCHES, "ts"]
        rows = list(csv_rows(text, header, named_columns(header, *names), self.history.report))
        columns = (_read_column(name, [row[at] for row in rows]) for at, name in enumerate(names))
        return (dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True))

    def _add(self, row: dict[str, Any]) -> None:
        if _FLAGS.get(row.get("incognito_mode", False)):
            raise LeftOutError("private session")
        if not row.get(_TITLE):
            spoken = row.get("episode_name") or row.get("audiobook_title")
            raise LeftOutError(NOT_MUSIC if spoken else NO_NAMES)
        ms_played, reason = number(row["ms_played"]), row.get("reason_end")
        # "skipped" was never set from 2015 to 2022, so it counts only where no reason is given.
        skipped = reason in _BY_LISTENER or (
            reason in _NO_REASON and bool(_FLAGS.get(row.get("skipped", False)))
        )
        outcome = outcome_of(ms_played, finished=reason == "trackdone", ended_by_listener=skipped)
        song = song_at(
            row.get("spotify_track_uri"),
            row[_TITLE],
            row.get(_ARTIST, ""),
            row.get(_ALBUM, ""),
            Standing.HEARD,
        )
        shuffled = _FLAGS.get(row.get("shuffle", ""), math.nan)
        self.history.listen(song, _start(row, ms_played), outcome, ms_played, shuffled)


def _read_column(name: str, cells: list[str]) -> list[Any]:
    """A spreadsheet may have respelt the values. As in the JSON, one that is absent is None."""
    if name in _TEXTS:
        return cells
    if name == "ts":
        return read_time_texts(cells).tolist()
    found = values.flags(cells) if name in _SWITCHES else values.numbers(cells, whole=True)
    return [value if cell else None for cell, value in zip(cells, found.tolist(), strict=True)]


def _start(row: dict[str, Any], ms_played: float) -> float:
    """`ts` is when playback stopped or, for a listen made offline, when it was reported."""
    end = row["ts"] if isinstance(row["ts"], float) else iso_seconds(row["ts"])
    if _FLAGS.get(row.get("offline", False)):
        start = epoch_seconds(row.get("offline_timestamp"))
        if is_dated(start) and start <= end:
            return start
    return end - ms_played / 1000


class AccountHistory(Reader):
    """The last year's listens, with neither ids nor reasons, and with times to the minute."""

    # A source of its own, since the extended history holds the same listens.
    source, format = "spotify-account", "Spotify account history"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._starts: dict[tuple[float, float, Song], float] = {}
        self._last_start = 0.0

    @staticmethod
    def recognises(head: str) -> bool:
        return has_keys(head, "endTime", "msPlayed")

    def read(self, member: Member) -> None:
        self.history.each(self.json_rows(member), self._add)

    def _add(self, row: dict[str, Any]) -> None:
        if row.get("podcastName") or row.get("episodeName") or row.get("audiobookName"):
            raise LeftOutError(NOT_MUSIC)
        song = Song(row.get("trackName", ""), row.get("artistName", ""))
        if song == Song("Unknown Track", "Unknown Artist"):
            raise LeftOutError(NO_NAMES)
        end, ms_played = iso_seconds(row["endTime"]), number(row["msPlayed"])
        outcome = outcome_of(ms_played, finished=False, ended_by_listener=ms_played > 0)
        start = math.floor(end - ms_played / 1000)
        # It began within a minute of this. Only the order of the rows says which came first.
        if start <= self._last_start < start + 60:
            start = math.floor(self._last_start) + 1
        self._last_start = self._starts.setdefault((end, ms_played, song), start)
        self.history.listen(song, self._last_start, outcome, ms_played)
