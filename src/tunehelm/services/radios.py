"""A home's radio sessions. The store holds them all, and the busiest are also kept in memory."""

import secrets
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from typing import TypeVar

from tunehelm.catalog.lately import Lately
from tunehelm.engine import Engine
from tunehelm.errors import InputError
from tunehelm.mixing.radio_schema import RadioRequest, UnknownRadioError
from tunehelm.mixing.request import Steer
from tunehelm.model.small_arrays import for_small_arrays
from tunehelm.services.home import Home
from tunehelm.services.models import Models
from tunehelm.services.radio_feedback import new_name
from tunehelm.services.radio_session import Session
from tunehelm.store import radios
from tunehelm.store.listeners import listener_id
from tunehelm.store.radios import Event, Header

T = TypeVar("T")

# A session takes about 35 bytes for each track of the catalogue, so this is 200 MB.
LIVE_TRACKS = 6_000_000
FEWEST_LIVE, MOST_LIVE = 16, 128
PRUNED_EVERY = 100  # starts
MOST_MISSED = 100  # events
_LOCKS = 256


class Radios:
    def __init__(self, home: Home, models: Models) -> None:
        self._home, self._models = home, models
        self._live: OrderedDict[str, Session] = OrderedDict()  # the latest used comes last
        self._live_lock = threading.Lock()
        # Shared out by id, so that a session has its lock whether it is in memory or not.
        self._locks = [threading.Lock() for _ in range(_LOCKS)]
        # A step is hundreds of small array operations, each of which would hand the interpreter's
        # lock to another thread. Taking turns is faster.
        self._stepping = threading.Lock()
        self._starts = count()

    def start(self, request: RadioRequest) -> Header:
        engine, store = self._models.engine(request.method, request.seeds), self._home.store()
        name = new_name(store, request.listener)
        if name:
            lately = Lately(name, True, withdrawn=self._models.withdrawn(engine))
        else:
            lately = self._models.lately(request.listener, engine)
        # With a seed for its draws, a rebuilt session goes on as this one would have.
        seed = secrets.randbits(31) if request.seed is None else request.seed
        fields = request.model_dump(mode="json", exclude_unset=True) | {"seed": seed}
        now = time.time()
        header = Header(secrets.token_hex(8), 0, lately.listener, fields, now, now, 0)
        session = _built(header, [], engine, lately)
        with store.transaction(write=True) as connection:
            if next(self._starts) % PRUNED_EVERY == 0:
                radios.prune(connection, now)
            whose = listener_id(connection, header.listener)
            session.header = replace(header, listener_id=whose)
            radios.create(connection, session.header, session.seed_events())
        self._keep(session)
        return session.header

    def listener_of(self, id_: str) -> str:
        return self._glance(id_)[0]

    def use(self, id_: str, act: Callable[[Session], T]) -> T:
        """Call `act` on the session, and return only once what it did is in the store."""
        with self._lock_of(id_):
            while True:
                session = self._take(id_)
                try:
                    with self._stepping, for_small_arrays():
                        result = act(session)
                except InputError:
                    # What was done before the refusal stands, such as feedback on the last track.
                    self._save(session)
                    raise
                if self._save(session):
                    return result

    def steer(self, id_: str, steer: Steer) -> None:
        with self._lock_of(id_):
            while True:
                header, events = self._read(id_)
                sliders = header.request.get("steer", {}) | steer.model_dump(exclude_unset=True)
                fields = header.request | {"steer": sliders}
                session = self._rebuilt(replace(header, request=fields), events)
                if session.save(self._home.store(), request=fields):
                    break
            self._keep(session)

    def end(self, id_: str) -> None:
        with self._lock_of(id_):
            with self._home.store().transaction(write=True) as connection:
                radios.remove(connection, id_)
            with self._live_lock:
                self._live.pop(id_, None)

    def _lock_of(self, id_: str) -> threading.Lock:
        return self._locks[hash(id_) % _LOCKS]

    def _take(self, id_: str) -> Session:
        """It is out of the cache until it is saved, so no failure leaves it ahead of the store."""
        with self._live_lock:
            session = self._live.pop(id_, None)
        _, version = self._glance(id_)
        if session and session.header.version <= version:
            engine = self._models.engine(session.request.method)
            bans = self._models.bans(session.request.listener, engine)
            withdrawn = self._models.withdrawn(engine)
            held = session.bans, session.withdrawn
            if (
                engine is session.engine
                and (bans, withdrawn) == held
                and self._met(session, version)
            ):
                return session
        return self._rebuilt(*self._read(id_))

    def _met(self, session: Session, version: int) -> bool:
        """Bring the session up to the store's version, if that takes less than a rebuilding."""
        id_, known = session.header.id, session.header.version
        if known == version or version - known > MOST_MISSED:
            return known == version
        events = radios.events_between(self._home.store(), id_, known, version)
        ids = session.engine.method.data.catalog.ids
        # A move of the sliders takes a version and leaves no event.
        if len(events) < version - known or any(ids.find(it.track_id) is None for it in events):
            return False
        with self._stepping, for_small_arrays():
            session.catch_up(events)
        return True

    def _save(self, session: Session) -> bool:
        if is_saved := session.save(self._home.store()):
            self._keep(session)
        return is_saved

    def _keep(self, session: Session) -> None:
        tracks = len(session.engine.method.data.catalog)
        room = min(max(LIVE_TRACKS // tracks, FEWEST_LIVE), MOST_LIVE)
        with self._live_lock:
            self._live[session.header.id] = session
            while len(self._live) > room:
                self._live.popitem(last=False)

    def _glance(self, id_: str) -> tuple[str, int]:
        if id_.isascii() and (seen := radios.glance(self._home.store(), id_)):
            return seen
        raise _unknown(id_)

    def _read(self, id_: str) -> tuple[Header, list[Event]]:
        with self._home.store().transaction() as connection:
            if stored := radios.read(connection, id_):
                return stored
        raise _unknown(id_)

    def _rebuilt(self, header: Header, events: list[Event]) -> Session:
        request = RadioRequest(**header.request)
        engine = self._models.engine(request.method)
        return _built(header, events, engine, self._models.lately(request.listener, engine))


def _built(header: Header, events: list[Event], engine: Engine, lately: Lately) -> Session:
    with for_small_arrays():
        return Session(header, events, engine, lately)


def _unknown(id_: str) -> UnknownRadioError:
    return UnknownRadioError(f"No radio has the id {id_[:40]!r}. It may have ended. Start another.")
