"""The playlists and the library in Spotify's account data."""

import re
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import unquote_plus

from tunehelm.catalog.records import Standing
from tunehelm.sources.histories.fields import (
    NO_NAMES,
    NOT_MUSIC,
    LeftOutError,
    known_numbers,
    number,
    tidy,
)
from tunehelm.sources.histories.reader import Context, Reader
from tunehelm.sources.histories.rows import has_keys
from tunehelm.sources.histories.songs import Song
from tunehelm.sources.histories.spotify import song_at
from tunehelm.sources.members import Member

LOCAL = "spotify:local:"
_LIKES = re.compile(r'\s*\{\s*"tracks"\s*:\s*\[\s*\{\s*"artist".*\s*"album".*\s*"track"')


class SavedMusic(Reader):
    source, format = "spotify", "Spotify playlists and likes"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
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


def local_song(uri: str) -> Song:
    """A file on the listener's computer, which Spotify knows only by its tags."""
    artist, album, title, seconds = map(unquote_plus, uri.removeprefix(LOCAL).split(":"))
    if not title:
        raise LeftOutError(NO_NAMES)
    length = known_numbers(duration_ms=number(seconds) * 1000)
    return Song(title, artist, album, "" if artist else uri, Standing.LISTED, columns=length)
