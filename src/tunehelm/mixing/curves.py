"""A curve of energy or tempo over a mix."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from tunehelm.catalog.arrays import Floats, Ints, best
from tunehelm.errors import InputError
from tunehelm.mixing.filters import counted
from tunehelm.mixing.method import Method
from tunehelm.model.measured import tempos

# Evenly spaced points. Each is a rank among the tracks that the mix may hold.
SHAPES = {
    "warm-up": (0.15, 0.9),
    "peak": (0.2, 0.9, 0.2),
    "wind-down": (0.85, 0.1),
    "dip": (0.8, 0.15, 0.8),
    "workout": (0.35, 0.85, 0.9, 0.9, 0.85, 0.25),
}
# Taste chooses among this many tracks at least, however far from the curve they lie.
LEAST_CHOICE = 2
# With fewer tracks than this for each place that is left, an end of the scale can run out.
NARROW = 10
# A mix has a note if it is off the curve by more than this many tolerances, on average.
NOTED_MISS = 3


class Measure(NamedTuple):
    least: float
    most: float
    tolerance: float  # a track this near the curve is on it
    template: str


MEASURES = {
    "energy": Measure(0, 1, 0.04, "energy {:.2f}"),
    "tempo": Measure(20, 400, 3, "{:.0f} beats a minute"),
}
_CURVE = re.compile(rf"(?:({'|'.join(MEASURES)})\s*[:=]?\s*)?(.*)", re.DOTALL)


class Shape(NamedTuple):
    measure: str
    points: tuple[float, ...]
    in_ranks: bool  # or else in the measure's own unit

    @classmethod
    def parse(cls, text: str) -> "Shape":
        parts = _CURVE.fullmatch(text.strip().lower())
        assert parts is not None
        measure, given = parts[1] or "energy", parts[2]
        for name, points in SHAPES.items():
            if name.replace("-", "") == re.sub(r"[\s_-]", "", given):
                return cls(measure, points, in_ranks=True)
        try:
            points = tuple(map(float, re.split(r"\s*[,;]\s*|\s+", given.strip("[](),; "))))
        except ValueError:
            raise InputError(
                f"Cannot read the curve {text!r}. Use one of {', '.join(SHAPES)}, or points of "
                "energy such as 0.2,0.9,0.5. For tempo, write tempo:peak or tempo:100,128."
            ) from None
        least, most, *_ = MEASURES[measure]
        if not all(least <= point <= most for point in points):
            raise InputError(
                f"The curve {text!r} has a point outside {least} to {most}, the range of "
                f"{measure}. Write energy as 0.2,0.9 and beats a minute as tempo:100,128."
            )
        return cls(measure, points, in_ranks=False)


@dataclass
class Curve:
    name: str  # a key of MEASURES
    values: Floats  # of each track; NaN if unknown
    points: Floats
    _misses: list[float] = field(default_factory=list, init=False)

    @classmethod
    def of(cls, shape: Shape, method: Method, eligible: Ints) -> Self | None:
        """None if the tracks do not differ in the measure."""
        values = method.scales.energy if shape.measure == "energy" else tempos(method.data)
        known = values[eligible][np.isfinite(values[eligible])]
        if not len(known) or not np.ptp(known):
            return None
        points = np.quantile(known, shape.points) if shape.in_ranks else np.array(shape.points)
        return cls(shape.measure, values, points)

    def on_course(self, tracks: Ints, progress: float) -> Ints:
        """The tracks that are on the curve at this share of the mix."""
        return tracks[self._miss(tracks, progress) <= 1]

    def nearest(self, tracks: Ints, progress: float, later: int) -> Ints:
        """Those on the curve, or else the few nearest. One with no value is the last resort.

        later: how many tracks the mix needs after this one.
        """
        known = tracks[np.isfinite(self.values.take(tracks))]
        if not len(known):
            return tracks
        if len(known) < NARROW * later:
            known = self._leaving_room(known, progress, later)
        if len(near := self.on_course(known, progress)) >= LEAST_CHOICE:
            return near
        return np.sort(known[best(-self._miss(known, progress), LEAST_CHOICE)])

    def record(self, track: int, progress: float) -> str | None:
        """Count a pick, and give its value in words."""
        self._misses.append(float(self._miss(np.array([track]), progress)[0]))
        value = self.values[track]
        return None if np.isnan(value) else MEASURES[self.name].template.format(value)

    def notes(self) -> list[str]:
        misses = np.array(self._misses)
        notes = []
        if unknown := int(np.isnan(misses).sum()):
            notes.append(
                f"The mix holds {counted(unknown, 'track')} of unknown {self.name}, off the curve."
            )
        if unknown < len(misses) and (miss := np.nanmean(misses)) > NOTED_MISS:
            measure = MEASURES[self.name]
            notes.append(
                f"Too few tracks lie on the curve: the mix misses it by "
                f"{measure.template.format(miss * measure.tolerance)}, on average."
            )
        return notes

    def _leaving_room(self, tracks: Ints, progress: float, later: int) -> Ints:
        """Keep back the highest and the lowest tracks for the places that will need them."""
        wanted = self._wanted(np.linspace(progress, 1, later + 1))
        share = min((len(tracks) - 1) / later, 1)
        lower, higher = (int(share * np.sum(side * (wanted - wanted[0]) > 0)) for side in (-1, 1))
        return np.sort(tracks[self.values[tracks].argsort()][lower : len(tracks) - higher])

    def _wanted(self, progress: Floats) -> Floats:
        return np.interp(progress, np.linspace(0, 1, len(self.points)), self.points)

    def _miss(self, tracks: Ints, progress: float) -> Floats:
        """In tolerances."""
        wanted = float(self._wanted(np.array(progress)))
        return np.abs(self.values.take(tracks) - wanted) / MEASURES[self.name].tolerance
