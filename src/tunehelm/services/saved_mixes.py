"""Adding, listing, editing and removing saved mixes."""

import json
import secrets
import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection

from tunehelm.errors import InputError
from tunehelm.mixing import remote
from tunehelm.players import service_class
from tunehelm.players.protocol import Player
from tunehelm.services.home import Home
from tunehelm.services.logins import listener_name, matching_logins
from tunehelm.services.saved_delivery import Mixer, make
from tunehelm.services.saved_plans import Plan, SavedMix
from tunehelm.services.schedules import Schedule
from tunehelm.store import saved_mixes as stored
from tunehelm.store.listeners import listener_id, stored_spelling

MOST_MIXES = 100  # of one listener
_FOR_FOLDERS = {"folder": None, "relative": False, "path_prefix": None}


class UnknownMixError(InputError):
    """The listener has no such saved mix, whether or not another has."""


class SavedMixes:
    """One listener's. `which` is a saved mix's name or id."""

    def __init__(self, home: Home, mixer: Mixer, listener: str | None) -> None:
        self._store, self._mixer = home.store(), mixer
        with self._store.transaction() as connection:
            self._listener = stored_spelling(connection, listener_name(listener))

    def players(self) -> list[str]:
        """The connections that this listener can send a mix to."""
        logins = matching_logins(self._store, None, self._listener)
        return [it.name for it in logins if issubclass(service_class(it.kind), Player)]

    def list(self, *, everyones: bool = False) -> list[SavedMix]:
        with self._store.transaction() as connection:
            return read_saved(connection, None if everyones else self._listener)

    def find(self, which: str) -> SavedMix:
        own, name = self.list(), " ".join(which.split()).casefold()
        for saved in own:
            if which == saved.id or name == saved.plan.name.casefold():
                return saved
        names = ", ".join(saved.plan.name for saved in own) or "none"
        raise UnknownMixError(f"There is no saved mix {which[:200]!r}. You have: {names}.")

    def add(self, name: str, **fields: Any) -> SavedMix:
        """Save a mix, which is due at once. The keywords are the fields of `Plan`."""
        plan, id_ = Plan(name=name, **fields), secrets.token_hex(8)
        make(self._mixer, plan, self._listener)  # what cannot be made now is refused now
        with self._store.transaction(write=True) as connection:
            others = read_saved(connection)
            if sum(it.listener == self._listener for it in others) >= MOST_MIXES:
                raise InputError(f"A listener may keep {MOST_MIXES} saved mixes. Remove some.")
            stored.add(connection, id_, listener_id(connection, self._listener))
            self._write(connection, id_, plan, others, time.time())
        return self.find(id_)

    def edit(self, which: str, **changes: Any) -> SavedMix:
        """A field that is left out keeps its value. A change of schedule alone remakes nothing."""
        saved = self.find(which)
        moved = {"to": None} if changes.get("folder") else _FOR_FOLDERS if changes.get("to") else {}
        plan = Plan(**dict(saved.plan) | moved | changes)
        if is_new := plan.model_copy(update={"schedule": saved.plan.schedule}) != saved.plan:
            make(self._mixer, plan, self._listener)
        now = time.time()
        due_at = now if is_new or saved.is_due else Schedule.parse(plan.schedule).next_after(now)
        with self._store.transaction(write=True) as connection:
            others = read_saved(connection)
            if any(it.id == saved.id for it in others):
                self._write(connection, saved.id, plan, others, due_at)
        return self.find(saved.id)

    def make_due(self, which: str) -> SavedMix:
        saved = self.find(which)
        with self._store.transaction(write=True) as connection:
            stored.change(connection, saved.id, due_at=time.time())
        return self.find(saved.id)

    def remove(self, which: str) -> SavedMix:
        """Its playlist stays where it is."""
        saved = self.find(which)
        with self._store.transaction(write=True) as connection:
            stored.remove(connection, saved.id)
        return saved

    def _write(
        self,
        connection: Connection,
        id_: str,
        plan: Plan,
        others: Sequence[SavedMix],
        due_at: float | None,
    ) -> None:
        taken = _claims(plan, self._listener)
        if any(it.id != id_ and taken & _claims(it.plan, it.listener) for it in others):
            raise InputError(f"Another saved mix has taken the name {plan.name!r}. Change it.")
        columns = {"plan": plan.model_dump_json(), "is_trusted": remote.is_trusted()}
        stored.change(connection, id_, due_at=due_at, **columns)
        stored.pin_tracks(connection, id_, plan.words_for_tracks())


def read_saved(connection: Connection, listener: str | None = None) -> list[SavedMix]:
    """One listener's, or else everyone's."""
    found = []
    for row in stored.read_all(connection):
        if listener in (None, row["listener"]):
            plan = Plan(**json.loads(row["plan"]))
            fields = {name: row[name] for name in SavedMix.model_fields}
            fields["plan"] = plan.with_ids(stored.present_ids(connection, row["id"]))
            found.append(SavedMix(**fields | {"notes": json.loads(row["notes"])}))
    return sorted(found, key=lambda it: (it.listener, it.plan.name.casefold()))


def _claims(plan: Plan, listener: str) -> set[tuple[str, str]]:
    """No two saved mixes may share a listener's name for a playlist, or a file."""
    names = plan.playlist_names()
    files = {("", str(plan.file_of(name)).casefold()) for name in names if plan.folder}
    return files | {(listener, name.casefold()) for name in [plan.name, *names]}
