"""Keep a quota: count its tracks in each hour, and say when the next one is due."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from tunehelm.catalog.arrays import Bools, Floats, Ints
from tunehelm.mixing.day_schema import Quota

HOUR_SECONDS = 3600


@dataclass(frozen=True)
class Span:
    """What is known of an hour, or of the whole mix, as its next track is chosen."""

    gone: float  # seconds
    left: float  # seconds, as planned
    slots: int  # about how many tracks are still to be chosen for it
    pinned: list[int]  # the pinned tracks that are expected in it


class Tally:
    """One quota's count in the hour that is running, or in the mix."""

    def __init__(self, quota: Quota, meets: Bools, spared: Bools | None) -> None:
        """spared: where tracks that meet it are scarce, what waits until one is due."""
        self.quota, self.meets, self._spared = quota, meets, spared
        self.name = f"The quota [{quota}]"
        self.count = 0

    def add(self, tracks: Iterable[int]) -> None:
        self.count += self._among(tracks)

    def least(self, seconds: float) -> int:
        """A part of an hour needs its share of the quota, rounded up."""
        share = min(seconds / HOUR_SECONDS, 1) if self.quota.per == "hour" else 1
        return math.ceil(round(self.quota.at_least * share, 4))

    def owed(self, span: Span) -> int:
        return max(self.least(span.gone + span.left) - self.count - self._among(span.pinned), 0)

    def strain(self, tracks: Ints, span: Span, slots_after: Floats | int) -> Floats:
        """By how many tracks each choice would break the quota, now or when the span ends."""
        meets = self.meets.take(tracks)
        short = np.maximum(self.owed(span) - meets - slots_after, 0)
        most = self.quota.at_most
        is_full = most is not None and self.count + self._among(span.pinned) >= most
        return short + (meets & is_full)

    def lateness(self, span: Span, typical: float) -> float:
        """Positive once the next track is due: each is, halfway through its share of the span."""
        whole = span.gone + span.left
        if not self.owed(span):
            return -math.inf
        return span.gone + typical - whole * (self.count + 0.5) / self.least(whole)

    def held_back(self, tracks: Ints, span: Span, typical: float) -> Bools:
        """The tracks that would spend an allowance, or a scarce stock, ahead of time."""
        whole = HOUR_SECONDS if self.quota.per == "hour" else span.gone + span.left
        most = self.quota.at_most
        is_ahead = most is not None and self.count * whole >= most * (span.gone + typical)
        held = self.meets.take(tracks) & is_ahead
        return held if self._spared is None else held | self._spared.take(tracks)

    def _among(self, tracks: Iterable[int]) -> int:
        return sum(bool(self.meets[track]) for track in tracks)


def off_pace(tallies: list[tuple[Tally, Span]], tracks: Ints, typical: float) -> Ints:
    """0 for a track that keeps every quota evenly spread. One quota is served at a time."""
    latest, span = max(tallies, key=lambda it: it[0].lateness(it[1], typical))
    lateness = latest.lateness(span, typical)
    owed = sum(tally.owed(its) for tally, its in tallies if its is span)
    is_due = lateness > 0 or (lateness > -math.inf and owed >= span.slots - 1)
    strain = ~latest.meets.take(tracks) * (len(tallies) + 1) * is_due
    for tally, its in tallies:
        if not (is_due and tally is latest):
            strain += tally.held_back(tracks, its, typical)
    return strain
