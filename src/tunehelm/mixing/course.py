"""Lead a walk along a journey, a curve or both.

A course narrows what the rules allow to the tracks that suit this point of the mix. Taste and the
sliders choose among those, as in any mix.
"""

from collections.abc import Iterable, Iterator
from typing import Self

from tunehelm.catalog.arrays import Floats, Ints
from tunehelm.errors import InputError
from tunehelm.mixing.curves import Curve, Shape
from tunehelm.mixing.journey import Journey, destination
from tunehelm.mixing.method import Context, Method
from tunehelm.mixing.request import MixRequest
from tunehelm.mixing.rules import Rules
from tunehelm.mixing.walk import ANCHOR, Step

# With fewer tracks on the curve in the walk's pool, the whole library is looked at.
ENOUGH_ON_CURVE = 8


class Course:
    def __init__(self, method: Method, request: MixRequest, context: Context, rules: Rules) -> None:
        self._catalog, self._rules = method.data.catalog, rules
        self._notes: list[str] = []
        self._done = 0
        self._curve = self._journey = None
        if request.curve is not None:
            self._curve = self._plan_curve(method, Shape.parse(request.curve))
        if request.toward is not None:
            self._journey = self._plan_journey(method, context, request.toward)

    @classmethod
    def of(cls, method: Method, request: MixRequest, context: Context, rules: Rules) -> Self | None:
        if request.toward is None and request.curve is None:
            return None
        return cls(method, request, context, rules)

    def allowed(self, pool: Ints) -> Ints:
        """In place of `Rules.allowed`: the allowed tracks that lie on course."""
        rules, curve, journey = self._rules, self._curve, self._journey
        tracks = rules.allowed(journey.route if journey else pool)
        if curve:
            if len(curve.on_course(tracks, self._along_curve)) < ENOUGH_ON_CURVE:
                tracks = rules.allowed(rules.eligible)
            tracks = curve.nearest(tracks, self._along_curve, rules.tracks_left - 1)
        return journey.nearest(tracks, self._along_journey) if journey else tracks

    def anchored(self, tracks: Ints, anchor: Floats) -> Floats:
        """On a journey, the destination takes over from the seeds as what holds the mix."""
        if not (journey := self._journey):
            return anchor
        ahead = ANCHOR * journey.taste.take(tracks) + journey.belonging.take(tracks)
        return anchor + self._along_journey * (ahead - anchor)

    def follow(self, walk: Iterable[Step]) -> Iterator[Step]:
        """The walk's steps, and then the destination."""
        progress = self._along_curve
        for step in walk:
            lead = self._curve.record(step.track, progress) if self._curve else None
            if self._journey and not lead:
                lead = f"towards {self._catalog.called(self._journey.end)}"
            yield step._replace(reason=f"{lead}; {step.reason}") if lead else step
            self._done += 1
            progress = self._along_curve
        if journey := self._journey:
            self._rules.arrive(journey.end)
            yield Step(journey.end, float(journey.taste[journey.end]), "the end of the journey")

    def notes(self) -> list[str]:
        return self._notes + (self._curve.notes() if self._curve else [])

    @property
    def _along_curve(self) -> float:
        """From 0 for the mix's first track to 1 for its last, which may be a destination."""
        later = max(self._rules.tracks_left - (self._journey is None), 0)
        return self._done / max(self._done + later, 1)

    @property
    def _along_journey(self) -> float:
        return (self._done + 1) / (self._done + max(self._rules.tracks_left, 1))

    def _plan_curve(self, method: Method, shape: Shape) -> Curve | None:
        curve = Curve.of(shape, method, self._rules.eligible)
        if curve is None and len(self._rules.eligible) > 1:
            self._notes.append(
                f"The curve has no effect: no two tracks to choose from differ in {shape.measure}. "
                f"Run tunehelm analyze, or import a column named {shape.measure}."
            )
        return curve

    def _plan_journey(self, method: Method, context: Context, toward: str) -> Journey:
        rules = self._rules
        end, notes = destination(method.data, toward)
        if end not in rules.eligible:
            raise InputError(
                f"The mix cannot end on {self._catalog.called(end)!r}: it is a seed's own song, is "
                "not playable, or is kept out by a filter or a ban. Choose another track."
            )
        rules.reserve(end)
        journey = Journey(method, context, end, rules.eligible, rules.tracks_left)
        self._notes += notes
        if not journey.by_sound:
            self._notes.append(
                "The journey goes by tags and listening, since the sound of one of its ends, or "
                "of too many other tracks, is unknown."
            )
        return journey
