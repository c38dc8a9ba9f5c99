"""Receiving what scrobblers submit, in ListenBrainz's format."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from tunehelm.catalog.batch import SCROBBLES, Outcome
from tunehelm.catalog.dataset import DAY_SECONDS, OWNER
from tunehelm.catalog.mentions import Mention
from tunehelm.errors import InputError
from tunehelm.mixing import remote
from tunehelm.services.now_playing import Scrobbler
from tunehelm.sources.codes import as_mbid
from tunehelm.sources.histories.fields import LeftOutError, epoch_seconds
from tunehelm.sources.histories.history import History
from tunehelm.sources.histories.listenbrainz import Documents, song_of
from tunehelm.sources.histories.songs import Song, mention_of
from tunehelm.store import Store, live
from tunehelm.store import scrobbles as stored
from tunehelm.store.listeners import listener_id

# For each of two waits. A scrobbler tries again, so no thread is held through a long import.
PATIENCE_SECONDS = 3.0
MOST_SCROBBLERS = 32  # that are remembered for one listener


class BusyError(InputError):
    """Nothing was kept, and it may be sent again."""


class Receiver:
    """`sender` tells one of a listener's devices from another, as far as its token can."""

    def __init__(self, store: Store, clock: Callable[[], float] = time.time) -> None:
        self._store, self._clock = store.impatient(PATIENCE_SECONDS), clock
        self._turn = threading.Lock()  # to write, and to change a scrobbler
        self._scrobblers: dict[str, dict[tuple[str, str], Scrobbler]] = defaultdict(dict)

    def submit(self, listener: str, sender: str, listens: Sequence[Any]) -> dict[str, int]:
        """Keep the listens that can be read, and count the others by reason."""
        history = History(SCROBBLES, listener)
        documents, latest = Documents(history), self._clock() + DAY_SECONDS

        def read(listen: Any) -> str:
            if epoch_seconds(listen.get("listened_at")) > latest:
                raise LeftOutError("dated in the future")
            documents.add({name: listen.get(name) for name in ("listened_at", "track_metadata")})
            return _client_of(listen)

        if clients := history.each(listens, read):
            with self._my_turn():
                self._keep(history, self._scrobbler(listener, (sender, clients[0])))
        return _left_out(history, bool(clients))

    def announce(self, listener: str, sender: str, listen: Any) -> None:
        """Take note of what is playing now. It is no listen, but it may end one as a skip."""
        history, now = History(SCROBBLES, listener), self._clock()

        def read(listen: Any) -> tuple[Song, str]:
            mention_of(song := song_of(listen["track_metadata"]))  # refuses one with no names
            return song, _client_of(listen)

        found = history.each([listen], read)
        _left_out(history, bool(found))
        [(song, client)] = found
        with self._my_turn():
            scrobbler = self._scrobbler(listener, (sender, client))
            if skip := scrobbler.announce(song, now):
                history.listen(skip.song, skip.started, Outcome.SKIPPED, skip.ms_played)
                self._keep(history, scrobbler)

    def playing(self, listener: str) -> Mention | None:
        latest_first = sorted(self._scrobblers[listener].values(), key=lambda it: -it.started)
        songs = (scrobbler.playing(self._clock()) for scrobbler in latest_first)
        return next(map(mention_of, filter(None, songs)), None)

    def listens(
        self, listener: str, after: int | None, before: int, count: int
    ) -> list[tuple[int, Mention]]:
        with self._store.transaction() as connection:
            name = _name_in_store(connection, listener)
            return stored.read_scrobbles(connection, name, after, before, count)

    def rate(self, listener: str, mbid: str, rating: float) -> None:
        with self._my_turn(), self._store.transaction(write=True) as connection:
            track = as_mbid(mbid) and stored.track_with_mbid(connection, as_mbid(mbid))
            if not track:
                raise InputError("No track has this recording_mbid, so the feedback was not kept.")
            whose = listener_id(connection, _name_in_store(connection, listener))
            live.rate(connection, whose, track, rating, self._clock())

    def close(self) -> None:
        self._store.close()

    @contextmanager
    def _my_turn(self) -> Iterator[None]:
        if not self._turn.acquire(timeout=PATIENCE_SECONDS):
            raise BusyError("The store is busy. Send this again shortly.")
        try:
            yield
        finally:
            self._turn.release()

    def _scrobbler(self, listener: str, key: tuple[str, str]) -> Scrobbler:
        theirs = self._scrobblers[listener]
        theirs[key] = theirs.pop(key, Scrobbler())
        if len(theirs) > MOST_SCROBBLERS:
            del theirs[next(iter(theirs))]
        return theirs[key]

    def _keep(self, history: History, scrobbler: Scrobbler) -> None:
        theirs = self._scrobblers[history.listener].values()
        from_others = {other.last_listen for other in theirs if other is not scrobbler}
        batch = history.batch(Path(), SCROBBLES)
        with self._store.writing() as writer:
            name = _name_in_store(writer.connection, history.listener)
            whose = listener_id(writer.connection, name)
            kept = stored.keep_scrobbles(writer, whose, batch, from_others)
        plays = [it.time for it in kept if it.outcome == Outcome.PLAYED]
        scrobbler.last_listen = max(plays, default=scrobbler.last_listen)


def _name_in_store(connection: Connection, listener: str) -> str:
    """As in a mix, the owner stands for the only listener who has a history."""
    names = stored.with_a_history(connection, 2) if listener == OWNER else ()
    return names[0] if len(names) == 1 and remote.may_be_owner(names[0]) else listener


def _client_of(listen: dict[str, Any]) -> str:
    info = listen["track_metadata"].get("additional_info") or {}
    return repr([info.get("submission_client"), info.get("media_player")])[:200]


def _left_out(history: History, any_read: bool) -> dict[str, int]:
    reasons = dict(history.report.left_out)
    if not any_read:
        raise InputError(
            f"No listen can be read: {'; '.join(reasons)}. Each needs listened_at in Unix seconds, "
            "and track_metadata with artist_name and track_name."
        )
    return reasons
