"""What the ranker knows about each candidate: one named number for each kind of evidence."""

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, best
from tunehelm.catalog.dataset import DAY_SECONDS, Dataset
from tunehelm.catalog.tracks import Catalog
from tunehelm.model.ballots import RECENT, Ballots
from tunehelm.model.counts import Counts
from tunehelm.model.facts import POPULARITY, SOUND, YEAR
from tunehelm.model.likeness import Likeness
from tunehelm.model.person import Person
from tunehelm.model.tally import Tally

# A value for each candidate, or one that they all share.
Evidence = dict[str, Floats | float]

RULE_DECAYS = (np.array([[0], [0.8], [0.97]]) ** np.arange(12)).astype(np.float32)
REACH = 6
STEPS = np.r_[-REACH:0, 1 : REACH + 1]
BEFORE, NEXT, LATER = range(3)
SIDES = np.select([STEPS < 0, STEPS == 1], [BEFORE, NEXT], LATER)[:, None]
NEAREST_PLACES = 200
ROTATION_WEIGHTS = 0.85 ** np.arange(12)


def gather(
    data: Dataset, counts: Counts, likeness: Likeness, ballots: Ballots, tracks: Ints
) -> Evidence:
    """The evidence for distinct `tracks` after a history that is not empty."""
    tally, history = Tally(tracks, len(data.catalog) + 1), ballots.latest_first
    return (
        _votes(ballots, tally)
        | _rules(counts, history, tally)
        | _similar_lists(counts, ballots, tally)
        | _same_places(data, counts, ballots, tally)
        | _repeats(history, tally)
        | _artists(data, history, tracks)
        | _releases(data.catalog, history[0], tracks)
        | _popularity(data, counts, history, tracks)
        | _likeness(likeness, history[:RECENT], tracks)
    )


def personal(data: Dataset, person: Person | None, tracks: Ints) -> Evidence:
    """The listener's own past. Time runs back from their latest play."""
    names = "own plays", "own recent plays", "days since heard", "heard today", "own artist"
    if person is None:
        return dict.fromkeys(names, 0.0)
    rows = person.rows_of(tracks)
    days = (person.latest - person.last_times[rows]) / DAY_SECONDS
    values = (
        np.log1p(person.plays[rows]),
        np.log1p(5 * person.lasting[rows]),
        np.nan_to_num(np.log1p(days)),
        np.nan_to_num(np.exp(-days)),
        np.log1p(person.artist_lasting[data.catalog.artists.first[tracks] + 1]),
    )
    return dict(zip(names, values, strict=True))


def _votes(ballots: Ballots, tally: Tally) -> Evidence:
    names = "artist", "listener"
    return {f"{name} vote": np.log1p(1e4 * tally.total(*ballots.votes[name])) for name in names}


def _rules(counts: Counts, history: Ints, tally: Tally) -> Evidence:
    voters, followers = history[: RULE_DECAYS.shape[1]], counts.followers
    places, lengths = followers.rows.locate(voters)
    table = tally.table(followers.rows.values.take(places), lengths, followers.weights.take(places))
    decays = RULE_DECAYS[:, : len(voters)]
    last, near, far = np.log1p(1e3 * (decays / decays.sum(1, keepdims=True)) @ table)
    return {"follows the last": last, "follows the last few": near, "follows the history": far}


def _similar_lists(counts: Counts, ballots: Ballots, tally: Tally) -> Evidence:
    nearest, closeness = ballots.nearest, ballots.closeness
    offsets = counts.neighbours.members.offsets
    table = tally.table(ballots.votes["lists"].tracks, offsets[nearest + 1] - offsets[nearest])
    weights = np.array([closeness**8, closeness**2, 1 / np.arange(1, len(nearest) + 1)], "f4")
    sharp, broad, ranked = np.log1p(100 * (weights / weights.sum(1, keepdims=True)) @ table)
    best_match = (
        ballots.similarity[nearest[:1]].sum() / min(len(ballots.latest_first), RECENT) ** 0.5
    )
    return {
        "in the nearest lists": sharp,
        "in near lists": broad,
        "in near lists by rank": ranked,
        "best list's similarity": np.log1p(best_match),
    }


def _same_places(data: Dataset, counts: Counts, ballots: Ballots, tally: Tally) -> Evidence:
    """What stood around the last track elsewhere, weighted by how like this history that was."""
    history = ballots.latest_first
    places = counts.places[history[0]]
    similarity = ballots.similarity.take(counts.entry_lists.take(places))
    chosen = best(similarity, NEAREST_PLACES)
    around = counts.around(data.sequences.tracks, places[chosen], STEPS)
    by_list = (similarity[chosen] / max(ballots.similarity[ballots.nearest[:1]].sum(), 1e-9)) ** 4
    # How many of the tracks just before that place were also played just now.
    matches = (around[:REACH] == history[1 : REACH + 3, None, None]).any(0).sum(0)
    cells = (tally.slots.take(around) + SIDES * tally.size).ravel()

    def by_side(weights: Floats | None) -> Floats:
        spread = weights if weights is None else np.broadcast_to(weights, around.shape).ravel()
        return np.log1p(np.bincount(cells, spread, 3 * tally.size).reshape(3, -1)[:, 1:])

    plain, in_lists, in_order = by_side(None), by_side(30 * by_list), by_side(matches**2.0)
    return {
        "like places": np.log1p(by_list.sum()),
        "just before": plain[BEFORE],
        "next": plain[NEXT],
        "share of next": np.expm1(plain[NEXT]) / (len(chosen) + 0.5),
        "before in like lists": in_lists[BEFORE],
        "next in like lists": in_lists[NEXT],
        "later in like lists": in_lists[LATER],
        "next in like order": in_order[NEXT],
        "later in like order": in_order[LATER],
    }


