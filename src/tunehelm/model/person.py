"""One listener's long-term taste, as it stands at one hour."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset, Marks, clock_hands, faded
from tunehelm.catalog.lately import Lately
from tunehelm.catalog.tracks import Labels

# A rating of 1 multiplies a track's odds by e to this power, and one of -1 divides them.
RATING_PULL = 1.0
# A like stands for this many recent plays.
LIKED_PLAYS = 2
# One skip means "not now". An artist has many tracks, so more of their skips are excused.
EXCUSED_SKIPS, EXCUSED_ARTIST_SKIPS = 1, 3
SKIP_PULL, ARTIST_SKIP_PULL = 2.5, 2.0
# How many plays at all hours are imagined beside the real ones.
HOUR_DOUBT = 4
# Plays that all fell at this hour of day multiply the odds by e to this power.
HOUR_PULL = 1.0
# In recent plays: what an unplayed track has for its artist's sake, and in any case.
ARTIST_APPETITE, LEAST_APPETITE = 0.1, 0.05
APPETITE_PULL = 6.0


@dataclass(frozen=True)
class Person:
    """The arrays by track have one more row than `tracks`, for any other track.

    Those by artist are indexed by an artist's number plus one, with 0 for having none.
    """

    tracks: Ints  # all that they have played, skipped or rated, in rising order
    plays: Floats
    lasting: Floats  # faded plays and likes
    last_times: Floats  # of a play; NaN if there is none
    latest: float  # the time of their latest play; NaN if there is none
    stars: Floats
    skipped: Floats
    timely: Floats  # plays at this hour of day, less those at the opposite one
    artists: Labels  # the catalogue's

    @classmethod
    def of(cls, data: Dataset, listener: int, lately: Lately, now: float) -> Self | None:
        """None if nothing is known of them."""
        heard = data.heard
        own = heard.span(listener)
        fresh, skips = lately.plays, _joined(data.skips.by(listener), lately.skips)
        ratings = _joined(data.ratings.by(listener), lately.ratings)
        played = np.concatenate([heard.tracks.values[own], fresh.tracks])
        parts = [played, skips.tracks, ratings.tracks]
        touched = data.stand_ins[np.concatenate(parts)]
        if not len(touched):
            return None
        tracks, rows = np.unique(touched, return_inverse=True)
        at_plays, at_skips, at_ratings = np.split(rows, np.cumsum([len(it) for it in parts[:2]]))
        size = len(tracks) + 1

        def total(stored: Floats, newer: Floats) -> Floats:
            return _sums(at_plays, np.concatenate([stored, newer]), size)

        last_times, stars = np.full(size, np.nan), np.zeros(size)
        np.fmax.at(last_times, at_plays, np.concatenate([heard.last_times[own], fresh.times]))
        stars[at_ratings] = ratings.values
        latest = float(np.fmax.reduce(last_times))
        aged = faded(latest - np.fmax.reduce(heard.last_times[own], initial=np.nan))
        plays = total(heard.plays[own], fresh.values)
        lasting = total(heard.lasting[own] * aged, faded(latest - fresh.times))
        lasting += LIKED_PLAYS * stars.clip(0)
        hand = clock_hands(now)
        timely = total(heard.hours[own] @ hand, clock_hands(fresh.times) @ hand)
        skipped = _sums(at_skips, skips.values, size)
        return cls(
            tracks, plays, lasting, last_times, latest, stars, skipped, timely, data.catalog.artists
        )

    @cached_property
    def artist_lasting(self) -> Floats:
        return self._by_artist(self.lasting)

    @cached_property
    def leanings(self) -> Floats:
        """What skips, ratings and the hour add to each catalogue track's log-odds."""
        # Against their usual hours, since everything is played more in the evening.
        usual = self.timely.sum() / max(self.plays.sum(), 1)
        plays, skipped, timely = map(
            self._by_artist, (self.plays, self.skipped, self.timely - usual * self.plays)
        )
        by_artist = ARTIST_SKIP_PULL * _kept(plays, skipped, EXCUSED_ARTIST_SKIPS)
        by_artist += HOUR_PULL * timely / (plays + HOUR_DOUBT)
        own = RATING_PULL * self.stars + SKIP_PULL * _kept(self.plays, self.skipped, EXCUSED_SKIPS)
        leanings = by_artist.astype(np.float32).take(self.artists.first + 1)
        leanings[self.tracks] += own[:-1]
        return leanings

    def _by_artist(self, values: Floats) -> Floats:
        artists = np.append(self.artists.first[self.tracks] + 1, 0)
        return _sums(artists, values * (artists > 0), len(self.artists) + 1)

    def rows_of(self, tracks: Ints) -> Ints:
        rows = np.searchsorted(self.tracks, tracks)
        return np.where(self.tracks.take(rows, mode="clip") == tracks, rows, -1)

    @property
    def is_dated(self) -> bool:
        """Whether anything tells their present taste from their taste of all time."""
        return not np.isnan(self.latest)

    def appetite(self, data: Dataset, tracks: Ints) -> Floats | float:
        """What to add to each track's log-odds in a mix that is to be of their taste now."""
        if not self.is_dated:
            return 0.0
        by_artist = np.log1p(self.artist_lasting.take(data.catalog.artists.first.take(tracks) + 1))
        lasting = np.zeros(len(data.catalog), np.float32)
        lasting[self.tracks] = self.lasting[:-1]
        wish = lasting.take(tracks) + ARTIST_APPETITE * by_artist + LEAST_APPETITE
        return (APPETITE_PULL * np.log(wish)).astype(np.float32)


def _sums(places: Ints, values: Floats, size: int) -> Floats:
    return np.bincount(places, values, size).astype(float)  # of nothing, it gives integers


def _joined(stored: Marks, newer: Marks) -> Marks:
    columns = zip(vars(stored).values(), vars(newer).values(), strict=True)
    return Marks(*map(np.concatenate, columns))


def _kept(plays: Floats, skips: Floats, excused: int) -> Floats:
    """The log of the share of hearings that were not skipped, once some skips are excused."""
    return np.log((plays + excused) / (plays + np.maximum(skips, excused)))
