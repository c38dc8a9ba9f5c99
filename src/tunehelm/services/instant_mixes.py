"""Mixes asked for, and given, in the ids of a listener's music server."""

from collections import defaultdict
from typing import Any, NamedTuple

from tunehelm.errors import InputError
from tunehelm.mixing.request import MixRequest, Pick
from tunehelm.players.subsonic import Subsonic
from tunehelm.services.logins import find_login, offered, opened
from tunehelm.services.saved_delivery import Mixer
from tunehelm.store import Store

ARTIST_MIX_LENGTH = 100


class UnknownItemError(InputError):
    """The server's id is of no track that a sync has seen."""


class Song(NamedTuple):
    item: str  # the server's id
    pick: Pick


class InstantMixes:
    def __init__(self, store: Store, mixer: Mixer, request: MixRequest) -> None:
        """request: the listener, the player and the method."""
        self._store, self._mixer, self._request = store, mixer, request
        self._login = find_login(store, request.player or "", request.listener)
        self._offered = offered(store, self._login)

    def after(self, item: str, length: int, toward: str | None = None) -> list[Song]:
        """The songs that follow one, and arrive at another if that is named."""
        end = {"toward": self._track(toward)} if toward else {}
        return self._mix(seeds=[self._track(item)], length=length, **end)

    def around_artist(self, artist: str) -> tuple[list[Song], dict[str, list[Song]]]:
        """From a mix of the artist with this id: their songs, and the others' by artist."""
        with opened(self._store, self._login) as server:
            name = server.artist_name(artist) if isinstance(server, Subsonic) else ""
        if not name:
            raise UnknownItemError(f"{self._login.name} has no artist with this id.")
        own, others = [], defaultdict(list)
        for song in self._mix(seeds=[f"artist:{name}"], length=ARTIST_MIX_LENGTH):
            if name.casefold() in map(str.casefold, song.pick.artists):
                own.append(song)
            elif song.pick.artists:
                others[song.pick.artists[0]].append(song)
        return own, dict(sorted(others.items(), key=lambda pair: -len(pair[1])))

    def _mix(self, **fields: Any) -> list[Song]:
        request = MixRequest(**self._request.model_dump(exclude_unset=True), **fields)
        item_of = dict(self._offered)
        picks = self._mixer.answer(request).tracks
        return [Song(item_of[pick.id], pick) for pick in picks if pick.id in item_of]

    def _track(self, item: str) -> str:
        for track, its_item in self._offered:
            if its_item == item:
                return track
        raise UnknownItemError(f"No sync of {self._login.name} has seen a song with this id.")
