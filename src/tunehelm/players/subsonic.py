"""Subsonic and OpenSubsonic servers, such as Navidrome, gonic and Supysonic."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from typing import BinaryIO

from tunehelm.catalog.playlist_marks import MADE_BY
from tunehelm.players.fields import Json, field, moment, number, rows, tags_of, text
from tunehelm.players.http import IDS_IN_A_URL, PAGE, chunks
from tunehelm.players.protocol import (
    Item,
    Playlist,
    RefusedError,
    ServerError,
    Streamer,
    rating_of,
)
from tunehelm.players.subsonic_api import NOT_FOUND, Api

NO_SUCH_CALL = (NOT_FOUND, 404, 501)
MOST_CHECKED = 200  # of the tracks that a listing lacks


class Subsonic(Streamer):
    def __init__(self, address: str, user: str) -> None:
        self._api = Api(address, user)
        self.address, self._user, self._call = self._api.address, user, self._api.call

    def log_in(self, secret: str) -> str:
        self._api.log_in(secret)
        return secret

    def libraries(self) -> dict[str, str]:
        folders = rows(self._call("getMusicFolders"), "musicFolders", "musicFolder")
        return {text(it.get("id")): text(it.get("name")) for it in folders}

    def items(self, libraries: Sequence[str] | None) -> Iterator[Item]:
        starred = self._starred()
        for within in [{}] if libraries is None else [{"musicFolderId": it} for it in libraries]:
            for song in self._songs(within):
                if not (song.get("isVideo") is True or song.get("isDir") is True):
                    yield _item(song, text(song["id"]) in starred)

    def confirm_gone(self, missing: Sequence[str], present: str) -> set[str]:
        """There is no total, and Navidrome gives an empty page when its database fails."""
        if not self._has(present):
            return set()
        asked = missing[:: len(missing) // MOST_CHECKED + 1]
        gone = {id_ for id_ in asked if self._has(id_) is False}
        return set(missing) if len(gone) == len(asked) else gone

    def playlists(self) -> list[Playlist]:
        return [
            Playlist(text(it.get("id")), text(it.get("name")), MADE_BY in text(it.get("comment")))
            for it in rows(self._call("getPlaylists"), "playlists", "playlist")
            if not self._user or text(it.get("owner")).casefold() in ("", self._user.casefold())
            if not it.get("readonly")  # a smart playlist, or someone else's
        ]

    def entries(self, playlist: str) -> list[str]:
        reply = self._call("getPlaylist", id=playlist)
        return [text(song.get("id")) for song in rows(reply, "playlist", "entry")]

    def create(self, name: str, items: Sequence[str]) -> str:
        before = {it.id for it in self.playlists()}
        self._call("createPlaylist", repeatable=False, name=name, songId=items[:IDS_IN_A_URL])
        # Only from version 1.14 does the reply hold the playlist.
        new = [it for it in self.playlists() if it.id not in before]
        if not (made := [it.id for it in new if it.name == name or len(new) == 1]):
            raise ServerError(f"{self.address} made no playlist. May this login make one?")
        try:
            with suppress(RefusedError):  # the store's record of it serves in place of the mark
                self._call("updatePlaylist", playlistId=made[0], comment=MADE_BY, public="false")
            self._append(made[0], items[IDS_IN_A_URL:])
        except ServerError:
            with suppress(ServerError):
                self._call("deletePlaylist", id=made[0])
            raise
        return made[0]

    def replace(self, playlist: str, items: Sequence[str]) -> None:
        if len(items) <= IDS_IN_A_URL:
            self._call("createPlaylist", playlistId=playlist, songId=items)
        elif not self._api.took_form("createPlaylist", playlistId=playlist, songId=items):
            old = len(self.entries(playlist))
            self._append(playlist, items)
            self._remove_first(playlist, old)
            return
        with suppress(RefusedError):  # only needed where the server added to the old tracks
            self._remove_first(playlist, len(self.entries(playlist)) - len(items))

    def download(self, item: str, file: BinaryIO) -> None:
        self._api.download(item, file)

    def artist_name(self, artist: str) -> str:
        return text(field(self._call("getArtist", id=artist), "artist", "name"))

    def close(self) -> None:
        self._api.close()

    def _starred(self) -> set[str]:
        """For servers that do not say so on the song."""
        try:
            return {
                text(it.get("id")) for it in rows(self._call("getStarred2"), "starred2", "song")
            }
        except RefusedError:
            return set()

    def _songs(self, within: Json) -> Iterator[Json]:
        def searched(offset: int) -> list[Json]:
            page: Json = {
                "artistCount": 0,
                "albumCount": 0,
                "songCount": PAGE,
                "songOffset": offset,
            }
            reply = self._call("search3", query="", **page, **within)
            return rows(reply, "searchResult3", "song")

        def albums(offset: int) -> list[Json]:
            page: Json = {"type": "alphabeticalByName", "size": PAGE, "offset": offset}
            return rows(self._call("getAlbumList2", **page, **within), "albumList2", "album")

        # Only OpenSubsonic promises that an empty search finds everything.
        refusal = None
        try:
            first = searched(0)
        except RefusedError as error:
            first, refusal = [], error
        if first and (yield from _paged(searched, first)):
            return
        try:
            first_albums = albums(0)
        except RefusedError as error:
            if refusal or len(first) == PAGE or error.code not in NO_SUCH_CALL:
                raise
            return  # the search found nothing, or gave all that it had at once
        if refusal and not first_albums:
            raise refusal
        for album in _paged(albums, first_albums):
            songs = rows(self._call("getAlbum", id=album["id"]), "album", "song")
            yield from (song for song in songs if "id" in song)

    def _has(self, item: str) -> bool | None:
        try:
            return bool(rows(self._call("getSong", id=item), "song")) or None
        except RefusedError as error:
            return False if error.code == NOT_FOUND else None

    def _append(self, playlist: str, items: Sequence[str]) -> None:
        for part in chunks(items):
            self._call("updatePlaylist", repeatable=False, playlistId=playlist, songIdToAdd=part)

    def _remove_first(self, playlist: str, count: int) -> None:
        for places in chunks(range(count)[::-1]):
            self._call(
                "updatePlaylist", repeatable=False, playlistId=playlist, songIndexToRemove=[*places]
            )


def _paged(page_at: Callable[[int], list[Json]], first: list[Json]) -> Generator[Json, None, bool]:
    """Returns False if the server heeds no offset. Only an empty page, seen twice, is the end."""
    seen: set[str] = set()
    page, offset = first, 0
    while page:
        fresh = {text(row["id"]): row for row in page if "id" in row}
        if fresh.keys() <= seen:
            return False
        yield from (row for id_, row in fresh.items() if id_ not in seen)
        seen |= fresh.keys()
        offset += len(page)
        page = page_at(offset) or page_at(offset)
    return True


def _item(song: Json, is_starred: bool) -> Item:
    tags = tags_of(
        title=song.get("title"),
        artist=[it.get("name") for it in rows(song, "artists")] or song.get("artist"),
        albumartist=song.get("displayAlbumArtist"),
        album=song.get("album"),
        genre=[it.get("name") for it in rows(song, "genres")] or song.get("genre"),
        year=song.get("year"),
        track=song.get("track"),
        disc=song.get("discNumber"),
        musicbrainz_trackid=song.get("musicBrainzId"),
        isrc=song.get("isrc"),
    )
    liked = is_starred or bool(song.get("starred"))
    return Item(
        text(song["id"]),
        tags,
        text(song.get("path")),
        number(song.get("duration")),
        rating_of(number(song.get("userRating")), liked=liked),
        int(number(song.get("playCount"))),
        last_played=moment(song.get("played")),
    )
