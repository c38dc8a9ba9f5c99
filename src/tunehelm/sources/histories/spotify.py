"""Spotify's two exports: the extended streaming history, and the account data."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from datetime import tzinfo
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote_plus

from tunehelm.catalog.records import Standing
from tunehelm.sources.codes import as_spotify_id
from tunehelm.sources.histories.history import (
    NO_NAMES,
    NOT_MUSIC,
    LeftOutError,
    Song,
    epoch_seconds,
    is_dated,
    known_numbers,
    number,
    outcome_of,
    tidy,
)
from tunehelm.sources.histories.reader import Reader, iso_seconds
from tunehelm.sources.histories.rows import (
    csv_rows,
    find_header,
    has_columns,
    has_keys,
    header_with,
    holds_json,
    is_json,
)
from tunehelm.sources.members import Member

LOCAL = "spotify:local:"
_TITLE = "master_metadata_track_name"
_IS_EXTENDED = has_columns("ts", "ms_played", _TITLE)
_BY_LISTENER = {"fwdbtn", "backbtn", "endplay"}
_BY_LISTENER |= {"clickrow", "clickside", "playbtn", "popup", "uriopen"}  # until about 2017
_NO_REASON = {"", "unknown", None}
# Histories that were turned into CSV spell these out.
_FLAGS = {True: 1.0, "true": 1.0, "True": 1.0, "TRUE": 1.0}
_FLAGS |= {False: 0.0, "false": 0.0, "False": 0.0, "FALSE": 0.0}
_LIKES = re.compile(r'\s*\{\s*"tracks"\s*:\s*\[\s*\{\s*"artist".*\s*"album".*\s*"track"')


@lru_cache(maxsize=2**16)
def song_at(uri: str | None, title: str, artist: str, album: str, standing: Standing) -> Song:
    """A track under its URI, or by its names in an export too old to have one."""
    if not title or not artist:
        raise LeftOutError(NO_NAMES)
    code = as_spotify_id(uri or "")
    return Song(title, artist, album, code and f"spotify:track:{code}", standing, code)


def local_song(uri: str) -> Song:
    """A file on the listener's computer, which Spotify knows only by its tags."""
    artist, album, title, seconds = map(unquote_plus, uri.removeprefix(LOCAL).split(":"))
    if not title:
        raise LeftOutError(NO_NAMES)
    length = known_numbers(duration_ms=number(seconds) * 1000)
    return Song(title, artist, album, "" if artist else uri, Standing.LISTED, columns=length)


class ExtendedHistory(Reader):
    source, format = "spotify", "Spotify extended history"

    @staticmethod
    def recognises(head: str) -> bool:
        return _TITLE in head and (is_json(head) or bool(find_header(head, _IS_EXTENDED)))

    def read(self, member: Member) -> None:
        rows = self.json_rows(member) if holds_json(member) else self._csv_rows(member.text())
        self.history.each(rows, self._add)

    def _csv_rows(self, text: str) -> Iterator[dict[str, str]]:
        header = header_with(text, _IS_EXTENDED)
        names = [cell.lower() for cell in header.cells]
        for row in csv_rows(text, header, range(len(names)), self.history.report):
            yield dict(zip(names, row, strict=True))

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
            row.get("master_metadata_album_artist_name", ""),
            row.get("master_metadata_album_album_name", ""),
            Standing.HEARD,
        )
        shuffled = _FLAGS.get(row.get("shuffle", ""), math.nan)
        self.history.listen(song, _start(row, ms_played), outcome, ms_played, shuffled)


def _start(row: dict[str, Any], ms_played: float) -> float:
    """`ts` is when playback stopped or, for a listen made offline, when it was reported."""
    end = iso_seconds(row["ts"])
    if _FLAGS.get(row.get("offline", False)):
        start = epoch_seconds(row.get("offline_timestamp"))
        if is_dated(start) and start <= end:
            return start
    return end - ms_played / 1000


class AccountHistory(Reader):
    """The last year's listens, with neither ids nor reasons, and with times to the minute."""

    # A source of its own, since the extended history holds the same listens.
    source, format = "spotify-account", "Spotify account history"

    def __init__(self, listener: str, zone: tzinfo | None) -> None:
        super().__init__(listener, zone)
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


class SavedMusic(Reader):
    """The playlists and the library in the account data."""

    source, format = "spotify", "Spotify playlists and likes"

    def __init__(self, listener: str, zone: tzinfo | None) -> None:
        super().__init__(listener, zone)
        self._namesakes = Counter[tuple[Path, str]]()

    @staticmethod
    def recognises(head: str) -> bool:
        if has_keys(head, "playlists", "items"):
            return has_keys(head, "lastModifiedDate") or has_keys(head, "trackName")
        # In a large library, the other lists lie beyond the head.
        return has_keys(head, "bannedTracks") or bool(_LIKES.match(head))

    def read(self, member: Member) -> None:
        documents = self.json_rows(member)
        self.history.each(list(documents), lambda said: self._add(said, member.path.parent))

    def _add(self, document: dict[str, Any], folder: Path) -> None:
        history = self.history
        history.each(document.get("playlists") or (), lambda it: self._add_playlist(it, folder))
        for place in history.each(document.get("tracks") or (), self._saved):
            history.ratings[place] = 1
        for place in history.each(document.get("bannedTracks") or (), self._banned):
            history.ratings[place] = -1
        history.each(document.get("other") or (), lambda uri: history.track(local_song(uri)))
        for key, reason in (
            ("albums", "saved album, with no list of its tracks"),
            ("artists", "followed artist"),
            ("bannedArtists", "banned artist; use tunehelm ban"),
            ("shows", NOT_MUSIC),
            ("episodes", NOT_MUSIC),
        ):
            history.report.leave_out(reason, len(document.get(key) or ()))

    def _add_playlist(self, playlist: dict[str, Any], folder: Path) -> None:
        tracks = self.history.each(playlist.get("items") or (), self._entry)
        name = tidy(playlist["name"])
        # Playlists have no ids, and two may share a name.
        self._namesakes[folder, name] += 1
        self.history.playlist(f"{name}/{self._namesakes[folder, name]}", name, tracks)

    def _entry(self, item: dict[str, Any]) -> int:
        if track := item.get("track"):
            names = track["trackName"], track["artistName"], track.get("albumName")
            return self.history.track(song_at(track.get("trackUri"), *names, Standing.LISTED))
        if local := item.get("localTrack"):
            return self.history.track(local_song(local["uri"]))
        raise LeftOutError(NOT_MUSIC if item.get("episode") or item.get("audiobook") else NO_NAMES)

    def _saved(self, item: dict[str, Any], standing: Standing = Standing.LISTED) -> int:
        names = item["track"], item["artist"], item.get("album", "")
        return self.history.track(song_at(item.get("uri"), *names, standing))

    def _banned(self, item: dict[str, Any]) -> int:
        return self._saved(item, Standing.HEARD)
