"""What a server says that a listener did, as the parts of a batch."""

import time
from collections import Counter
from collections.abc import Mapping

import numpy as np

from tunehelm.catalog.batch import Batch, Listens, Tallies
from tunehelm.catalog.dataset import DAY_SECONDS
from tunehelm.services.player_survey import Survey
from tunehelm.store.offers import Held


def add_history(batch: Batch, survey: Survey, held: Held) -> None:
    """The batch's first mentions are the survey's, and it has one listener.

    A play that is both counted and dated, or also scrobbled, counts once when the store is read.
    """
    items = list(survey.items.items())
    # A server that rescans may start its counts again.
    counts = [max(item.plays, held.plays.get(id_, 0)) for id_, item in items]
    batch.play_counts = _tallies({at: count for at, count in enumerate(counts) if count})
    batch.skip_counts = _tallies({at: it.skips for at, (_, it) in enumerate(items) if it.skips})
    batch.ratings = _tallies(
        {at: item.rating for at, (_, item) in enumerate(items) if item.rating is not None}
    )
    place = {item.id: at for at, (_, item) in enumerate(items)}
    plays = [(place[id_], when) for id_, when in survey.plays if id_ in place]
    latest = time.time() + DAY_SECONDS
    if dated := [it for it in plays + _last_plays(survey, held) if it[1] < latest]:
        tracks, times = np.array(dated).T
        unsaid = np.full(len(dated), np.nan)
        batch.listens = Listens(
            np.zeros(len(dated), "i4"), tracks.astype("i4"), times, unsaid, unsaid
        )


def unrated(survey: Survey, held: Held) -> list[str]:
    """The tracks whose star or rating the listener took away. One that a rescan lost stays."""
    return [
        id_
        for id_, item in survey.items.items()
        if item.rating is None
        and (before := held.offers.get(id_))
        and before.rating is not None
        and before.item_id == item.id
    ]


def _last_plays(survey: Survey, held: Held) -> list[tuple[int, float]]:
    """A count that has moved dates one play. Tracks that share a moment were marked, not heard."""
    sharing = Counter(int(it.last_played) for it in survey.items.values() if it.last_played)
    return [
        (at, item.last_played)
        for at, (id_, item) in enumerate(survey.items.items())
        if item.last_played and item.plays and sharing[int(item.last_played)] == 1
        if id_ not in held.offers or held.offers[id_].plays != item.plays
    ]


def _tallies(values: Mapping[int, float]) -> Tallies | None:
    if not values:
        return None
    tracks = np.fromiter(values, np.int32)
    return Tallies(np.zeros_like(tracks), tracks, np.fromiter(values.values(), np.float64))
