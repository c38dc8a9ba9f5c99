"""All the quotas of a mix, followed along its clock."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.mixing.aired import Airing
from tunehelm.mixing.clock import Clock
from tunehelm.mixing.length import Durations
from tunehelm.mixing.quotas import Span, Tally, off_pace

Breach = tuple[str, str]  # the rule, and the place


class QuotaPlan:
    """A track counts in the hour in which it starts, as do those that played before the mix."""

    def __init__(
        self, tallies: list[Tally], clock: Clock, durations: Durations, aired: list[Airing]
    ) -> None:
        self._tallies, self._clock, self._durations = tallies, clock, durations
        self._hourly = [tally for tally in tallies if tally.quota.per == "hour"]
        for tally in self._hourly:
            tally.add(play.track for play in aired if play.start >= clock.hour_start)
        # From when the running hour is known, and when the mix is planned to end.
        self._known_from = max(clock.hour_start, min([clock.start, *(it.start for it in aired)]))
        self._end = math.inf
        self._spans: dict[str, Span] = {}
        self._is_timed = self._has_begun = False

    def plan(self, slots: int, end: float | None, pins: Mapping[int, int]) -> None:
        """slots: the tracks still to be chosen. end: of a mix whose length is in minutes.

        pins: the pinned tracks, by how many tracks come before each.
        """
        clock, typical = self._clock, self._durations.typical
        pinned_seconds = sum(map(self._durations.of_one, pins.values()))
        self._is_timed = end is not None
        self._end = end or clock.time + slots * typical + pinned_seconds
        whole = Span(clock.time - clock.start, self._end - clock.time, slots, [*pins.values()])
        left = min(clock.hour_end, self._end) - clock.time
        near = [track for before, track in pins.items() if before * typical < left]
        free = min(math.ceil(left / typical) - len(near), slots)
        self._spans = {"mix": whole, "hour": Span(clock.time - self._known_from, left, free, near)}

    def strain(self, tracks: Ints) -> Floats:
        seconds = self._durations.of(tracks)
        after = {per: self._slots_after(per, seconds) for per in self._spans}
        strains = (it.strain(tracks, span, after[it.quota.per]) for it, span in self._spanned())
        return sum(strains, np.zeros(len(tracks)))

    def off_pace(self, tracks: Ints) -> Ints:
        return off_pace(self._spanned(), tracks, self._durations.typical)

    def record(self, track: int, place: str) -> Iterator[Breach]:
        """Count a track as it starts, and give each quota that it exceeds."""
        self._has_begun = True
        for tally in self._tallies:
            tally.add([track])
            most = tally.quota.at_most
            if most is not None and tally.meets[track] and tally.count > most:
                yield tally.name, f"at {place}, which makes {tally.count}"

    def close_hour(self) -> Iterator[Breach]:
        """If the clock has passed the hour's end, each quota that the hour fell short of."""
        if self._clock.time >= self._clock.hour_end:
            yield from self._short_in_hour(self._clock.hour_end)
            self._clock.turn_hour()
            self._known_from, self._has_begun = self._clock.hour_start, False
            for tally in self._hourly:
                tally.count = 0

    def shortfalls(self) -> Iterator[Breach]:
        """At the end of the mix. An hour in which none of its tracks starts is the next mix's."""
        if self._has_begun:
            yield from self._short_in_hour(min(self._clock.time, self._end))
        for tally in self._tallies:
            if tally not in self._hourly and tally.count < tally.quota.at_least:
                yield tally.name, f"in the mix, which has {tally.count}"

    def _short_in_hour(self, until: float) -> Iterator[Breach]:
        for tally in self._hourly:
            if tally.count < tally.least(until - self._known_from):
                yield tally.name, f"in {self._clock.hour()}, which has {tally.count}"

    def _spanned(self) -> list[tuple[Tally, Span]]:
        return [(tally, self._spans[tally.quota.per]) for tally in self._tallies]

    def _slots_after(self, per: str, seconds: Floats) -> Floats | int:
        """How many more tracks are likely to be chosen for the span, after one of this length."""
        span, most = self._spans[per], max(self._spans["mix"].slots - 1, 0)
        if per == "mix" and not self._is_timed:
            return most
        left = span.left if self._is_timed else self._clock.hour_end - self._clock.time
        # A quarter of a track is kept in hand, since a timed mix may end a little early.
        slots = np.ceil((left - seconds) / self._durations.typical - 0.25) - len(span.pinned)
        return slots.clip(0, None if self._is_timed else most)
