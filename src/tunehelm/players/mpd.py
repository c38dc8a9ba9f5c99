"""The Music Player Daemon, from version 0.21. A track's id is its path in the music folder."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any
from urllib.parse import urlsplit

from tunehelm.errors import InputError
from tunehelm.extras import needs_extra
from tunehelm.players.fields import Json, number, tags_of, text
from tunehelm.players.protocol import (
    Item,
    LoginError,
    Player,
    Playlist,
    RefusedError,
    ServerError,
    rating_of,
)

try:
    import mpd
except ImportError:
    raise InputError(needs_extra("MPD", "mpd")) from None

PORT = 6600
TIMEOUT_SECONDS = 20
PAGE = 1000
_WRONG_LOGIN = (3, 4)  # MPD's codes for a wrong password, and for a want of permission
_NOT_FOUND = 50
_NEEDED = {"search", "listplaylist", "playlistadd", "addid", "playid"}
_DRAFT = "tunehelm-draft-"
_TAGS = ["title", "artist", "albumartist", "album", "genre", "track", "disc", "label"]
_TAGS += ["originaldate", "musicbrainz_trackid"]


class Mpd(Player):
    needs_secret = False

    def __init__(self, address: str, user: str) -> None:
        self._host, self._port = _host_and_port(address.strip() or "localhost")
        host = f"[{self._host}]" if ":" in self._host else self._host
        self.address = f"{host}:{self._port}" if self._port else self._host
        self._client, self._password = mpd.MPDClient(), ""
        self._client.timeout = TIMEOUT_SECONDS

    def log_in(self, secret: str) -> str:
        self._password = secret
        self.reconnect()
        if not _NEEDED.issubset(self.call("commands")):
            raise LoginError(
                f"MPD at {self.address} needs a password that may read and control it."
            )
        return secret

    def reconnect(self) -> None:
        self.close()
        with self._faults():
            self._client.connect(self._host, self._port)
            if self._password:
                self._client.password(self._password)

    def call(self, command: str, *arguments: Any) -> Any:
        with self._faults():
            return getattr(self._client, command)(*arguments)

    def enqueue(self, item: str) -> str | None:
        """The id of its new entry at the end of the queue; None if MPD has no such track."""
        try:
            return self.call("addid", item)
        except RefusedError as error:
            if error.code != _NOT_FOUND:
                raise
            return None

    def libraries(self) -> dict[str, str]:
        """The folders at the top of its music folder."""
        return {it["directory"]: it["directory"] for it in self.call("lsinfo") if "directory" in it}

    def items(self, libraries: Sequence[str] | None) -> Iterator[Item]:
        left_out = set() if libraries is None else self.libraries().keys() - libraries
        stickers = self._stickers("rating", "like", "playCount", "skipCount", "lastPlayed")
        for start in count(0, PAGE):
            page = self.call("search", '(file != "")', "window", f"{start}:{start + PAGE}")
            for song in page:
                if song["file"].partition("/")[0] not in left_out:
                    yield _item(song, stickers.get(song["file"], {}))
            if not page:
                return

    def playlists(self) -> list[Playlist]:
        try:
            names = [it["playlist"] for it in self.call("listplaylists")]
        except RefusedError:  # it has no playlist_directory
            return []
        return [Playlist(name, name, name.startswith(_DRAFT)) for name in names]

    def entries(self, playlist: str) -> list[str]:
        return self.call("listplaylist", playlist)

    def create(self, name: str, items: Sequence[str]) -> str:
        if "/" in name:
            raise InputError("MPD allows no / in a playlist's name. Give another --name.")
        with self._draft(items) as draft:
            self.call("rename", draft, name)
        return name

    def replace(self, playlist: str, items: Sequence[str]) -> None:
        with self._draft(items) as draft, self._faults():
            # MPD starts on a list of commands only once all of it has arrived.
            self._client.command_list_ok_begin()
            self._client.rm(playlist)
            self._client.rename(draft, playlist)
            self._client.command_list_end()

    def close(self) -> None:
        with suppress(mpd.MPDError, OSError):
            self._client.disconnect()

    @contextmanager
    def _draft(self, items: Sequence[str]) -> Iterator[str]:
        draft = f"{_DRAFT}{os.urandom(4).hex()}"
        try:
            for item in items:
                self.call("playlistadd", draft, item)
            yield draft
        finally:
            with suppress(ServerError):
                self.call("rm", draft)

    def _stickers(self, *names: str) -> dict[str, dict[str, str]]:
        """MPD counts no plays. These are the stickers that clients such as myMPD leave."""
        found: dict[str, dict[str, str]] = {}
        if "sticker" in self.call("commands"):
            for name in names:
                for row in self.call("sticker_find", "song", "", name):
                    found.setdefault(row["file"], {})[name] = row["sticker"].partition("=")[2]
        return found

    @contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except mpd.CommandError as error:
            code = error.errno.value if error.errno else 0
            if code in _WRONG_LOGIN:
                raise LoginError(f"MPD at {self.address} refused the password.") from None
            raise RefusedError(f"MPD at {self.address} refused: {error.msg}.", code) from None
        except (mpd.MPDError, OSError, UnicodeError) as error:
            self.close()
            cause = getattr(error, "strerror", None) or str(error)[:100]
            raise ServerError(
                f"Cannot reach MPD at {self.address}: {cause}. Check the address, and that it runs."
            ) from None


def _host_and_port(address: str) -> tuple[str, int | None]:
    """No message repeats the address, which may hold a password."""
    if address.startswith("/"):
        return address, None
    if "@" in address:
        raise InputError("Leave the password out of the address. It is asked for if MPD needs it.")
    with suppress(ValueError):
        url = urlsplit(address if "://" in address else f"//{address}")
        if url.hostname:
            return url.hostname, url.port or PORT
    raise InputError("Give MPD's address as HOST, HOST:PORT, or the path of its socket.")


def _item(song: Json, stickers: dict[str, str]) -> Item:
    said = {name: song.get(name) for name in _TAGS}
    like = stickers.get("like")
    rating = rating_of(number(stickers.get("rating")) / 2, liked=like == "2")
    return Item(
        song["file"],
        tags_of(**said, year=song.get("date")),
        song["file"],
        number(text(song.get("duration") or song.get("time"))),
        -1.0 if like == "0" else rating,
        int(number(stickers.get("playCount"))),
        int(number(stickers.get("skipCount"))),
        number(stickers.get("lastPlayed")) or None,
    )
