"""Reading what one listener has done since a model was made, and their bans.

Every query does this, so it uses the driver alone: importing SQLAlchemy takes longer than a mix.
"""

import os
from collections.abc import Callable
from typing import Any

import numpy as np

from tunehelm.catalog.arrays import Keys
from tunehelm.catalog.batch import LIVE, SCROBBLES, Outcome
from tunehelm.catalog.dataset import Marks
from tunehelm.catalog.lately import Ban, Lately
from tunehelm.catalog.records import Standing

# Several weeks of radio. A model is trained again sooner than that.
MOST_LISTENS = 5000

Fetch = Callable[[str, tuple[Any, ...]], list[Any]]

# Their rows arrive with no change of revision.
_LIVE_SOURCES = LIVE, SCROBBLES
_LIVE_ROWS = """
    JOIN identities USING (mention_id)
    WHERE listener_id = ? AND source_id IN (SELECT id FROM sources WHERE name IN (?, ?))
"""
_LISTENS = f"""
    SELECT track_id, coalesce(outcome, 0), time FROM listens {_LIVE_ROWS} AND time > ?
    ORDER BY time DESC, turn DESC LIMIT {MOST_LISTENS}
"""
_LOGGED = f"""
    SELECT track_id, 1, time FROM listens JOIN identities USING (mention_id)
    WHERE listener_id = ? AND time BETWEEN ? AND ? AND coalesce(outcome, 0) = {Outcome.PLAYED:d}
"""
_WITHDRAWN = f"SELECT DISTINCT track_id FROM identities WHERE standing = {Standing.WITHDRAWN:d}"
_RATINGS = f"SELECT track_id, rating, rated_at FROM ratings {_LIVE_ROWS} ORDER BY rated_at"
_BANS = """
    SELECT 'track', track_id FROM track_bans JOIN identities USING (mention_id)
    WHERE listener_id = ?
"""
_NAME_BANS = "SELECT kind, name FROM name_bans WHERE listener_id = ? ORDER BY kind, name"


def stored_name(fetch: Fetch, name: str) -> str | None:
    """The store's spelling of a listener's name, which is found whatever the letter case."""
    if _listener_id(fetch, name) is not None:
        return name
    key = name.casefold()  # SQLite's lower() knows only ASCII
    names = fetch("SELECT name FROM listeners ORDER BY id", ())
    return next((known for (known,) in names if known.casefold() == key), None)


def read_lately(fetch: Fetch, listener: str, ids: Keys, since: float) -> Lately:
    """ids: the model's tracks. since: the time of the listener's last listen that it holds."""
    if (id_ := _listener_id(fetch, listener)) is None:
        return Lately(listener)
    listens = _marks(fetch(_LISTENS, (id_, *_LIVE_SOURCES, since))[::-1], ids)
    skipped = listens.values == Outcome.SKIPPED
    listens.values[:] = 1
    ratings = _marks(fetch(_RATINGS, (id_, *_LIVE_SOURCES)), ids)
    return Lately(listener, True, listens.rows(~skipped), listens.rows(skipped), ratings)


def read_logged(fetch: Fetch, listener: str, ids: Keys, since: float, until: float) -> Marks:
    return _marks(fetch(_LOGGED, (_listener_id(fetch, listener), int(since), int(until))), ids)


def read_withdrawn(fetch: Fetch, ids: Keys) -> list[int]:
    """The rows of the model's tracks that the store holds to be unavailable."""
    return sorted(row for (id_,) in fetch(_WITHDRAWN, ()) if (row := ids.find(id_)) is not None)


def read_bans(fetch: Fetch, listener: str) -> list[Ban]:
    id_ = _listener_id(fetch, listener)
    named = [Ban(kind, os.fsdecode(bytes(name))) for kind, name in fetch(_NAME_BANS, (id_,))]
    return named + [Ban(*row) for row in sorted(set(fetch(_BANS, (id_,))))]


def has_track(fetch: Fetch, id_: str) -> bool:
    return id_.isprintable() and bool(fetch("SELECT 1 FROM identities WHERE track_id = ?", (id_,)))


def any_listens_after(fetch: Fetch, time: float) -> bool:
    own = "SELECT 1 FROM listens WHERE listener_id = listeners.id AND time > ?"
    return bool(fetch(f"SELECT 1 FROM listeners WHERE EXISTS ({own}) LIMIT 1", (time,)))


def _listener_id(fetch: Fetch, name: str) -> int | None:
    rows = fetch("SELECT id FROM listeners WHERE name = ?", (name,))
    return rows[0][0] if rows else None


def _marks(rows: list[Any], ids: Keys) -> Marks:
    """From (track id, value, time), less the tracks that the model does not know."""
    known = [(track, *rest) for id_, *rest in rows if (track := ids.find(id_)) is not None]
    tracks, values, times = np.array(known, np.float64).reshape(-1, 3).T
    return Marks(np.zeros(len(known), np.int32), tracks.astype(np.int32), values, times)
