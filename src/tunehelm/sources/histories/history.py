"""Gathering what one service says about one listener, from any number of files or replies."""

import math
from array import array
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from tunehelm.catalog.arrays import Ragged
from tunehelm.catalog.batch import Batch, Listens, Outcome, Playlists, Report, Tallies
from tunehelm.catalog.mentions import Mention
from tunehelm.sources.histories.fields import (
    DAMAGED,
    NO_TIME,
    NOT_UNICODE,
    WRONG_SHAPE,
    LeftOutError,
    is_dated,
    known_numbers,
    tidy,
)
from tunehelm.sources.histories.songs import Song, mention_of

Row = TypeVar("Row")
Result = TypeVar("Result")


class History:
    def __init__(self, source: str, listener: str) -> None:
        self.source, self.listener = source, listener
        self.report = Report()
        self.ratings: dict[int, float] = {}
        self._totals: dict[str, dict[int, float]] = {"plays": {}, "skips": {}}
        self._mentions: list[Mention] = []
        self._place_of_id: dict[str, int] = {}
        self._place_of_song: dict[Song, int] = {}
        self._listens = array("d")  # five numbers for each
        self._playlists: dict[str, tuple[str, Sequence[int], bool]] = {}

    def each(self, rows: Iterable[Row], read: Callable[[Row], Result]) -> list[Result]:
        """What `read` makes of each row. A row that it cannot use is counted, with the reason."""
        results = []
        for row in rows:
            try:
                results.append(read(row))
            except LeftOutError as reason:
                self.report.left_out[str(reason)] += 1
            except WRONG_SHAPE:
                self.report.left_out[DAMAGED] += 1
        return results

    def track(self, song: Song) -> int:
        """The song's place among the mentions."""
        place = self._place_of_song.get(song)
        if place is None:
            mention = mention_of(song)
            place = self._place_of_id.setdefault(mention.id, len(self._mentions))
            if place == len(self._mentions):
                self._mentions.append(mention)
            else:
                self._mentions[place] = self._mentions[place].updated_by(mention)
            self._place_of_song[song] = place
        return place

    def listen(
        self,
        song: Song,
        start: float,
        outcome: float = Outcome.PLAYED,
        ms_played: float = math.nan,
        shuffled: float = math.nan,
    ) -> int:
        """Add a listen that began at `start`, in Unix seconds, and return its track's place."""
        if not is_dated(start):
            raise LeftOutError(NO_TIME)
        place = self.track(song)
        self._listens.extend((place, start, outcome, ms_played, shuffled))
        return place

    def total(self, song: Song, plays: Any, skips: Any) -> int:
        """Set totals that come with no times, and return the track's place."""
        place = self.track(song)
        known = dict(known_numbers(plays=plays, skips=skips))
        for kind, totals in self._totals.items():
            if kind in known:
                totals[place] = max(known[kind], totals.get(place, 0))
        return place

    def playlist(self, id_: str, name: str, tracks: Sequence[int], *, ordered: bool = True) -> None:
        # Two listeners may each have a "Discover Weekly".
        self._playlists[f"{self.listener}/{tidy(id_)}"] = (tidy(name), tracks, ordered)

    @property
    def fault(self) -> str:
        """Why nothing was read, if that is for damage and not for what the rows were about."""
        reasons = {DAMAGED, NO_TIME, NOT_UNICODE}.intersection(self.report.left_out)
        return "" if self._mentions else " or ".join(sorted(reasons))

    def batch(self, path: Path, format_: str) -> Batch:
        batch = Batch(path, format_, self.source, self._mentions, report=self.report)
        if self._playlists:
            names, tracks, ordered = zip(*self._playlists.values(), strict=True)
            batch.playlists = Playlists(
                list(self._playlists), names, Ragged.of(tracks), ordered, self.listener
            )
        if self._listens:
            places, *numbers = np.array(self._listens).reshape(-1, 5).T
            batch.listens = Listens(np.zeros(len(places), "i4"), places.astype("i4"), *numbers)
        batch.play_counts = _tallies(self._totals["plays"])
        batch.skip_counts = _tallies(self._totals["skips"])
        batch.ratings = _tallies(self.ratings)
        if batch.listens or batch.play_counts or batch.skip_counts or batch.ratings:
            batch.listeners = [self.listener]
        return batch


def _tallies(of_track: dict[int, float]) -> Tallies | None:
    if not of_track:
        return None
    values = np.array(list(of_track.values()), np.float64)
    return Tallies(np.zeros(len(values), "i4"), np.array(list(of_track), "i4"), values)
