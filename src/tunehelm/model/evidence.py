"""What the ranker knows about each candidate: one named number for each kind of evidence."""

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import DAY_SECONDS, Dataset
from tunehelm.catalog.tracks import Catalog
from tunehelm.model.alignment import aligned
from tunehelm.model.ballots import RECENT, Ballots
from tunehelm.model.counts import Counts
from tunehelm.model.facts import POPULARITY, SOUND, YEAR
from tunehelm.model.groups import Match
from tunehelm.model.likeness import Likeness
from tunehelm.model.person import Person
from tunehelm.model.tally import Tally, lags_of

# A value for each candidate, or one that they all share.
Evidence = dict[str, Floats | float]

RULE_DECAYS = (np.array([[0], [0.8], [0.97]]) ** np.arange(12)).astype(np.float32)
SHARE_SCALE, PRESENCE_SCALE = 30_000, 300  # one over the least vote that is told from none
ROTATION_WEIGHTS = 0.85 ** np.arange(12)


def gather(
    data: Dataset, counts: Counts, likeness: Likeness, ballots: Ballots, tracks: Ints
) -> Evidence:
    """The evidence for distinct `tracks` after a history that is not empty."""
    tally, history = Tally(tracks, len(data.catalog)), ballots.latest_first
    return (
        _votes(ballots, tally)
        | _rules(counts, history, tally)
        | _in_groups("lists", ballots.lists, tally)
        | _in_groups("passages", ballots.passages, tally)
        | aligned(data, counts, ballots, tally)
        | _repeats(counts, history, tracks, tally)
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


def _in_groups(name: str, match: Match, tally: Tally) -> Evidence:
    slots = tally.slots.take(match.tracks)
    hits = (slots > 0).nonzero()[0]
    slots, shares = slots.take(hits), match.shares.take(hits)
    weights = match.weights.take(match.voters.take(hits), axis=1)
    votes = (*(weights * (shares * SHARE_SCALE)), weights[1] * PRESENCE_SCALE)
    totals = [np.bincount(slots, it, tally.size)[1:] for it in votes]
    nearest, near, many, present = np.log1p(totals)
    return {
        f"share of the nearest {name}": nearest,
        f"share of near {name}": near,
        f"share of many {name}": many,
        f"in near {name}": present,
        f"doubt among {name}": -np.log(match.weights[1] @ match.weights[1] + 1e-3),
        f"best fit of {name}": np.arcsinh(match.top),
    }


def _repeats(counts: Counts, history: Ints, tracks: Ints, tally: Tally) -> Evidence:
    """Whether a track is due to come round again."""
    slots = tally.slots[history]
    lags = lags_of(slots, tally.size)[1:]
    seen, times, usual = lags > 0, tally.total(history), counts.periods.take(tracks)
    oldest = len(history) + 1 - lags_of(slots[::-1], tally.size)[1:]
    own_periods = np.maximum(oldest - lags, 1) / np.maximum(times - 1, 1)
    log_lags = np.log(np.maximum(lags, 1))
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
        "times seen": np.log1p(times),
        "replayed": counts.replays.take(tracks),
        "usual period": usual,
        "overdue by the usual period": seen * (log_lags - usual),
        "overdue by its period here": (times > 1) * (log_lags - np.log(own_periods)),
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
    lags = lags_of(heard, len(artists) + 1)[own] * (own > 0)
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
