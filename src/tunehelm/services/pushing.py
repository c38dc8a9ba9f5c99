"""Putting a mix in a player, as a playlist that is tunehelm's own."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from pydantic import BaseModel

from tunehelm.errors import InputError
from tunehelm.locks import turn_at
from tunehelm.mixing.request import Mix
from tunehelm.players.protocol import Player, Playlist, RefusedError, ServerError
from tunehelm.services.logins import find_login, offered, opened
from tunehelm.store import Store
from tunehelm.store.login_changes import note_push, read_pushed
from tunehelm.store.logins import Login
from tunehelm.store.offers import stable_ids

_SYNC = "If its library has changed, run: tunehelm sync"


class Pushed(BaseModel):
    player: str
    listener: str
    name: str  # which has " (tunehelm)" added if the listener has a playlist of the name asked for
    playlist_id: str  # the server's
    tracks: int
    created: bool
    notes: list[str]


def push(store: Store, mix: Mix, to: str, name: str, listener: str | None) -> Pushed:
    login = find_login(store, to, listener)
    item_of = dict(offered(store, login))
    items = [item_of[pick.id] for pick in mix.tracks if pick.id in item_of]
    if not items:
        raise InputError(f"The mix has no track that {login.name} can play, so nothing was sent.")
    lock = store.path.with_name("push.lock")
    with turn_at(lock, "sending a playlist"), opened(store, login) as player:
        assert isinstance(player, Player)
        shelf = _Shelf(store, login, player)
        used, old = shelf.place_for(name)
        playlist, held = shelf.refresh(old, items) if old else shelf.create(used, items)
    notes = [] if used == name else [f"Your own playlist {name!r} was left alone."]
    if held is None:
        held = len(items)
        notes.append(f"{login.name} took the playlist, but would not show it, so it is unchecked.")
    if lacking := len(mix.tracks) - held:
        notes.append(f"Tracks left out, since {login.name} lacks them: {lacking:,}. {_SYNC}")
    return Pushed(
        player=login.name,
        listener=login.listener,
        name=used,
        playlist_id=playlist,
        tracks=held,
        created=not old,
        notes=notes,
    )


def is_ours(playlist: Playlist, ids: Sequence[str], pushed: Mapping[str, list[str]]) -> bool:
    """ids: its entries, as `pushed` has them.

    Jellyfin and MPD hold no mark, and give a deleted playlist's id to the next of that name. So
    most of the tracks must be the ones that were put there.
    """
    if playlist.is_marked or playlist.id not in pushed:
        return playlist.is_marked
    return 2 * sum(map(set(pushed[playlist.id]).__contains__, ids)) > len(ids) or not ids


def _failure(deed: str, error: ServerError) -> ServerError:
    advice = f" {_SYNC}" if isinstance(error, RefusedError) else ""
    return ServerError(f"The playlist was not {deed}. {error}{advice}")


class _Shelf:
    """One login's playlists."""

    def __init__(self, store: Store, login: Login, player: Player) -> None:
        self._store, self._login, self._player = store, login, player

    def place_for(self, name: str) -> tuple[str, str | None]:
        """The name to use, and the id of the playlist to refresh, if there is one."""
        try:
            playlists = self._player.playlists()
        except RefusedError as error:
            raise ServerError(
                f"Nothing was sent, since {self._login.name} would not list its playlists, and "
                f"one of your own might have been replaced. {error} See the server's log."
            ) from None
        names = [name, f"{name} (tunehelm)"]
        for playlist in playlists:
            if playlist.name in names and self._is_ours(playlist):
                return playlist.name, playlist.id
        if free := [it for it in names if all(playlist.name != it for playlist in playlists)]:
            return free[0], None
        raise InputError(f"You have your own playlist {name!r}. Give the mix another --name.")

    def create(self, name: str, items: list[str]) -> tuple[str, int | None]:
        try:
            playlist = self._player.create(name, items)
        except ServerError as error:
            with suppress(ServerError):  # the server may have acted, and its reply been lost
                for made in self._player.playlists():
                    if made.name == name:
                        self._record(made.id, items)
            raise _failure("made", error) from None
        self._record(playlist, items)
        return playlist, self._read_back(playlist, items)

    def refresh(self, playlist: str, items: list[str]) -> tuple[str, int | None]:
        old = self._entries(playlist) or []
        self._record(playlist, old + items)  # it stays ours, wherever this is cut short
        try:
            self._player.replace(playlist, items)
            held = self._read_back(playlist, items)
        except ServerError as error:
            with suppress(ServerError):
                if old and self._player.entries(playlist) != old:
                    self._player.replace(playlist, old)
            raise _failure("refreshed", error) from None
        self._record(playlist, items)
        return playlist, held

    def _entries(self, playlist: str) -> list[str] | None:
        """None if the server will not show them."""
        with suppress(RefusedError):
            return self._player.entries(playlist)
        return None

    def _read_back(self, playlist: str, items: list[str]) -> int | None:
        """How many the server took. Most drop an id that they do not know, without a word."""
        if (held := self._entries(playlist)) is None:
            return None
        taken = set(held)
        if held != [it for it in items if it in taken] or 2 * len(held) < len(items):
            raise ServerError(f"{self._login.name} did not take the tracks as sent. {_SYNC}")
        return len(held)

    def _is_ours(self, playlist: Playlist) -> bool:
        with self._store.transaction() as connection:
            pushed = read_pushed(connection, self._login)
        needs_entries = playlist.id in pushed and not playlist.is_marked
        entries = self._player.entries(playlist.id) if needs_entries else []
        return is_ours(playlist, self._stable(entries), pushed)

    def _record(self, playlist: str, items: list[str]) -> None:
        ids = self._stable(items)
        with self._store.transaction(write=True) as connection:
            note_push(connection, self._login, playlist, ids)

    def _stable(self, items: list[str]) -> list[str]:
        with self._store.transaction() as connection:
            known = stable_ids(connection, self._login, items)
        return [known.get(item, item) for item in items]
