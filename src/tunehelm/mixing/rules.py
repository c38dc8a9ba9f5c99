"""The one layer of rules that every mix passes through."""

import numpy as np

from tunehelm.catalog.arrays import Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.mixing.filters import Filters, counted
from tunehelm.mixing.length import PlayingTime, TrackCount
from tunehelm.mixing.request import DEFAULT_LENGTH, MixRequest
from tunehelm.mixing.spacing import Spacing
from tunehelm.mixing.stock import Stock


class Rules:
    """The rules of one mix, and what it has played so far.

    Filters and no-repeat never yield. The rest yield only as far as they must: first the ending
    of a timed mix, then album spacing, then artist spacing.
    """

    def __init__(
        self, data: Dataset, request: MixRequest, played: Ints, listener: int, now: float
    ) -> None:
        catalog = data.catalog
        self._filters = Filters.of(data, request, listener, now)
        self._played = played
        self._songs = catalog.songs
        self._used = np.zeros(len(catalog), bool)  # by song
        self._used[self._songs[played]] = True
        self._count = 0
        self.eligible = np.flatnonzero(self._filters.passed() & ~self._used.take(self._songs))
        self._length = (
            PlayingTime(catalog, self.eligible, request.minutes)
            if request.minutes
            else TrackCount(request.length or DEFAULT_LENGTH)
        )
        self._wanted = self._length.tracks_left
        self._spacings = []
        for kind, labels, gap in (
            ("artist", catalog.artists, request.artist_gap),
            ("album", catalog.albums, request.album_gap),
        ):
            if gap and len(labels):
                stock = Stock.if_narrow(labels, self._songs, self.eligible, gap, self._wanted)
                self._spacings.append(Spacing(kind, labels, gap, played, stock))

    @property
    def tracks_wanted(self) -> int:
        """The mix's length in tracks; an estimate if it was given in minutes."""
        return self._wanted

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
        self._used[self._songs[track]] = True
        self._count += 1
        self._length.record(track)
        for spacing in self._spacings:
            spacing.record(track)

    def notes(self) -> list[str]:
        notes = self._filters.notes + self._length.notes()
        if shortfall := self._length.shortfall():
            notes.append(f"{shortfall}: {self._what_ran_out()}.")
        for spacing in reversed(self._spacings):
            notes += spacing.notes()
        return notes

    def _unused(self, tracks: Ints) -> Ints:
        return tracks[~self._used.take(self._songs.take(tracks))]

    def _least_strained(self, pool: Ints) -> tuple[Ints, bool]:
        """The tracks of `pool` that keep the rules best, and whether they fall short of any."""
        tracks = self._length.fitting(self._unused(pool))
        if not len(tracks):
            return tracks, True
        relaxed = False
        for measure in (*(spacing.strain for spacing in self._spacings), self._length.misfit):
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
