"""The one layer of rules that every mix and radio passes through."""

from collections.abc import Callable, Iterator

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.catalog.tracks import Labels
from tunehelm.mixing.filters import Filters, counted
from tunehelm.mixing.length import Durations, PlayingTime, TrackCount
from tunehelm.mixing.request import DEFAULT_LENGTH, MixRequest
from tunehelm.mixing.spacing import Spacing
from tunehelm.mixing.stock import Stock

# How far each track falls short of one rule: 0 if it keeps it. None if every track does.
Measure = Callable[[Ints], Floats | Ints | None]


class Rules:
    """The rules of one mix, and what it has played so far.

    Filters and no-repeat never yield. The rest yield only as far as they must: first the ending
    of a timed mix, then album spacing, then artist spacing.
    """

    def __init__(self, data: Dataset, request: MixRequest, played: Ints, filters: Filters) -> None:
        catalog = data.catalog
        self._filters = filters
        self._played = played
        self._songs = catalog.songs
        self.used_songs = np.zeros(len(catalog), bool)
        self.used_songs[self._songs[played]] = True
        self._count = 0
        self.eligible = self._ever_allowed(np.flatnonzero(self._filters.passed()))
        self.durations = Durations(catalog, self.eligible)
        self._is_timed = request.minutes is not None
        self._length = self._length_of(request)
        self._wanted = self._length.tracks_left
        self._spacings = []
        for kind, labels, gap in (
            ("artist", catalog.artists, request.artist_gap),
            ("album", catalog.albums, request.album_gap),
        ):
            if gap and len(labels):
                self._spacings.append(Spacing(kind, labels, gap, played, self._stock(labels, gap)))

    @property
    def tracks_wanted(self) -> int:
        """The mix's length in tracks; an estimate if it was given in minutes."""
        return self._wanted

    @property
    def tracks_left(self) -> int:
        """An estimate, if the length was given in minutes."""
        return self._length.tracks_left

    def allowed(self, pool: Ints) -> Ints:
        """The tracks that may come next, in rising order; none once the mix is over.

        They come from `pool`, a part of `eligible`, while that has any that keep every rule.
        """
        if not self._length.tracks_left:
            return pool[:0]
        for spacing in self._spacings:
            spacing.plan(self._length.tracks_left)
        tracks, relaxed = self._least_strained(pool)
        if relaxed and len(pool) < len(self.eligible):
            tracks, _ = self._least_strained(self.eligible)
        return tracks

    def record(self, track: int) -> None:
        self._count_in(track)
        self.arrive(track)

    def reserve(self, last: int) -> None:
        """Keep the mix's last place for a track: its time, its song and its spacing."""
        self._count_in(last)
        for spacing in self._spacings:
            spacing.reserve(last)

    def arrive(self, track: int) -> None:
        """A track plays whose place was counted already."""
        for spacing in self._spacings:
            spacing.record(track)

    def notes(self) -> list[str]:
        guesses = self.durations.notes() if self._is_timed else []
        return self._filters.notes + guesses + self._shortfall() + self._yielded()

    def _shortfall(self) -> list[str]:
        shortfall = self._length.shortfall()
        return [f"{shortfall}: {self._what_ran_out()}."] if shortfall else []

    def _yielded(self) -> list[str]:
        return [note for spacing in reversed(self._spacings) for note in spacing.notes()]

    def _measures(self) -> Iterator[Measure]:
        """The rules that may yield, from the last to do so to the first."""
        for spacing in self._spacings:
            yield spacing.strain
        yield self._length.misfit

    def _ever_allowed(self, passed: Ints) -> Ints:
        return self._unused(passed)

    def _length_of(self, request: MixRequest) -> PlayingTime | TrackCount:
        if request.minutes:
            return PlayingTime(self.durations, request.minutes)
        return TrackCount(request.length or DEFAULT_LENGTH)

    def _stock(self, labels: Labels, gap: int) -> Stock | None:
        return Stock.if_narrow(labels, self._songs, self.eligible, gap, self._wanted)

    def _count_in(self, track: int) -> None:
        self.used_songs[self._songs[track]] = True
        self._count += 1
        self._length.record(track)
        if self._is_timed:
            self.durations.record(track)

    def _unused(self, tracks: Ints) -> Ints:
        return tracks[~self.used_songs.take(self._songs.take(tracks))]

    def _least_strained(self, pool: Ints) -> tuple[Ints, bool]:
        """The tracks of `pool` that keep the rules best, and whether they fall short of any."""
        tracks = self._length.fitting(self._unused(pool))
        if not len(tracks):
            return tracks, True
        relaxed = False
        for measure in self._measures():
            if (strain := measure(tracks)) is not None:
                least = strain.min()
                tracks, relaxed = tracks[strain == least], relaxed or least > 0
        return tracks, relaxed

    def _what_ran_out(self) -> str:
        if len(self._unused(self.eligible)) or not self._length.tracks_left:
            return "no track that the rules allow brings it nearer"
        passed = self._filters.passed()
        seeds = int(passed[np.unique(self._played)].sum())
        versions = int(passed.sum()) - seeds - self._count
        repeats = [counted(seeds, "seed")] if seeds else []
        repeats += [f"{counted(versions, 'other version')} of its songs"] if versions else []
        account = self._filters.account()
        return f"{account}, less {' and '.join(repeats)}" if repeats else account
