"""From a listener's feedback to the listens and ratings that long-term taste reads."""

import time

from sqlalchemy import Connection

from tunehelm.catalog.batch import Outcome
from tunehelm.catalog.dataset import OWNER, Dataset
from tunehelm.errors import InputError
from tunehelm.mixing.plays import Play
from tunehelm.mixing.radio_schema import Feedback
from tunehelm.services.personal import name_in_store
from tunehelm.store import Store, live
from tunehelm.store.lately import stored_name
from tunehelm.store.listeners import listener_id

_RATINGS = {"like": 1.0, "dislike": -1.0}


def new_name(store: Store, listener: str | None) -> str | None:
    """The name, if it is of a listener whom the store has yet to meet."""
    name = (listener or "").strip()
    is_new = name.casefold() not in ("", OWNER) and stored_name(store.fetch, name) is None
    return name if is_new else None


def keep_feedback(
    connection: Connection, listener: int, feedback: Feedback, play: Play, started: float
) -> None:
    """play: as it stands after the feedback. Skips in a hunt for some song leave no trace."""
    if rating := _RATINGS.get(feedback.outcome):
        live.rate(connection, listener, feedback.track_id, rating, time.time())
    elif not play.hunted:
        outcome = Outcome.SKIPPED if play.ending == "skip" else Outcome.PLAYED
        live.add_listen(
            connection, listener, feedback.track_id, started, outcome, feedback.ms_played
        )


def lone_feedback(store: Store, data: Dataset, listener: str | None, feedback: Feedback) -> bool:
    """Keep feedback on a track that no radio played. False if its key has been used."""
    if (track := data.catalog.ids.find(feedback.track_id)) is None:
        raise InputError(f"No track has the id {feedback.track_id!r}. Use an id from a result.")
    name = new_name(store, listener) or name_in_store(store, data, listener)
    play = Play(track).told(feedback.outcome, feedback.ms_played, data.catalog, [])
    now = time.time()
    with store.transaction(write=True) as connection:
        whose = listener_id(connection, name)
        if feedback.key and not live.claim_key(connection, whose, feedback.key, now):
            return False
        keep_feedback(connection, whose, feedback, play, now - (feedback.ms_played or 0) / 1000)
    return True
