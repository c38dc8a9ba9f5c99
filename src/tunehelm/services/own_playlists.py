"""Playlists that a listener saves. They are private, and no model learns from them."""

import secrets
import time
from collections.abc import Sequence
from datetime import UTC, datetime

from pydantic import BaseModel
from sqlalchemy import Connection, RowMapping

from tunehelm.errors import InputError
from tunehelm.services.home import Home
from tunehelm.store import own_playlists as stored
from tunehelm.store.identities import head_mentions
from tunehelm.store.listeners import stored_spelling

MAX_PLAYLISTS = 10_000  # of one listener


class UnknownPlaylistError(InputError):
    """The listener has no playlist with this id, whether or not another has."""


class Heading(BaseModel):
    id: str
    name: str
    length: int
    saved_at: datetime


class OwnPlaylists:
    def __init__(self, home: Home, listener: str) -> None:
        self._store = home.store()
        with self._store.transaction() as connection:
            self._listener = stored_spelling(connection, listener)

    def list(self) -> list[Heading]:
        with self._store.transaction() as connection:
            return [_heading(row) for row in stored.headings(connection, self._listener)]

    def read(self, id_: str) -> tuple[Heading, Sequence[str]]:
        """The playlist, and the ids of its tracks."""
        with self._store.transaction() as connection:
            return self._own(connection, id_), stored.track_ids(connection, id_)

    def save(self, name: str, tracks: Sequence[str], *, replacing: str | None = None) -> Heading:
        id_ = replacing or secrets.token_hex(8)
        with self._store.transaction(write=True) as connection:
            if replacing:
                stored.remove(connection, self._own(connection, id_).id)
            elif len(stored.headings(connection, self._listener)) >= MAX_PLAYLISTS:
                raise InputError(f"A listener may keep {MAX_PLAYLISTS:,} playlists. Delete some.")
            mentions = known_mentions(connection, tracks)
            saved = round(time.time() * 1000)
            stored.add(connection, id_, self._listener, name, mentions, saved)
            return self._own(connection, id_)

    def delete(self, id_: str) -> None:
        with self._store.transaction(write=True) as connection:
            stored.remove(connection, self._own(connection, id_).id)

    def _own(self, connection: Connection, id_: str) -> Heading:
        for row in stored.headings(connection, self._listener, id_):
            return _heading(row)
        raise UnknownPlaylistError("You have no playlist with this id.")


def known_mentions(connection: Connection, tracks: Sequence[str]) -> list[int]:
    mentions = head_mentions(connection, tracks)
    for track in tracks:
        if track not in mentions:
            raise InputError(f"No track has the id {track[:200]!r}.")
    return [mentions[track] for track in tracks]


def _heading(row: RowMapping) -> Heading:
    saved_at = datetime.fromtimestamp(row["saved"] / 1000, UTC)
    return Heading(id=row["id"], name=row["name"], length=row["length"], saved_at=saved_at)
