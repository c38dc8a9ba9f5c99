"""Refreshing the saved mixes that are due."""

import json
import time
from collections.abc import Callable
from contextlib import nullcontext

from tunehelm.locks import turn_at
from tunehelm.mixing.filters import counted
from tunehelm.mixing.remote import Remote, asked_by
from tunehelm.services.home import Home
from tunehelm.services.saved_delivery import Mixer, deliver, make
from tunehelm.services.saved_mixes import read_saved
from tunehelm.services.saved_plans import SavedMix
from tunehelm.services.schedules import Schedule
from tunehelm.services.steps import Refreshed, Step, attempt
from tunehelm.services.tokens import Tokens
from tunehelm.store import saved_mixes as stored


def refresh_saved(home: Home, mixer: Mixer, wanted: Callable[[SavedMix], bool]) -> Refreshed:
    """Of two runs at once, the second waits, and then finds nothing due."""
    store = home.store()
    with turn_at(home.path / "saved.lock", "refreshing saved mixes"):
        read_at = time.time()
        with store.transaction() as connection:
            everyones = read_saved(connection)
        chosen = filter(wanted, everyones)
        return Refreshed(steps=[_refresh(home, mixer, saved, read_at) for saved in chosen])


def any_due(home: Home, or_failed: bool) -> bool:
    with home.store().transaction() as connection:
        return stored.any_due(connection, time.time(), or_failed)


def _refresh(home: Home, mixer: Mixer, saved: SavedMix, read_at: float) -> Step:
    plan, kept = saved.plan, dict[str, object]()

    def work(step: Step) -> None:
        mixes, notes = make(mixer, plan, saved.listener)
        step.notes = list(dict.fromkeys([*notes, *deliver(mixer, plan, saved.listener, mixes)]))
        tracks = sum(len(mix.tracks) for mix in mixes.values())
        step.result = f"{counted(tracks, 'track')} to {plan.to or plan.folder}"
        kept.update(refreshed_at=time.time(), tracks=tracks, notes=json.dumps(step.notes))

    # What a listener saved through the server reaches no further than their requests do.
    with nullcontext() if saved.is_trusted else asked_by(Remote(False, Tokens(home).ever_given)):
        step = attempt(plan.name, work)
    with home.store().transaction(write=True) as connection:
        stored.change(connection, saved.id, error=step.error, **kept)
        next_turn = Schedule.parse(plan.schedule).next_after(time.time())
        stored.put_off(connection, saved.id, read_at, next_turn)
    return step
