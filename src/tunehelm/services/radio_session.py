"""One radio session in memory, with what it has yet to write to the store."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np
from sqlalchemy import Connection

from tunehelm.catalog.lately import Lately
from tunehelm.catalog.tracks import Catalog
from tunehelm.engine import Engine
from tunehelm.errors import InputError
from tunehelm.mixing.method import Method, Outcome
from tunehelm.mixing.mixer import Start, prepare
from tunehelm.mixing.picks import pick_of
from tunehelm.mixing.plays import Play
from tunehelm.mixing.radio_schema import Feedback, RadioRequest
from tunehelm.mixing.request import Pick
from tunehelm.mixing.station import KEPT_PLAYS, Station
from tunehelm.services.radio_feedback import keep_feedback
from tunehelm.store import Store, radios
from tunehelm.store.radios import KEPT_EVENTS, SEED, Event, Header

NEXT, UNPLAYABLE = "next", "unplayable"
KEPT_SEEDS = 50


class Session:
    def __init__(
        self, header: Header, events: Sequence[Event], engine: Engine, lately: Lately
    ) -> None:
        """With no events and at version 0, the session is a new one."""
        self.header, self.engine, self.bans = header, engine, lately.bans
        self.withdrawn = lately.withdrawn
        self._catalog = engine.method.data.catalog
        self.request = RadioRequest(**header.request)
        self._keyed: dict[tuple[bool, str], Event] = {}  # by whether it is a `next`, and its key
        self._given: list[Event] = []  # the `next` of each of the station's plays
        self._unsaved: list[Event] = []
        self._verdicts: list[tuple[Feedback, Play, float]] = []
        known = [event for event in events if self._catalog.ids.find(event.track_id) is not None]
        seeds = [event.track_id for event in known if event.kind == SEED]
        self.start = _start(engine.method, self.request, lately, seeds, header.version > 0)
        self.station = Station(engine.method, self.start, self._replay(known))

    def seed_events(self) -> list[Event]:
        ids, history = self._catalog.ids, self.start.context.history[-KEPT_SEEDS:]
        return [Event(SEED, ids[track], self.header.started) for track in history]

    def next(self, key: str | None) -> Pick:
        if not (event := self._keyed.get((True, key or ""))):
            track, score, reason = self.station.next()
            event = Event(NEXT, self._catalog.ids[track], time.time(), key, None, score, reason)
            self._given = [*self._given[1 - KEPT_PLAYS :], event]
            self._add(event)
        return self._pick(event)

    def feedback(self, feedback: Feedback) -> bool:
        if (False, feedback.key) in self._keyed:
            return False
        outcome, track_id, ms_played = feedback.outcome, feedback.track_id, feedback.ms_played
        place = self._revise(Event(outcome, track_id, time.time(), feedback.key, ms_played))
        if place is not None:
            self._verdicts.append((feedback, self.station.plays[place], self._given[place].time))
        return place is not None

    def pass_over(self, track_id: str) -> None:
        self._revise(Event(UNPLAYABLE, track_id, time.time()))

    def catch_up(self, events: Sequence[Event]) -> None:
        """Take in what another process has stored, of tracks that this one's model knows."""
        for event in events:
            if event.kind == NEXT:
                self.station.follow(self._row(event))
                self._given = [*self._given[1 - KEPT_PLAYS :], event]
            elif (place := _latest_place(self._given, event.track_id)) is not None:
                self.station.revise(place, _after(event, self.station.plays, place, self._catalog))
            self._remember(event)
        version = self.header.version + len(events)
        self.header = replace(self.header, version=version, last_used=events[-1].time)

    def playing(self) -> Pick | None:
        return self._pick(self._given[-1]) if self._given else None

    def save(self, store: Store, **columns: Any) -> bool:
        """False, with nothing written, if another process has moved the session on."""
        if not (self._unsaved or columns):
            return True
        header, now = self.header, time.time()

        def write(connection: Connection) -> int | None:
            version = radios.append(connection, header, self._unsaved, last_used=now, **columns)
            for verdict in self._verdicts if version else ():
                keep_feedback(connection, header.listener_id, *verdict)
            return version

        if (version := store.write_with_others(write)) is None:
            return False
        self.header = replace(header, version=version, last_used=now)
        self._unsaved, self._verdicts = [], []
        return True

    def _revise(self, event: Event) -> int | None:
        """The place of the play that the event changed, if it changed one."""
        plays = self.station.plays
        if (place := _latest_place(self._given, event.track_id)) is None:
            raise InputError(
                f"This radio has not played {event.track_id!r} lately. "
                "Give feedback on a track that it gave."
            )
        if (play := _after(event, plays, place, self._catalog)) == plays[place]:
            return None
        self.station.revise(place, play)
        self._add(event)
        return place

    def _replay(self, events: Sequence[Event]) -> list[Play]:
        plays: list[Play] = []
        for event in events:
            self._remember(event)
            if event.kind == NEXT:
                plays.append(Play(self._row(event)))
                self._given.append(event)
            elif (place := _latest_place(self._given, event.track_id)) is not None:
                plays[place] = _after(event, plays, place, self._catalog)
        del self._given[:-KEPT_PLAYS]
        return plays

    def _add(self, event: Event) -> None:
        self._unsaved.append(event)
        self._remember(event)

    def _remember(self, event: Event) -> None:
        if event.key:
            self._keyed[event.kind == NEXT, event.key] = event
            if len(self._keyed) > KEPT_EVENTS:
                del self._keyed[next(iter(self._keyed))]

    def _row(self, event: Event) -> int:
        return cast(int, self._catalog.ids.find(event.track_id))

    def _pick(self, event: Event) -> Pick:
        return pick_of(self.engine.method, self._row(event), event.score, event.reason)


def _start(
    method: Method, request: RadioRequest, lately: Lately, seeds: list[str], has_played: bool
) -> Start:
    """seeds: the tracks that it began from. Its request may mean others by now, or none."""
    if not (seeds or has_played):
        return prepare(method, request, lately)
    try:
        start = prepare(method, request, lately)
    except InputError:
        start = prepare(method, request.model_copy(update={"seeds": seeds}), lately)
    history = np.array([method.data.catalog.ids.find(seed) for seed in seeds], np.int64)
    return replace(start, context=replace(start.context, history=history))


def _latest_place(given: Sequence[Event], track_id: str) -> int | None:
    return next((at for at in reversed(range(len(given))) if given[at].track_id == track_id), None)


def _after(event: Event, plays: Sequence[Play], place: int, catalog: Catalog) -> Play:
    play = plays[place]
    if event.kind == UNPLAYABLE:
        return replace(play, ending=play.ending or "unplayable")
    return play.told(cast(Outcome, event.kind), event.ms_played, catalog, plays[:place])
