"""The rules of a station's mix: those of any mix, with a clock, quotas and pins."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import partial

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.catalog.dataset import Dataset
from tunehelm.catalog.tracks import Labels
from tunehelm.errors import InputError
from tunehelm.mixing.aired import Airing, on_clock, once_each
from tunehelm.mixing.alike import by_labels
from tunehelm.mixing.clock import Clock
from tunehelm.mixing.day import Day
from tunehelm.mixing.filters import Filters, counted
from tunehelm.mixing.quota_plan import QuotaPlan
from tunehelm.mixing.request import MixRequest
from tunehelm.mixing.rules import Measure, Rules
from tunehelm.mixing.separation import Separation, Sharing
from tunehelm.mixing.stock import Stock

_FAULTS_SHOWN = 3


class RuleError(InputError):
    """No strict mix was found. `faults` names each rule that did not hold, and its place."""

    def __init__(self, faults: list[str], notes: list[str]) -> None:
        more = len(faults) - _FAULTS_SHOWN
        said = [*faults[:_FAULTS_SHOWN], *[f"There are {more:,} more faults."] * (more > 0), *notes]
        super().__init__(" ".join([*said, "Loosen a rule, add tracks, or leave out strict."]))
        self.faults = faults


class DayRules(Rules):
    """Track separation takes the place of no-repeat, and never yields either.

    The rest yield in turn: the ending, album gap, artist gap, quotas, album separation and last
    artist separation.
    """

    def __init__(
        self, data: Dataset, request: MixRequest, played: Ints, filters: Filters, day: Day
    ) -> None:
        self._may_repeat = "track" in day.separations
        super().__init__(data, request, played, filters)
        self._is_timed = True
        self._catalog, self._pins = data.catalog, dict(day.pins)
        self._clock, self.starts = Clock(day.start, request.now), list[float]()
        self._end = day.start + 60 * request.minutes if request.minutes else None
        self._breaches = defaultdict[str, list[str]](list)  # the places, by rule
        self._narrow_gaps: list[str] = []
        self._separations = {
            kind: Separation(kind, minutes, Sharing(alike, len(data.catalog)))
            for kind, (minutes, alike) in day.separations.items()
        }
        self._gaps = [
            (it, Sharing(by_labels(it.labels.of_track, it.labels.tracks), len(data.catalog)))
            for it in self._spacings
        ]
        self._quotas = self._recall(day)
        self._coming = dict(day.pins)  # the pins, and the track that the mix is to end on
        for track in day.pins.values():
            self._count_in(track)
        self._look_ahead()

    @property
    def position(self) -> int:
        """Of the next track, from 1."""
        return len(self.starts) + 1

    def times(self) -> list[datetime | None]:
        """When each track starts, and then when the last one ends."""
        return [self._clock.moment(time) for time in (*self.starts, self._clock.time)]

    def take_pin(self, *, is_over: bool = False) -> int | None:
        """Play the track that is pinned here. Once no other can be chosen, play the next one."""
        if not self._pins or not (is_over or self.position in self._pins):
            return None
        if (position := min(self._pins)) != self.position:
            self._breaches[f"The pin at {position:,}"].append(f"at {self._place()}: the mix ends")
        track = self._pins.pop(position)
        del self._coming[position]
        self._look_ahead()
        self.arrive(track)
        return track

    def allowed(self, pool: Ints) -> Ints:
        if self._quotas:
            pins = {max(at - self.position, 0): track for at, track in self._coming.items()}
            self._quotas.plan(self.tracks_left, self._end, pins)
        return super().allowed(pool)

    def reserve(self, last: int) -> None:
        super().reserve(last)
        self._coming[max([self.tracks_left + len(self._pins), *self._pins]) + 1] = last
        self._look_ahead()

    def arrive(self, track: int) -> None:
        clock, seconds = self._clock, self.durations.of_one(track)
        place = f"{self._place()}, {self._catalog.called(track)!r}"
        for it in self._separations.values():
            if early := float(it.early(np.array([track]), clock.time)[0]):
                rule = f"{it.kind.capitalize()} separation of {counted(it.minutes, 'minute')}"
                too_soon = counted(math.ceil(early / 6) / 10, "minute")
                self._breaches[rule].append(f"at {place}, {too_soon} too soon")
            it.record(track, clock.time + seconds)
        for spacing in self._spacings:
            if spacing.early(track):
                rule = f"The {spacing.kind} gap of {spacing.gap}"
                self._narrow_gaps.append(f"{rule} does not hold at {place}.")
        super().arrive(track)
        self.starts.append(clock.time)
        clock.advance(seconds)
        if self._quotas:
            for rule, where in (*self._quotas.record(track, place), *self._quotas.close_hour()):
                self._breaches[rule].append(where)

    def faults(self) -> list[str]:
        """Each rule that did not hold, with its place."""
        broken = [(rule, place) for rule, places in self._broken().items() for place in places]
        faults = [f"{rule} does not hold {place}." for rule, place in broken]
        return faults + self._shortfall() + self._narrow_gaps

    def harm(self) -> tuple[int, int]:
        """For choosing between attempts. A gap counts for less than any other rule."""
        return len(self.faults()) - len(self._narrow_gaps), len(self._narrow_gaps)

    def _yielded(self) -> list[str]:
        return super()._yielded() + [
            f"{rule} yielded {places[0]}"
            + (f", and {counted(len(places) - 1, 'more time')}." if places[1:] else ".")
            for rule, places in self._broken().items()
        ]

    def _broken(self) -> dict[str, list[str]]:
        """The places of each rule that did not hold, were the mix to end here."""
        broken = dict(self._breaches)
        for rule, place in self._quotas.shortfalls() if self._quotas else ():
            broken[rule] = [*broken.get(rule, ()), place]
        return broken

    def _recall(self, day: Day) -> QuotaPlan | None:
        """Count in what played before the mix."""
        if not (day.separations or day.tallies):
            return None
        told, durations = on_clock(day.told, day.start, self.durations), self.durations

        def ending_after(time: float, plays: Iterable[Airing]) -> list[Airing]:
            return [it for it in plays if it.start + durations.of_one(it.track) > time]

        for it in self._separations.values():
            for track, start in ending_after(day.start - 60 * it.minutes, told + day.logged):
                it.record(track, start + durations.of_one(track))
        if not day.tallies:
            return None
        told, logged = (ending_after(self._clock.hour_start, it) for it in (told, day.logged))
        aired = once_each(told, logged, self._songs, durations)
        return QuotaPlan(day.new_tallies(), self._clock, durations, aired)

    def _look_ahead(self) -> None:
        for separation in self._separations.values():
            separation.sharing.expect(self._coming)
        for _, sharing in self._gaps:
            sharing.expect(self._coming)

    def _measures(self) -> Iterator[Measure]:
        for kind in filter(self._separations.__contains__, ("artist", "album")):
            yield partial(self._separation_strain, kind)
        if self._quotas:
            yield self._quotas.strain
        if self._pins:
            yield self._crowding_pins
        yield from super()._measures()
        if self._quotas:
            yield self._quotas.off_pace

    def _separation_strain(self, kind: str, tracks: Ints) -> Floats:
        shortest = self.durations.shortest if self._coming else 1.0
        return self._separations[kind].strain(tracks, self._clock.time, self.position, shortest)

    def _crowding_pins(self, tracks: Ints) -> Ints:
        gaps = (it.gap - sharing.before_pin(tracks, self.position) for it, sharing in self._gaps)
        return sum((np.maximum(short, 0) for short in gaps), np.zeros(len(tracks), int))

    def _unused(self, tracks: Ints) -> Ints:
        if self._may_repeat:
            return tracks[self._separation_strain("track", tracks) == 0]
        return super()._unused(tracks)

    def _ever_allowed(self, passed: Ints) -> Ints:
        return passed if self._may_repeat else super()._ever_allowed(passed)

    def _stock(self, labels: Labels, gap: int) -> Stock | None:
        return None if self._may_repeat else super()._stock(labels, gap)

    def _what_ran_out(self) -> str:
        if self._may_repeat and len(self.eligible) and not len(self._unused(self.eligible)):
            minutes = counted(self._separations["track"].minutes, "minute")
            return f"at {self._place()}, no song keeps the track separation of {minutes}"
        return super()._what_ran_out()

    def _place(self) -> str:
        return self._clock.place(self.position)