def _repeats(history: Ints, tally: Tally) -> Evidence:
    """Whether a track is due to come round again."""
    slots = tally.slots[history]
    lags = _lags(slots, tally.size)[1:]
    seen = lags > 0
    # The periods at which the last few tracks came round.
    ages, latest = np.arange(len(history)), history[: len(ROTATION_WEIGHTS), None]
    earlier = (latest == history) & (ages > ages[: len(latest), None])
    periods = earlier.argmax(1) - ages[: len(latest)]
    weights = ROTATION_WEIGHTS[: len(latest)] * (periods > 0)
    fit = np.exp(-np.abs(lags[:, None] - periods).astype(np.float32) / 8)
    followers = history[:-1][history[1:] == history[0]]
    return {
        "seen": seen.astype(np.float32),
        "lag": np.log1p(lags),
        "just seen": seen * 0.9**lags,
        "times seen": np.log1p(tally.total(history)),
        "exactly due": seen * ((fit * fit) ** 2 @ weights),
        "about due": seen * (fit @ weights),
        "followed the last here": np.log1p(tally.total(followers)),
        "followed the last just now": tally.total(followers[:1]),
        "the last is a repeat": float(len(followers) > 0),
        "repeat rate": 1 - len(set(history.tolist())) / len(history),
        "history length": np.log(len(history)),
    }


def _artists(data: Dataset, history: Ints, tracks: Ints) -> Evidence:
    artists, albums = data.catalog.artists, data.catalog.albums.first
    heard, own = artists.first[history] + 1, artists.first[tracks] + 1
    lags = _lags(heard, len(artists) + 1)[own] * (own > 0)
    same_album = (albums[history[:RECENT], None] == albums[tracks]).sum(0) * (albums[tracks] >= 0)
    return {
        "artist lag": np.log1p(lags),
        "artist just seen": (lags > 0) * 0.9**lags,
        "same artist": (lags == 1).astype(np.float32),
        "artist times seen": np.log1p((heard[:RECENT, None] == own).sum(0) * (own > 0)),
        "artist repeat rate": 1 - len(set(heard.tolist())) / len(history),
        "album times seen": np.log1p(same_album),
    }


def _releases(catalog: Catalog, last: int, tracks: Ints) -> Evidence:
    albums, numbers = catalog.albums.first, catalog.number("track_number")
    on_album = (albums[tracks] == albums[last]) & (albums[last] >= 0)
    return {
        "same song": (catalog.songs[tracks] == catalog.songs[last]).astype(np.float32),
        "next on the album": (on_album & (numbers[tracks] == numbers[last] + 1)).astype(np.float32),
    }


def _popularity(data: Dataset, counts: Counts, history: Ints, tracks: Ints) -> Evidence:
    plays, history_plays = data.occurrences[tracks], np.log1p(data.occurrences[history[:RECENT]])
    return {
        "plays": np.log1p(plays),
        "unplayed": (plays == 0).astype(np.float32),
        "artist plays": np.log1p(counts.artist_plays[tracks]),
        "artist size": np.log1p(counts.artist_sizes[tracks]),
        "last track's plays": history_plays[0],
        "history's plays": history_plays.sum() / len(history_plays),
    }


def _likeness(likeness: Likeness, recent: Ints, tracks: Ints) -> Evidence:
    own, heard = likeness.vectors.take(tracks, 0), likeness.vectors.take(recent, 0)
    mean = heard.sum(0)
    own_values, values = likeness.attributes.take(tracks, 0), likeness.attributes.take(recent, 0)
    centre = values.sum(0) / len(recent)
    # Two imagined tracks of the catalogue's own spread keep a short history from looking narrow.
    spread = (((values - centre) ** 2).sum(0) + 2) / (len(recent) + 2)
    oddness = (own_values - centre) ** 2 / spread
    return {
        "like the last": own @ heard[0],
        "like the history": own @ mean / max(float(mean @ mean) ** 0.5, 1e-9),
        "odd sound": np.log1p(oddness[:, SOUND].sum(1) / 8),
        "odd year": np.log1p(oddness[:, YEAR]),
        "odd popularity": np.log1p(oddness[:, POPULARITY]),
        "popularity": own_values[:, POPULARITY],
    }


def _lags(latest_first: Ints, size: int) -> Ints:
    """For each number below `size`, how many steps ago it last came; 0 if it did not."""
    lags = np.zeros(size, np.int32)
    lags[latest_first[::-1]] = np.arange(len(latest_first), 0, -1)
    return lags
