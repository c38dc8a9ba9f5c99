"""Jellyfin, from version 10.9, which brought private playlists."""

import platform
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from typing import Any, BinaryIO
from urllib.parse import quote

from tunehelm.errors import InputError
from tunehelm.players.fields import Json, field, moment, number, rows, tags_of, text
from tunehelm.players.http import PAGE, Http
from tunehelm.players.protocol import Item, Playlist, ServerError, Streamer, rating_of

TICKS_A_SECOND = 10**7


class Jellyfin(Streamer):
    def __init__(self, address: str, user: str) -> None:
        self._http = Http(address, without=("/index.html", "/web"))
        if not user:
            raise InputError("Jellyfin needs the name that you sign in with. Add --user NAME.")
        self.address, self._user, self._user_id = self._http.address, user, ""

    def log_in(self, secret: str) -> str:
        """The password is traded for a token. An API key has no user, and so no playlists."""
        self._http.hide(secret)
        self._authorise("")
        login = {"Username": self._user, "Pw": secret}
        reply = self._http.json("POST", "/Users/AuthenticateByName", json=login)
        token = self._required(reply, "AccessToken")
        self._user_id = self._required(reply, "User", "Id")
        self._authorise(token)
        return token

    def resume(self, kept: str) -> None:
        self._authorise(kept)
        self._user_id = self._required(self._http.json("GET", "/Users/Me"), "Id")

    def libraries(self) -> dict[str, str]:
        views = rows(
            self._http.json("GET", "/UserViews", params={"userId": self._user_id}), "Items"
        )
        music = (it for it in views if it.get("CollectionType") in ("music", None))
        return {text(it.get("Id")): text(it.get("Name")) for it in music}

    def items(self, libraries: Sequence[str] | None) -> Iterator[Item]:
        for within in [{}] if libraries is None else [{"parentId": it} for it in libraries]:
            yield from map(_item, self._search("Audio", "Genres,Path,ProviderIds", **within))

    def playlists(self) -> list[Playlist]:
        """No field names the owner, but only they and an administrator may delete one."""
        return [
            Playlist(text(it.get("Id")), text(it.get("Name")))
            for it in self._search("Playlist", "CanDelete")
            if it.get("CanDelete") is not False and it.get("MediaType") != "Video"
        ]

    def entries(self, playlist: str) -> list[str]:
        return [text(it.get("Id")) for it in self._all(f"/Playlists/{quote(playlist, '')}/Items")]

    def create(self, name: str, items: Sequence[str]) -> str:
        about = {"UserId": self._user_id, "MediaType": "Audio", "IsPublic": False}
        body = {"Name": name, "Ids": list(items), **about}
        reply = self._http.json("POST", "/Playlists", json=body, repeatable=False)
        return self._required(reply, "Id")

    def replace(self, playlist: str, items: Sequence[str]) -> None:
        self._http.json("POST", f"/Playlists/{quote(playlist, '')}", json={"Ids": list(items)})

    def download(self, item: str, file: BinaryIO) -> None:
        # A play counts only when a client reports it.
        self._http.download(f"/Audio/{quote(item, '')}/stream", file, params={"static": "true"})

    def close(self) -> None:
        self._http.close()

    def _authorise(self, token: str) -> None:
        # Signing in again from one device ends its earlier session, so none pile up.
        device = blake2b(ascii((platform.node(), self._user)).encode(), digest_size=8).hexdigest()
        parts = {"Client": "tunehelm", "Device": "tunehelm", "DeviceId": device, "Version": "1"}
        parts |= {"Token": quote(token)} if token else {}
        self._http.hide(token)
        pairs = ", ".join(f'{name}="{value}"' for name, value in parts.items())
        self._http.headers["Authorization"] = f"MediaBrowser {pairs}"

    def _search(self, kind: str, fields: str, **params: str) -> Iterator[Json]:
        # Oldest first, so that what a scan adds meanwhile shifts no page.
        order = {"sortBy": "DateCreated,SortName", "recursive": "true", "enableImages": "false"}
        return self._all("/Items", includeItemTypes=kind, fields=fields, **order, **params)

    def _all(self, path: str, **params: str) -> Iterator[Json]:
        return self._http.pages(
            path,
            lambda offset: {"userId": self._user_id, "startIndex": offset, "limit": PAGE, **params},
            lambda reply: (rows(reply, "Items"), field(reply, "TotalRecordCount")),
        )

    def _required(self, reply: Any, *keys: str) -> str:
        if not (found := text(field(reply, *keys))):
            raise ServerError(f"{self.address} did not answer as Jellyfin does. Check the address.")
        return found


def _item(track: Json) -> Item:
    tags = tags_of(
        title=track.get("Name"),
        artist=track.get("Artists"),
        albumartist=track.get("AlbumArtist"),
        album=track.get("Album"),
        genre=track.get("Genres"),
        year=track.get("ProductionYear"),
        track=track.get("IndexNumber"),
        disc=track.get("ParentIndexNumber"),
        musicbrainz_trackid=field(track, "ProviderIds", "MusicBrainzRecording"),
    )
    liked = field(track, "UserData", "IsFavorite") is True
    return Item(
        text(track.get("Id")),
        tags,
        text(track.get("Path")),
        number(track.get("RunTimeTicks")) / TICKS_A_SECOND,
        rating_of(number(field(track, "UserData", "Rating")) / 2, liked=liked),
        int(number(field(track, "UserData", "PlayCount"))),
        last_played=moment(field(track, "UserData", "LastPlayedDate")),
    )
