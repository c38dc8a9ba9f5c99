"""One division of a library into what methods learn from and what they are asked."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from tunehelm.catalog.arrays import Bools, Ints
from tunehelm.catalog.dataset import Dataset, PlayCounts
from tunehelm.errors import MissingDataError
from tunehelm.evaluation.plan import Holdout
from tunehelm.measures.splits import by_playlist, by_position, by_time, draw_cases
from tunehelm.mixing.method import Context

FEWEST_CASES = 10


@dataclass(frozen=True)
class Split:
    data: Dataset
    holdout: Holdout
    held: Bools  # for each entry of `data.sequences`
    cases: Ints  # the held-out entries to predict, in rising order

    @classmethod
    def of(cls, data: Dataset, **holdout: Any) -> Self:
        """Split `data`. The keywords are the fields of `Holdout`: by, share, cases and seed."""
        how, sequences = Holdout(**holdout), data.sequences
        rng = np.random.default_rng(how.seed)
        if how.by == "playlist":
            held = by_playlist(sequences, how.share, rng)
        else:
            held = {"position": by_position, "time": by_time}[how.by](sequences, how.share)
        rankable = np.isin(sequences.tracks.values, data.catalog.known)
        cases = draw_cases(sequences, held & rankable, how.cases, rng)
        if len(cases) < min(FEWEST_CASES, how.cases) or held.all():
            raise MissingDataError(_too_little(data, how, held, len(cases)))
        return cls(data, how, held, cases)

    @cached_property
    def train(self) -> Dataset:
        """All that a method may learn from."""
        sequences, counts = self.data.sequences, self.data.play_counts
        # A play count has no date, so it may include the very listens that are held out.
        tested = sequences.listeners[sequences.tracks.owners[self.held]]
        kept = ~np.isin(counts.listeners, tested) & (self.holdout.by != "time")
        safe = PlayCounts(counts.listeners[kept], counts.tracks[kept], counts.plays[kept])
        # Nor may a skip or a rating come from the held-out time.
        starts = np.full(len(self.data.listeners) + 1, np.inf)
        np.fmin.at(starts, tested, sequences.times[self.held])
        if self.holdout.by == "time":
            starts[:] = starts.min()
        skips, ratings = (
            marks.rows(
                np.nan_to_num(marks.times, nan=np.finfo(float).max) < starts[marks.listeners]
            )
            for marks in (self.data.skips, self.data.ratings)
        )
        return replace(
            self.data.keeping(~self.held), play_counts=safe, skips=skips, ratings=ratings
        )

    @cached_property
    def groups(self) -> Ints:
        """The sequence of each case."""
        return self.data.sequences.tracks.owners[self.cases]

    @property
    def targets(self) -> Ints:
        return self.data.sequences.tracks.values[self.cases]

    def context(self, sequence: int, entry: int, history: int | None) -> Context:
        """What was known just before an entry of a sequence, with at most `history` tracks."""
        sequences = self.data.sequences
        start = max(sequences.tracks.offsets[sequence], entry - (history or entry))
        # A copy, since a view would hand the method the held-out tracks that lie after it.
        tracks = sequences.tracks.values[start:entry].copy()
        time = float(sequences.times[entry - 1])
        return Context(tracks, int(sequences.listeners[sequence]), time)

    def contexts(self, history: int | None) -> Iterator[Context]:
        """The context of each case."""
        for sequence, entry in zip(self.groups.tolist(), self.cases.tolist(), strict=True):
            yield self.context(sequence, entry, history)


def _too_little(data: Dataset, how: Holdout, held: Bools, cases: int) -> str:
    sequences = data.sequences
    if not len(held):
        return "There are no playlists or listens to hold out. Import some first."
    if how.by == "time" and np.isnan(sequences.times).all():
        return "A split by time needs listens with times. Import some, or split by playlist."
    if held.all():
        return f"Holding out {how.share:.0%} leaves nothing to train on. Hold out a smaller share."
    other = ", split by position" if how.by == "playlist" else ""
    return (
        f"There is too little data to split by {how.by}: holding out {how.share:.0%} of "
        f"{len(sequences):,} playlists and sessions leaves {cases} named tracks to predict, and "
        f"{FEWEST_CASES} are needed. Import more{other} or hold out a larger share."
    )
