"""Plex Media Server."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, BinaryIO
from urllib.parse import quote

from tunehelm.catalog.playlist_marks import MADE_BY
from tunehelm.players.fields import Json, field, number, rows, tags_of, text
from tunehelm.players.http import IDS_IN_A_URL, PAGE, Http, chunks
from tunehelm.players.protocol import (
    Item,
    LoginError,
    Playlist,
    RefusedError,
    ServerError,
    Streamer,
    rating_of,
)

TRACK_TYPE = 10
OWNERS_ACCOUNT = 1


class Plex(Streamer):
    secret_name = "token"

    def __init__(self, address: str, user: str) -> None:
        self._http = Http(address, without=("/index.html", "/web"))
        self.address, self._machine = self._http.address, ""

    def log_in(self, secret: str) -> str:
        self._http.hide(secret)
        self._http.headers["X-Plex-Token"] = quote(secret.strip())
        self._machine = text(self._call("GET", "/").get("machineIdentifier"))
        if not self._machine:
            raise ServerError(f"{self.address} did not answer as Plex does. Check the address.")
        return secret

    def libraries(self) -> dict[str, str]:
        sections = rows(self._call("GET", "/library/sections"), "Directory")
        music = (it for it in sections if it.get("type") == "artist")
        return {text(it.get("key")): text(it.get("title")) for it in music}

    def items(self, libraries: Sequence[str] | None) -> Iterator[Item]:
        for section in self.libraries() if libraries is None else libraries:
            path = f"/library/sections/{quote(section, '')}/all"
            yield from map(_item, self._all(path, type=TRACK_TYPE, sort="addedAt"))

    def plays(self, since: float) -> Iterator[tuple[str, float]]:
        """The server's owner sees everyone's history, and anyone else only their own."""
        wanted: Json = {"viewedAt>": int(since), "sort": "viewedAt:asc"}
        with suppress(LoginError, RefusedError):
            self._call("GET", "/accounts")  # which is for the owner alone
            wanted["accountID"] = OWNERS_ACCOUNT
        for section in self.libraries():
            with suppress(LoginError, RefusedError):
                path = "/status/sessions/history/all"
                for play in self._all(path, librarySectionID=section, **wanted):
                    if when := number(play.get("viewedAt")):
                        yield text(play.get("ratingKey")), when

    def playlists(self) -> list[Playlist]:
        return [
            Playlist(_key(it), text(it.get("title")), MADE_BY in text(it.get("summary")))
            for it in self._all("/playlists", playlistType="audio")
            if not number(it.get("smart"))
        ]

    def entries(self, playlist: str) -> list[str]:
        return [item for item, _ in self._entries(playlist)]

    def create(self, name: str, items: Sequence[str]) -> str:
        about = {"type": "audio", "title": name, "smart": 0, "uri": self._uri(items[:IDS_IN_A_URL])}
        made = rows(self._call("POST", "/playlists", repeatable=False, **about), "Metadata")
        if not made:
            raise ServerError(f"{self.address} made no playlist. May this login make one?")
        playlist = _key(made[0])
        try:
            self._call("PUT", _path(playlist), summary=MADE_BY)
            self._append(playlist, items[IDS_IN_A_URL:])
        except ServerError:
            with suppress(ServerError):
                self._call("DELETE", _path(playlist))
            raise
        return playlist

    def replace(self, playlist: str, items: Sequence[str]) -> None:
        """No call does this at once, and Plex does not add a track that the playlist holds."""
        held, wanted = set(self.entries(playlist)), set(items)
        self._append(playlist, [it for it in items if it not in held])
        entry_of: dict[str, str] = {}
        for item, entry in self._entries(playlist):
            if item in wanted and item not in entry_of:
                entry_of[item] = entry
            else:
                self._call("DELETE", f"{_path(playlist)}/items/{entry}")
        order, goal = list(entry_of.values()), [entry_of[it] for it in items if it in entry_of]
        for at, entry in enumerate(goal):
            # What is out of place sinks to the end as the rest moves up past it.
            if order[at] != entry:
                after: Json = {"after": goal[at - 1]} if at else {}
                self._call("PUT", f"{_path(playlist)}/items/{entry}/move", **after)
                order.insert(at, order.pop(order.index(entry)))

    def download(self, item: str, file: BinaryIO) -> None:
        tracks = rows(self._call("GET", f"/library/metadata/{quote(item, '')}"), "Metadata")
        path = text(_part(tracks[0]).get("key")) if tracks else ""
        if not path.startswith("/"):
            raise RefusedError(f"{self.address} has no file for this track.", 0)
        self._http.download(path, file)

    def close(self) -> None:
        self._http.close()

    def _entries(self, playlist: str) -> list[tuple[str, str]]:
        """Each entry's track, and its own id."""
        found = self._all(f"{_path(playlist)}/items")
        return [(_key(it), quote(text(it.get("playlistItemID")), "")) for it in found]

    def _append(self, playlist: str, items: Sequence[str]) -> None:
        for part in chunks(items):
            self._call("PUT", f"{_path(playlist)}/items", repeatable=False, uri=self._uri(part))

    def _uri(self, items: Sequence[str]) -> str:
        library = f"server://{self._machine}/com.plexapp.plugins.library"
        return f"{library}/library/metadata/{','.join(items)}"

    def _call(self, method: str, path: str, *, repeatable: bool = True, **params: Any) -> Json:
        reply = self._http.json(method, path, params=params, repeatable=repeatable)
        return next(iter(rows(reply, "MediaContainer")), {})

    def _all(self, path: str, **params: Any) -> Iterator[Json]:
        def paging(offset: int) -> Json:
            return {"X-Plex-Container-Start": offset, "X-Plex-Container-Size": PAGE, **params}

        def read(reply: Any) -> tuple[list[Json], Any]:
            page = field(reply, "MediaContainer")
            return rows(page, "Metadata"), field(page, "totalSize") or field(page, "size")

        return self._http.pages(path, paging, read)


def _path(playlist: str) -> str:
    return f"/playlists/{quote(playlist, '')}"


def _key(row: Json) -> str:
    return text(row.get("ratingKey"))


def _part(track: Json) -> Json:
    return next((part for media in rows(track, "Media") for part in rows(media, "Part")), {})


def _item(track: Json) -> Item:
    tags = tags_of(
        title=track.get("title"),
        artist=track.get("originalTitle"),  # set only where it is not the album's artist
        albumartist=track.get("grandparentTitle"),
        album=track.get("parentTitle"),
        genre=[it.get("tag") for it in rows(track, "Genre")],
        year=track.get("parentYear") or track.get("year"),
        track=track.get("index"),
        disc=track.get("parentIndex"),
    )
    return Item(
        _key(track),
        tags,
        text(_part(track).get("file")),
        number(track.get("duration")) / 1000,
        rating_of(number(track.get("userRating")) / 2),
        int(number(track.get("viewCount"))),
        int(number(track.get("skipCount"))),
    )
